import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../../host/failure.ts";
import type { Intent, RunContext } from "../action.ts";
import type { Effect } from "../effect.ts";
import type { Scope } from "../scope.ts";
import type { Driver, Point, Size, Window } from "./drivers/driver.ts";
import type { Caret } from "./holds/holds.ts";
import { nameOf } from "./holds/windows.ts";

const [FOCUS_TRIES, FOCUS_MS] = [40, 50];

/** What one step leaves for the next. There is one screen, so a host has one of these. */
export interface Desk {
  /** The screen's size at the last screenshot, to which the model's coordinates belong. */
  seen?: Size;
  /** A drag that has been begun in this turn, and is made only once its end is known. */
  drag?: { turn: string; path: Point[] };
  keyboard?: { window?: string; caret: Caret };
  /** When the last input went out. */
  worked: number;
}

export function createDesk(): Desk {
  return { worked: 0 };
}

export interface Step {
  scope: Scope;
  context: RunContext;
  driver: Driver;
  desk: Desk;
}

/** Puts an input through the gate. Says whether the person was needed, who will have used the screen meanwhile. */
export async function permit(
  { scope, context }: Step,
  { summary, preview }: Pick<Intent, "summary" | "preview">,
  holds: Effect[],
  show: () => Promise<Intent["picture"]>,
): Promise<boolean> {
  const asks = holds.length > 0 || scope.level() !== "auto";
  const picture = asks ? await show() : undefined;
  if (picture) context.progress({ image: { mime: picture.mime, data: picture.data } });
  await context.permit({ summary, preview, picture, effects: [{ kind: "control", risky: true }, ...holds] });
  return asks || scope.level() !== "auto";
}

/** A window manager does this in its own time, or not at all. */
export async function bringForward(
  { driver, context }: Pick<Step, "driver" | "context">,
  window: Window,
): Promise<void> {
  await driver.focus(window);
  for (let tries = 0; (await driver.focused())?.id !== window.id; tries++) {
    if (tries === FOCUS_TRIES) throw new Failure(`${nameOf(window)} has closed, or would not come to the front.`);
    await sleep(FOCUS_MS, undefined, { signal: context.signal });
  }
}

export function isSame(a?: Window, b?: Window): boolean {
  return a?.id === b?.id && a?.title === b?.title;
}

export function changedMeanwhile(): Failure {
  return new Failure("The screen changed after this step was judged, so it was not done. Take a screenshot.");
}
