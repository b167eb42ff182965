import { chmodSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { afterTest } from "./cleanup.ts";
import { noLocalServers } from "./provider.ts";
import { ROOT } from "./user.ts";

let built;

/** The executable has its page inside; the source serves dist/ui. */
export async function buildPage() {
  if (process.env.MORI_BIN) return;
  built ??= Bun.spawn([process.execPath, join(ROOT, "scripts/build/ui.ts")]).exited;
  if ((await built) !== 0) throw new Error("The page did not build.");
}

/**
 * Serves Mori for the user, unless given a running `mori`, and opens it in Chromium. `view` is a screen such as
 * "board" or "settings/connections". An uncaught error or a breach of the security policy fails the test.
 */
export async function openUi(user, { mori, view, theme = "light", width = 1280, height = 820 } = {}) {
  await buildPage();
  const [served, browser] = await Promise.all([
    mori ?? user.serve(),
    chromium.launch({
      executablePath: Bun.which("chromium") ?? Bun.which("google-chrome") ?? undefined,
      args: ["--disable-background-networking", "--disable-component-update", "--no-first-run"],
    }),
  ]);
  // The page looks for local models, which must not take a test to the ports that real ones use.
  const { baseUrls } = await served.api("GET", "/settings");
  await served.api("PATCH", "/settings", { baseUrls: { ...noLocalServers(), ...baseUrls } });
  const errors = [];
  afterTest(async () => {
    await browser.close();
    if (errors.length > 0) console.error(errors.join("\n"));
    if (errors.length > 0) throw new Error(`The page reported: ${errors[0]}`);
  });
  const page = await browser.newPage({
    viewport: { width, height },
    colorScheme: theme,
    reducedMotion: "reduce",
    deviceScaleFactor: Number(process.env.MORI_SHOTS_SCALE ?? 1),
    permissions: ["clipboard-read", "clipboard-write"],
  });
  page.on("pageerror", (error) => errors.push(error.stack || error.message));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && errors.push(message.text()));
  await page.goto(served.address);
  await page.getByRole("main").waitFor();
  if (view) await page.evaluate((view) => location.assign(`#/${view}`), view);
  return { page, mori: served };
}

/** What axe finds wrong with the page as it is now, a line each: `expect(await violations(page)).toEqual([])`. */
export async function violations(page) {
  await page.evaluate(readFileSync(join(ROOT, "node_modules/axe-core/axe.min.js"), "utf8"));
  const found = await page.evaluate(async () => (await window.axe.run({ preload: false })).violations);
  return found.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}

/** Where MORI_SHOTS names a folder, saves NAME-light.png, NAME-dark.png and NAME-phone.png there. */
export async function screenshot(page, name) {
  const folder = process.env.MORI_SHOTS;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  const save = (kind) => page.screenshot({ path: join(folder, `${name}-${kind}.png`) });
  const size = page.viewportSize();
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    await save(colorScheme);
  }
  await page.setViewportSize({ width: 390, height: 780 });
  await save("phone");
  await page.setViewportSize(size);
}

/** Stands in for the desktop's opener and notifier; call it before Mori starts. Gives the arguments of each call. */
export function stubDesktop(user) {
  const bin = join(user.root, "desktop");
  for (const name of ["xdg-open", "notify-send"]) {
    chmodSync(user.write(join(bin, name), `#!/bin/sh\nprintf '%s\\n' "$(printf '%s\\t' "$@")" >> "$0.log"\n`), 0o755);
  }
  user.env.PATH = `${bin}:${user.env.PATH}`;
  const calls = (name) => {
    const log = join(bin, `${name}.log`);
    const lines = existsSync(log) ? readFileSync(log, "utf8").split("\t\n").slice(0, -1) : [];
    return lines.map((line) => line.split("\t"));
  };
  return { opened: () => calls("xdg-open").flat(), notified: () => calls("notify-send").map((args) => args.slice(2)) };
}
