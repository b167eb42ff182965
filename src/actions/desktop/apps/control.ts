// App control: what can be done without the mouse and the keys.
import { extname } from "node:path";
import { Failure } from "../../../host/failure.ts";
import { notify } from "../../../host/notify.ts";
import { isOpenable, launch, openFile, openLink } from "../../../host/opener.ts";
import type { Outcome, Plan, RunContext } from "../../action.ts";
import type { Effect } from "../../effect.ts";
import { displayPath, existingPath, realPath } from "../../paths.ts";
import type { Scope } from "../../scope.ts";
import { readAddress } from "../../web/address.ts";
import { openDriver } from "../drivers/driver.ts";
import { nameOf } from "../holds/windows.ts";
import { bringForward, createDesk } from "../step.ts";
import { installedApps } from "./installed.ts";

const RISKY: Effect = { kind: "control", risky: true };
const ENDS_WORK = /shut ?down|power ?off|log ?(out|off)|reboot|restart|uninstall|kill/i;
const MOST_NAMED = 40;

function running(command: string, reason: string): Effect {
  return { kind: "exec", command, risk: { verdict: "ask", reason } };
}

/** Those whose name is the text or, failing that, holds it. */
function matching<T>(all: T[], text: string, names: (each: T) => string[]): T[] {
  const fold = (name: string): string => name.normalize("NFKC").toLowerCase().trim();
  const wanted = fold(text);
  const exact = all.filter((each) => names(each).some((name) => fold(name) === wanted));
  return exact.length > 0 ? exact : all.filter((each) => names(each).some((name) => fold(name).includes(wanted)));
}

export async function planApp(wanted: string, { host }: Scope): Promise<Plan> {
  const all = await installedApps(host);
  const found = matching(all, wanted, ({ name, aliases }) => [name, ...aliases]);
  const [app] = found;
  if (!app || found.some(({ name }) => name !== app.name)) {
    const names = [...new Set((app ? found : all).map(({ name }) => name))].slice(0, MOST_NAMED).join(", ");
    const trouble = app ? `Several apps match "${wanted}"` : `No installed app is named "${wanted}". There are`;
    throw new Failure(`${trouble}: ${names || "none"}.`);
  }
  const effects = [RISKY];
  if (!app.system) effects.push(running(app.runs, "it starts a program that did not come with the system"));
  if (ENDS_WORK.test(app.name)) effects.push(running(app.runs, "it may close or remove other programs"));
  return {
    summary: `Open ${app.name}`,
    preview: app.runs,
    effects,
    async run({ signal }) {
      // An entry that the person approved may have been rewritten while they read it.
      if (!app.system && !(await installedApps(host)).some(({ runs }) => runs === app.runs))
        throw new Failure(`${app.name} changed while the approval was pending, so it was not started.`);
      signal.throwIfAborted();
      await launch(host, app.program, app.args);
      return { text: `Started ${app.name}. Its window may take a moment to appear.` };
    },
  };
}

export function planFile(given: string, scope: Scope): Plan {
  const path = realPath(existingPath(given, scope));
  const shown = displayPath(path, scope);
  if (!isOpenable(path))
    throw new Failure(`${shown} is not a document, picture, recording or folder, and opening it could run it.`);
  const scripted = /^\.(html?|svg)$/i.test(extname(path));
  return {
    summary: `Open ${shown}`,
    effects: [{ kind: "read", path }, RISKY, ...(scripted ? [running(path, "a browser runs the scripts in it")] : [])],
    async run() {
      await openFile(scope.host, path);
      return { text: `Handed ${shown} to its default app.` };
    },
  };
}

export function planLink(given: string, { host }: Scope): Plan {
  const isMail = /^mailto:/i.test(given.trim());
  const url = isMail ? given.trim() : readAddress(given).href;
  return {
    summary: `Open ${url.slice(0, 100)}`,
    preview: url,
    effects: isMail ? [RISKY] : [{ kind: "fetch", url }, RISKY],
    async run() {
      await openLink(host, url);
      return {
        text: isMail ? "Opened a draft in the mail program. Nothing was sent." : `Handed ${url} to the browser.`,
      };
    },
  };
}

export async function listWindows({ host }: Scope, { signal }: RunContext): Promise<Outcome> {
  const driver = await openDriver(host, signal);
  const [windows, focused] = await Promise.all([driver.windows(), driver.focused()]);
  const lines = windows.map((each) => `${each.id}: ${nameOf(each)}${each.id === focused?.id ? ", focused" : ""}`);
  return { text: lines.join("\n") || "No window is open.", outside: "window titles" };
}

export async function focusWindow(wanted: string, { host }: Scope, context: RunContext): Promise<Outcome> {
  const driver = await openDriver(host, context.signal);
  const all = await driver.windows();
  const found = matching(all, wanted, ({ id, title, app }) => (id === wanted ? [id] : [title, app]));
  const [window] = found;
  if (!window || found.length > 1) {
    const lines = (window ? found : all).map((each) => `${each.id}: ${nameOf(each)}`);
    const trouble = `${window ? "Several windows match" : "No window matches"} "${wanted}". Give the id of one:`;
    return { failed: true, text: [trouble, ...lines].join("\n"), outside: "window titles" };
  }
  await bringForward({ driver, context }, window);
  host.use(createDesk).worked = Date.now();
  return { text: `${nameOf(window)} is in front.`, outside: "window titles" };
}

export async function readClipboard({ host }: Scope, { signal }: RunContext): Promise<Outcome> {
  const text = await (await openDriver(host, signal)).readClipboard();
  return text ? { text, outside: "the clipboard" } : { text: "The clipboard holds no text." };
}

export async function writeClipboard(text: string, { host }: Scope, { signal }: RunContext): Promise<Outcome> {
  await (await openDriver(host, signal)).writeClipboard(text);
  return { text: "The text is on the clipboard." };
}

export async function showNotification(title: string, body: string, { host }: Scope): Promise<Outcome> {
  if (await notify(host, title, body)) return { text: "The system took the notification." };
  const mend = process.platform === "linux" ? " It needs notify-send (libnotify-bin) and a desktop session." : "";
  throw new Failure(`The system showed no notification.${mend}`);
}
