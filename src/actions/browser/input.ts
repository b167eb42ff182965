// The steps that work a page. Each is judged, and held if need be, before it touches anything.
import { basename } from "node:path";
import type { ElementHandle, Frame } from "playwright-core";
import { Failure } from "../../host/failure.ts";
import { readBytes } from "../files/bytes.ts";
import { isNamed } from "../gate/addresses.ts";
import { carrying } from "../web/address.ts";
import type { Done } from "./drive.ts";
import { type Guard, type Hold, holdForWords, judgeTarget, type Watch } from "./holds/holds.ts";
import { readOrder } from "./holds/order.ts";
import { aim, selectText } from "./page/aim.ts";
import { focused, inspect, type Target } from "./page/inspect.ts";
import { watch } from "./page/motion.ts";
import { handleOf, inPage } from "./page/run.ts";
import type { Step } from "./step.ts";

const READY_MS = 8000;
const HOLDS: Hold[] = ["purchase", "send", "publish", "discard"];
const WATCHES: Watch[] = ["all", "forms too", "by path", "loosely"];
const KEYS: Record<string, string> = { return: "Enter", esc: "Escape", ctrl: "Control", cmd: "Meta", del: "Delete" };
const MOVES = /^(Shift\+)?(Tab|Escape|Arrow\w+|Page(Up|Down)|Home|End)$/;

interface Spot {
  frame: Frame;
  ref: number;
}

type How = "click" | "enter" | "other";

function gone(ref: number): Failure {
  return new Failure(`e${ref} is not on the page any more. Take a ref from the latest result, or use browser_look.`);
}

export function locate({ page, tabs }: Step, ref: number): Spot {
  const frame = tabs.refs.frameOf(ref);
  if (tabs.dialog) throw new Failure("A dialog is open. Answer it with browser_dialog.");
  if (frame?.page() !== page || frame.isDetached()) throw gone(ref);
  return { frame, ref };
}

async function grasp({ frame, ref }: Spot, drawn = false): Promise<ElementHandle> {
  const handle = await handleOf(frame, ref, drawn);
  if (!handle) throw gone(ref);
  return handle;
}

/**
 * Judges what a step would work, holds it for the person if it must, and arms the watch on its requests.
 * `amend` may change what was found before it is judged.
 */
