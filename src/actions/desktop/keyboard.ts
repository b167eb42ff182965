import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../../host/failure.ts";
import type { Effect } from "../effect.ts";
import { planCommand } from "../shell/plan.ts";
import type { Window } from "./drivers/driver.ts";
import { type Caret, holdForKeys, holdForTyping } from "./holds/holds.ts";
import { nameOf, refuseOwn, runsCommands } from "./holds/windows.ts";
import { type Chord, pressing, releasing } from "./keys.ts";
import { bringForward, changedMeanwhile, isSame, permit, type Step } from "./step.ts";
import { photograph } from "./view.ts";

export async function type(step: Step, given: string): Promise<string> {
  const text = given.replace(/\r\n?/g, "\n");
  if (/(?![\t\n])\p{Cc}/u.test(text)) throw new Failure("Control characters cannot be typed. Press keys with key.");
  const window = await clear(step, `Type ${text.length} characters`, text, async (window, caret) => [
    ...holdForTyping(text, window, caret),
    ...(runsCommands(window) ? await shellRisks(step, text) : []),
  ]);
  // Tab and Enter can move the focus, so each ends a burst.
  const bursts = text.match(new RegExp(`[^\\t\\n]{1,${step.driver.burst}}[\\t\\n]?|[\\t\\n]`, "gu")) ?? [];
  let typed = 0;
  for (const burst of bursts) {
    await keepFocus(step, window, `${typed} of ${text.length} characters`);
    await step.driver.type(burst);
    typed += burst.length;
  }
  const tabbed = text.includes("\t") || caretIn(step, window) === "tabbed";
  step.desk.keyboard = { window: window?.id, caret: tabbed ? "tabbed" : text.endsWith("\n") ? undefined : "typed" };
  const check = /\P{ASCII}/u.test(text) ? " A busy program can miss characters beyond ASCII, so check them." : "";
  return `Typed in ${nameOf(window)}.${check}`;
}

export async function press(step: Step, chords: Chord[], repeat: number, seconds = 0): Promise<string> {
  const { driver, context, desk } = step;
  const names = chords.map((chord) => chord.join("+")).join(", then ");
  const doing = seconds ? `Hold ${names} for ${seconds} s` : `Press ${names}${repeat > 1 ? ` ${repeat} times` : ""}`;
  const window = await clear(step, doing, undefined, (window, caret) => holdForKeys(chords, window, caret));
  const all = Array.from({ length: repeat }, () => chords).flat();
  const caret = caretIn(step, window);
  const moves = /Tab|F6/.test(names) || caret === "tabbed";
  const stays = /^(BackSpace|Delete|space|Left|Right|Home|End|(ctrl|super)\+a)$/.test(names);
  desk.keyboard = { window: window?.id, caret: moves ? "tabbed" : stays ? caret : undefined };
  for (const [i, chord] of all.entries()) {
    await keepFocus(step, window, `${i} of ${all.length} keys`);
    if (!seconds) await driver.send([...pressing(chord), ...releasing(chord)]);
    else {
      try {
        await driver.send(pressing(chord));
        for (const end = Date.now() + seconds * 1000; Date.now() < end; ) {
          await sleep(Math.min(100, end - Date.now()), undefined, { signal: context.signal });
          await keepFocus(step, window, "part of the time");
        }
      } finally {
        await driver.send(releasing(chord));
      }
    }
  }
  return `Done: ${doing} in ${nameOf(window)}.`;
}

function caretIn({ desk: { keyboard } }: Step, window?: Window): Caret {
  return keyboard?.window === window?.id ? keyboard?.caret : undefined;
}

/** What the shell's gate refuses stays refused in a terminal, and what it makes the person type stays so too. */
async function shellRisks({ scope }: Step, command: string): Promise<Effect[]> {
  const { effects } = await planCommand({ command }, scope);
  return effects.filter(({ kind }) => kind === "exec");
}

/** Gates input for the window with the focus, and gives that window the focus back if answering took it away. */
async function clear(
  step: Step,
  doing: string,
  preview: string | undefined,
  judge: (window: Window | undefined, caret: Caret) => Effect[] | Promise<Effect[]>,
): Promise<Window | undefined> {
  const { driver } = step;
  const window = await driver.focused();
  await refuseOwn(driver, window);
  const holds = await judge(window, caretIn(step, window));
  const asked = await permit(step, { summary: `${doing} in ${nameOf(window)}`, preview }, holds, async () =>
    photograph(driver, { x: 0, y: 0, ...(await driver.size()) }),
  );
  if (!asked) return window;
  if (window && (await driver.focused())?.id !== window.id) await bringForward(step, window);
  if (!isSame(await driver.focused(), window)) throw changedMeanwhile();
  return window;
}

async function keepFocus({ driver, context }: Step, window: Window | undefined, done: string): Promise<void> {
  const now = await driver.focused();
  await refuseOwn(driver, now);
  context.signal.throwIfAborted();
  if (now?.id !== window?.id)
    throw new Failure(`The focus moved to another window after ${done}, so the rest was left out. Take a screenshot.`);
}
