import { setTimeout as sleep } from "node:timers/promises";
import type { Intent } from "../action.ts";
import type { Effect } from "../effect.ts";
import type { Button, Direction, Input, Point, Size, Window } from "./drivers/driver.ts";
import { commandHold, holdForClick, holdForDoubleClick } from "./holds/holds.ts";
import { findLabel, type Greys, readLabel } from "./holds/label.ts";
import { isEditor, nameOf, refuseOwn, runsCommands } from "./holds/windows.ts";
import { type Chord, pressing, releasing } from "./keys.ts";
import { bringForward, changedMeanwhile, isSame, permit, type Step } from "./step.ts";
import { around, photograph, toShot } from "./view.ts";

const SHOWN = { width: 720, height: 400 };
/** A window that has come to the front takes a moment to draw itself. */
const [REDRAWS, REDRAW_MS] = [4, 150];

export interface Aim extends Step {
  screen: Size;
  /** Keys to hold meanwhile. */
  held: Chord;
}

interface Target {
  point: Point;
  window?: Window;
  marks?: Greys;
  label?: string;
}

export async function click(aim: Aim, point: Point, button: Button, times: number): Promise<string> {
  const target = await examine(aim, point);
  const { window, label } = target;
  const verb =
    button === "left" ? ["Click", "Double-click", "Triple-click"][times - 1] : `Click the ${button} button on`;
  // In a terminal the other buttons paste.
  const holds = button !== "left" && runsCommands(window) ? commandHold("paste", window) : holdForClick(label, window);
  if (times > 1) holds.push(...holdForDoubleClick(window));
  const clicks = Array.from({ length: times }, (_, i) => [true, false].map((down) => ({ button, down, count: i + 1 })));
  return work(aim, `${verb} ${describe(aim, target)}`, holds, [target], [{ move: point }, ...clicks.flat()]);
}

/** A drag that ends where it began is a click, and one that ends on the bin deletes, so both ends are judged. */
export async function drag(aim: Aim, [start, ...rest]: [Point, ...Point[]]): Promise<string> {
  const end = rest.at(-1) ?? start;
  const [to, from] = [await examine(aim, end), await examine(aim, start)];
  const holds = [from, to].flatMap(({ label, window }) => holdForClick(label, window));
  if (from.window?.id !== to.window?.id && !isEditor(to.window))
    holds.push({ kind: "consent", reason: "dropping something on another window may send, run or delete it" });
  // Programs tell a drag from a click by the moves in between.
  const path = rest.flatMap((point, i) => {
    const last = rest[i - 1] ?? start;
    return [{ x: Math.round((last.x + point.x) / 2), y: Math.round((last.y + point.y) / 2) }, point];
  });
  const button = (down: boolean): Input => ({ button: "left", down, count: 1 });
  const inputs = [{ move: start }, button(true), ...path.map((move) => ({ move })), button(false)];
  return work(aim, `Drag from ${describe(aim, from)} to ${describe(aim, to)}`, holds, [from, to], inputs);
}

export async function scroll(aim: Aim, point: Point, wheel: Direction, amount: number): Promise<string> {
  await windowAt(aim, point);
  if (amount > 0) await send(aim, [{ wheel, amount }]);
  return "Scrolled.";
}

async function windowAt({ driver }: Aim, point: Point): Promise<Window | undefined> {
  await driver.send([{ move: point }]);
  const window = await driver.underPointer();
  await refuseOwn(driver, window);
  return window;
}

async function examine(aim: Aim, point: Point, known?: Target): Promise<Target> {
  const window = await windowAt(aim, point);
  const marks = await findLabel(aim.driver, point, aim.screen);
  if (!marks) return { point, window };
  const isKnown = known?.marks && Buffer.compare(known.marks.pixels, marks.pixels) === 0;
  const label = isKnown ? known.label : await readLabel(aim.scope.host, marks, aim.context.signal);
  return { point, window, marks, label };
}

function describe({ screen }: Aim, { point, label, window }: Target): string {
  return `${label ? `"${label.slice(0, 60)}" at ` : ""}(${toShot(point, screen).join(", ")}) in ${nameOf(window)}`;
}

async function work(
  aim: Aim,
  doing: string,
  holds: Effect[],
  targets: [Target, ...Target[]],
  inputs: Input[],
): Promise<string> {
  const { driver, screen, held } = aim;
  const [{ point, window }] = targets;
  const summary = held.length > 0 ? `${doing}, holding ${held.join("+")}` : doing;
  async function show(): Promise<Intent["picture"]> {
    const box = around(point, SHOWN, screen);
    const mark: [number, number] = [(point.x - box.x) / box.width, (point.y - box.y) / box.height];
    return { ...(await photograph(driver, box)), mark };
  }
  if (await permit(aim, { summary }, holds, show)) await regain(aim, targets);
  else if (!isSame(await windowAt(aim, point), window)) throw changedMeanwhile();
  aim.desk.keyboard = undefined;
  await send(aim, inputs);
  return `Done: ${summary}.`;
}

/** Answering may have put Mori's window over the target, and anything may have happened during the wait. */
async function regain(aim: Aim, targets: [Target, ...Target[]]): Promise<void> {
  const [{ point, window }] = targets;
  await aim.driver.send([{ move: point }]);
  if (window?.title && (await aim.driver.underPointer())?.id !== window.id) await bringForward(aim, window);
  for (let tries = REDRAWS; !(await stillThere(aim, targets)); tries--) {
    if (tries === 0) throw changedMeanwhile();
    await sleep(REDRAW_MS, undefined, { signal: aim.context.signal });
  }
}

async function stillThere(aim: Aim, targets: Target[]): Promise<boolean> {
  const letters = (label?: string): string | undefined => label?.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  for (const target of targets) {
    const now = await examine(aim, target.point, target);
    if (!isSame(now.window, target.window) || letters(now.label) !== letters(target.label)) return false;
  }
  return true;
}

function send({ driver, held, context }: Aim, inputs: Input[]): Promise<void> {
  context.signal.throwIfAborted();
  return driver.send([...pressing(held), ...inputs, ...releasing(held)]);
}