async function clear(
  step: Step,
  spot: Spot,
  how: How,
  verb: string,
  amend?: (target: Target) => Target,
): Promise<Target> {
  async function judge(): Promise<{ target: Target; hold?: Hold; guard: Guard }> {
    const targets = ((await step.wait(inPage(spot.frame, inspect, { ref: spot.ref, how }))) ?? []).map(
      (each) => amend?.(each) ?? each,
    );
    const [target] = targets;
    if (!target) throw gone(spot.ref);
    // Working a field is never held beforehand, so the page as last seen will do for its watch.
    const isField = targets.every(({ role }) => /box$/.test(role));
    const snapshot = (isField && step.tabs.shown?.snapshot) || (await step.look());
    const order = readOrder(snapshot);
    const verdicts = targets.map((each) => judgeTarget(each, order));
    const hold = HOLDS.find((hold) => verdicts.some((verdict) => verdict.hold === hold));
    const watch = WATCHES.find((watch) => verdicts.some((verdict) => verdict.watch === watch)) ?? "by path";
    const at = snapshot.lines.findIndex((line) => line.includes(`[ref=e${spot.ref}]`));
    const near = snapshot.lines
      .slice(Math.max(0, at - 3), Math.max(0, at))
      .map((line) => line.replace(/ \[ref=.*/, "").slice(0, 200));
    const label = target.labels[0]?.slice(0, 200);
    return {
      target,
      hold,
      guard: {
        doing: label ? `${verb} "${label}"` : `${verb} the form`,
        snapshot,
        order,
        watch,
        fields: target.fields,
        near,
      },
    };
  }

  const { target, hold, guard } = await judge();
  if (hold) {
    await step.hold(hold, guard);
    const essence = ({ doing, order, fields }: Guard): string =>
      JSON.stringify([doing, fields, hold === "purchase" && order]);
    if (essence((await judge()).guard) !== essence(guard)) {
      step.approved = undefined;
      throw new Failure("The page changed while the approval was pending, so nothing was done. Look at it again.");
    }
  }
  step.guard = guard;
  step.frame = spot.frame;
  await inPage(spot.frame, watch, undefined);
  return target;
}

/** Runs a Playwright action, which waits for its element, and says in a line why it could not be worked. */
async function act(
  step: Step,
  action: (options: { timeout: number; signal: AbortSignal }) => Promise<unknown>,
): Promise<void> {
  try {
    await step.wait(action({ timeout: READY_MS, signal: step.context.signal }));
  } catch (error) {
    const { name, message } = error as Error;
    // It was done, and what it led to is slow or has closed the tab.
    if (/has been closed/.test(message)) return;
    if (name !== "TimeoutError") throw error;
    if (/action done|scheduled navigations|elementHandle\.press\(/.test(message)) return;
    const cause = message
      .match(/<.*intercepts pointer events|element is not \w+|element is outside of the viewport/g)
      ?.at(-1);
    throw new Failure(
      `It could not be worked: ${cause?.replace("intercepts pointer events", "covers it").slice(-300) ?? "it never became ready"}.`,
    );
  }
}

/** What is typed on a site reaches its owner, so a site that outside text led to is judged like a composed address. */
async function trust({ page, tabs, scope, context }: Step, text: string): Promise<void> {
  const url = new URL(page.url());
  if (!url.host || tabs.trusted.has(url.host) || tabs.reached.has(url.host) || isNamed(url, scope)) return;
  await context.permit({ summary: `Type on ${url.host}`, preview: text, effects: [carrying(url, text)] });
  tabs.trusted.add(url.host);
}

export async function click(step: Step, ref: number, how?: "double" | "right" | "hover"): Promise<Done> {
  const spot = locate(step, ref);
  const presses = how !== "hover" && how !== "right";
  const { role } = await clear(step, spot, "click", "Click", (target) => (presses ? target : { ...target, role: "" }));
  if (role === "upload") throw new Failure("That field takes files. Use browser_upload.");
  const point = how ? undefined : await inPage(spot.frame, aim, ref);
  if (point) {
    await act(step, () => step.page.mouse.click(point.x, point.y));
    return {};
  }
  const handle = await grasp(spot, true);
  // Twice could be two orders.
  const clickCount = how === "double" && !step.approved && step.guard?.order.checkout === "no" ? 2 : 1;
  await act(step, (options) =>
    how === "hover"
      ? handle.hover(options)
      : handle.click({ ...options, clickCount, button: how === "right" ? "right" : "left" }),
  );
  return {};
}

export async function type(
  step: Step,
  ref: number,
  text: string,
  how: { submit?: boolean; key_by_key?: boolean },
): Promise<Done> {
  const spot = locate(step, ref);
  if (how.key_by_key && /[\r\n\t]/.test(text)) throw new Failure("key_by_key takes one line without tabs.");
  await trust(step, text);
  await clear(step, spot, "other", "Type in", (target) => ({ ...target, role: "textbox" }));
  const whole = how.key_by_key ? "" : text;
  if (whole && (await inPage(spot.frame, selectText, ref))) await act(step, () => step.page.keyboard.insertText(whole));
  else {
    const handle = await grasp(spot);
    await act(step, (options) => handle.fill(whole, options));
    const isEmpty = handle.evaluate(
      (field) => /^(date|time|month|week)/.test((field as HTMLInputElement).type) && !(field as HTMLInputElement).value,
    );
    if (whole && (await step.wait(isEmpty.catch(() => false))))
      throw new Failure("The field did not take that, and is now empty. Write dates as 2027-01-31 and times as 14:30.");
  }
  // Each key goes to the field itself, or to a field that it hands on to: a space must never land on a button.
  for (const key of how.key_by_key ? text : "")
    await (key === " " ? step.page.keyboard.insertText(key) : step.page.keyboard.type(key));
  return how.submit ? press(step, "Enter", ref) : {};
}

export async function select(step: Step, ref: number, wanted: string[]): Promise<Done> {
  const spot = locate(step, ref);
  await clear(step, spot, "other", "Choose in", (target) => ({ ...target, role: "combobox" }));
  const handle = await grasp(spot);
  const options = await handle.evaluate((list) =>
    Array.from((list as HTMLSelectElement).options ?? [], ({ label, value }) => [label, value]),
  );
  if (options.length === 0) throw new Failure("That is not a plain list. Click it, then click the option.");
  const same = (a = "", b = ""): boolean =>
    a.replace(/\s+/g, " ").trim().toLowerCase() === b.replace(/\s+/g, " ").trim().toLowerCase();
  const chosen = wanted.map((text) => {
    const index = [0, 1].map((part) => options.findIndex((option) => same(option[part], text))).find((at) => at >= 0);
    if (index === undefined)
      throw new Failure(`There is no option "${text}". There are: ${options.map(([label]) => label).join(" / ")}`);
    return { index };
  });
  await act(step, (options) => handle.selectOption(chosen, options));
  return {};
}

export async function press(step: Step, given: string, ref?: number): Promise<Done> {
  const capitalise = (name: string): string =>
    name.toLowerCase().replace(/(?<=^|arrow|page|numpad)./g, (letter) => letter.toUpperCase());
  const key = given.replace(
    /[^+]{2,}/g,
    (name) => KEYS[name.toLowerCase()] ?? (/[a-z][A-Z]/.test(name) ? name : capitalise(name)),
  );
  const spot = ref === undefined ? await findFocus(step) : locate(step, ref);
  const moves = MOVES.test(key);
  if (!moves) await trust(step, key);
  const deletes = /Delete|Backspace|^#$/.test(key);
  await clear(step, spot, /Enter|[\r\n]/.test(key) ? "enter" : "other", `Press ${key} on`, (target) => {
    if (moves) return { ...target, role: "" };
    // Outside a field these keys delete whatever is selected.
    return deletes && !/box$/.test(target.role)
      ? { ...target, role: "button", href: undefined, labels: ["Delete"] }
      : target;
  });
  const handle = await grasp(spot);
  // The key goes to whatever has the focus, which must be the element that was judged.
  const hasFocus = await handle.evaluate((node) => {
    (node as HTMLElement).focus();
    return (node.getRootNode() as Document).activeElement === node || node === document.documentElement;
  });
  if (!hasFocus) throw new Failure(`e${spot.ref} does not take keys. Click it instead.`);
  await act(step, (options) => handle.press(key, options));
  return {};
}

async function findFocus(step: Step, frame = step.page.mainFrame()): Promise<Spot> {
  const { refs } = step.tabs;
  const ref = await step.wait(inPage(frame, focused, refs.next));
  if (ref === undefined) throw new Failure("The page does not answer, or a dialog is open.");
  refs.claim(frame, ref + 1);
  const inner = await (await grasp({ frame, ref })).contentFrame();
  return inner ? findFocus(step, inner) : { frame, ref };
}

export async function upload(step: Step, ref: number, paths: string[]): Promise<Done> {
  const spot = locate(step, ref);
  const site = (): string => URL.parse(spot.frame.url())?.host || new URL(step.page.url()).host;
  const to = site();
  const effects = [{ kind: "send" as const, via: "browser", to: [to] }];
  await step.context.permit({ summary: `Upload to ${to}`, preview: paths.join("\n"), effects });
  if (site() !== to) throw gone(ref);
  // Judged like any click, since the ref could be that of a send or delete button.
  const { role } = await clear(step, spot, "click", "Click");
  step.approved ??= "send";
  // Chrome does not let an extension name files on disk.
  const files = step.tabs.connection?.link.own
    ? paths
    : await Promise.all(
        paths.map(async (path) => ({ name: basename(path), mimeType: "", buffer: await readBytes(path) })),
      );
  const handle = await grasp(spot);
  if (role === "upload") await act(step, (options) => handle.setInputFiles(files, options));
  else {
    const opening = step.page.waitForEvent("filechooser", { timeout: READY_MS }).catch(() => undefined);
    await act(step, (options) => handle.click(options));
    const chooser = await step.wait(opening);
    if (!chooser) throw new Failure(`e${ref} did not ask for a file, so nothing was uploaded.`);
    await chooser.setFiles(files);
  }
  return { text: `Attached ${paths.map((path) => basename(path)).join(", ")}.` };
}

export async function answer(step: Step, accept: boolean, text?: string): Promise<Done> {
  const { tabs } = step;
  const { dialog } = tabs;
  if (!dialog) throw new Failure("No dialog is open.");
  // The page cannot be read while its dialog is open, so it is judged as it was last seen.
  const snapshot = step.guard?.snapshot ?? tabs.shown?.snapshot;
  if (accept && snapshot) {
    const order = readOrder(snapshot);
    step.guard = { watch: "by path", ...step.guard, snapshot, order, doing: `Agree to "${dialog.message()}"` };
    const hold = dialog.type() === "alert" ? undefined : holdForWords(dialog.message(), order);
    if (text) await trust(step, text);
    if (hold) await step.hold(hold, step.guard);
  } else step.approved = step.receipt = undefined;
  tabs.dialog = undefined;
  await (accept ? dialog.accept(text) : dialog.dismiss());
  return {};
}

/** A script can do all that a click can and read what the snapshot hides, so every one is put to the person. */
export async function runScript(step: Step, script: string): Promise<Done> {
  const snapshot = await step.look();
  const order = readOrder(snapshot);
  const labels = snapshot.lines.flatMap((line) => /^\s*(?:button|clickable) "(.{1,80})" \[/.exec(line)?.[1] ?? []);
  const couldBuy =
    /^(surely|perhaps)$/.test(order.checkout) || labels.some((label) => holdForWords(label, order) === "purchase");
  step.guard = { doing: `Run this script:\n${script}`, snapshot, order, watch: "by path" };
  const { host } = new URL(snapshot.url);
  if (couldBuy) await step.hold("purchase", step.guard);
  else {
    const reason = `a script can read and do anything on ${host}`;
    await step.context.permit({
      summary: `Run a script on ${host}`,
      preview: script,
      effects: [{ kind: "consent", reason }],
    });
  }
  const now = await step.look();
  if (now.id !== snapshot.id || (couldBuy && JSON.stringify(readOrder(now)) !== JSON.stringify(order)))
    throw new Failure("The page changed while the approval was pending, so nothing was done. Look at it again.");
  const run = step.page.evaluate(
    `(async (value) => typeof value === "function" ? value() : value)((0, eval)(${JSON.stringify(script)}))`,
  );
  const value = await step.wait(
    run.catch((error) => (/context was destroyed/.test(error.message) ? undefined : Promise.reject(error))),
  );
  return { text: `Result: ${JSON.stringify(value) ?? "none"}` };
}
