import { accessSync, constants, statfsSync } from "node:fs";
import { findBrowser, hasDisplay } from "../actions/browser/installed.ts";
import { desktopStatus } from "../actions/desktop/status.ts";
import { formatSize } from "../actions/files/bytes.ts";
import { sandboxStatus } from "../actions/shell/sandbox/status.ts";
import { searchEngine } from "../actions/web/engine.ts";
import type { Agent } from "../agent/agent.ts";
import { describeProviders, testProvider } from "../agent/providers/setup.ts";
import { explain, Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { isBun } from "../host/runtime/runtime.ts";
import { VERSION } from "../host/version.ts";
import { connectAll } from "../server/connections.ts";
import { withEngine } from "./lifetime.ts";
import { print, printable } from "./output.ts";
import { EXIT, readFlags } from "./usage.ts";

/** Says what works, or throws a `Failure` that says how to mend it. */
type Examination = (agent: Agent, online: boolean) => string | Promise<string>;

const WEBVIEW_MEND =
  process.platform === "linux"
    ? "For a window, install libwebkitgtk-6.0-4 and libvulkan1."
    : "For a window, install the system's webview.";
const LITTLE_SPACE = 500 * 2 ** 20;

const EXAMINATIONS: Record<string, Examination> = {
  "Data folder": ({ host }) => dataFolder(host),
  Model: ({ host }, online) => model(host, online),
  Secrets({ host }) {
    const places = new Set(Object.values(host.secrets.stored()));
    if (places.size === 0) return "None are stored.";
    return places.has("file")
      ? "Kept in a file that only you can read, since no keychain answered."
      : "Kept in the system keychain.";
  },
  async Sandbox({ host }) {
    const { active, detail } = await sandboxStatus(host);
    if (!active) throw new Failure(detail);
    return detail;
  },
  async Window({ host }) {
    if (!hasDisplay(host))
      throw new Failure("There is no display. Use mori --headless, and open its address in a browser.");
    const native =
      isBun &&
      (await import("webview-bun").then(
        () => true,
        () => false,
      ));
    if (native) return "The native window can open.";
    throw new Failure(
      `Mori opens in the default browser instead. ${isBun ? WEBVIEW_MEND : "Deno has no native window."}`,
    );
  },
  Browser({ host }) {
    const path = findBrowser(host);
    if (!path) throw new Failure('None was found. Install Chrome, Edge or Chromium, or set "browserPath".');
    return path;
  },
  "Web search": ({ host }) => (host.settings.get().offline ? "Off, since Mori is offline." : searchEngine(host)),
  Screen: ({ host }) => desktopStatus(host),
  async "MCP servers"(agent) {
    const faults = await connectAll(agent);
    if (faults.length > 0) throw new Failure(faults.join("\n"));
    const tools = (await agent.actions.all()).filter(({ name }) => name.startsWith("mcp__"));
    return tools.length > 0
      ? `${tools.length} tools are ready.`
      : "No tools. Add a server in Settings, under Connections.";
  },
};

/** What is missing is advice, not a failure. Only a data folder or settings that cannot be opened give status 1. */
export function main(args: string[]): Promise<number> {
  const { values } = readFlags(args, { online: { type: "boolean" } }, 0);
  return withEngine(async (agent) => {
    print(`Mori ${VERSION} on ${process.platform} ${process.arch}\n`);
    const findings = Object.entries(EXAMINATIONS).map(async ([name, examine]) => {
      try {
        return `✓ ${name}: ${await examine(agent, values.online ?? false)}`;
      } catch (error) {
        return `✗ ${name}: ${explain(error)}`;
      }
    });
    for (const finding of findings) print(`${printable(agent.host.secrets.mask(await finding))}\n`);
    return EXIT.done;
  });
}

function dataFolder({ home, db }: Host): string {
  accessSync(home, constants.W_OK);
  const check = db.get<{ quick_check: string }>("PRAGMA quick_check(1)")?.quick_check;
  if (check !== "ok")
    throw new Failure(`mori.db in ${home} is damaged (${check}). Restore it from a backup, or move it away.`);
  const { bavail, bsize } = statfsSync(home);
  if (bavail * bsize < LITTLE_SPACE)
    throw new Failure(`${home} has only ${formatSize(bavail * bsize)} free. Undo needs room for its copies.`);
  return `${home}, with ${formatSize(bavail * bsize)} free.`;
}

async function model(host: Host, online: boolean): Promise<string> {
  const { model, notice } = await describeProviders(host);
  if (!model) throw new Failure(notice ?? "");
  if (online) await testProvider(host, model.split("/")[0] ?? "");
  return [`${model}.`, notice, online ? "Its provider answers." : "Add --online to try the key."]
    .filter(Boolean)
    .join(" ");
}
