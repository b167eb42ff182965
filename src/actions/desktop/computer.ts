// Carries out one call of the `computer` tool.
import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../../host/failure.ts";
import type { Outcome, RunContext } from "../action.ts";
import type { Scope } from "../scope.ts";
import { type Button, openDriver, type Point } from "./drivers/driver.ts";
import type { ComputerInput } from "./index.ts";
import { press, type } from "./keyboard.ts";
import { readChords, readModifiers } from "./keys.ts";
import { click, drag, scroll } from "./mouse.ts";
import { createDesk, type Step } from "./step.ts";
import { fitted, photograph, regionOf, toScreen, toShot } from "./view.ts";

const OUTSIDE = "the screen";
/** How long a program gets to answer an input before the screen is looked at again. */
const SETTLE_MS = 300;
const MOST_DRAG_POINTS = 50;
const CLICKS: Record<string, [Button, number]> = {
  left_click: ["left", 1],
  double_click: ["left", 2],
  triple_click: ["left", 3],
  right_click: ["right", 1],
  middle_click: ["middle", 1],
};

export async function useComputer(input: ComputerInput, scope: Scope, context: RunContext): Promise<Outcome> {
  const { signal } = context;
  if (input.action === "wait") {
    await sleep((input.duration ?? 1) * 1000, undefined, { signal });
    return { text: "Waited." };
  }
  const desk = scope.host.use(createDesk);
  const step = { scope, context, desk, driver: await openDriver(scope.host, signal) };
  if (desk.drag?.turn !== scope.turn) desk.drag = undefined;
  await sleep(Math.max(0, desk.worked + SETTLE_MS - Date.now()), undefined, { signal });
  if (input.action === "screenshot" || input.action === "zoom") return look(input, step);
  const isKeys = /type|key/.test(input.action);
  const text = await (isKeys ? useKeys(input, step) : useMouse(input, step));
  desk.worked = Date.now();
  // Titles and labels are strangers' words too.
  return { text, outside: OUTSIDE };
}

function need<Name extends keyof ComputerInput>(input: ComputerInput, name: Name): NonNullable<ComputerInput[Name]> {
  const value = input[name];
  if (value === undefined || value === "") throw new Failure(`${input.action} needs ${name}.`);
  return value as NonNullable<ComputerInput[Name]>;
}

async function look(input: ComputerInput, { driver, desk, context }: Step): Promise<Outcome> {
  const screen = await driver.size();
  const zoom = input.action === "zoom";
  const image = await photograph(
    driver,
    zoom ? regionOf(need(input, "region"), screen) : { x: 0, y: 0, ...screen },
    zoom,
  );
  context.progress({ image });
  if (!zoom) desk.seen = screen;
  const { width, height } = fitted(screen);
  const text = zoom
    ? "Enlarged. Coordinates are still those of the whole screenshot."
    : `${width} by ${height} pixels.`;
  return { text, images: [image], outside: OUTSIDE, fleeting: input.action };
}

function useKeys(input: ComputerInput, step: Step): Promise<string> {
  const text = need(input, "text");
  if (input.action === "type") return type(step, text);
  if (input.action === "key") return press(step, readChords(text), input.repeat ?? 1);
  return press(step, readChords(text), 1, need(input, "duration"));
}

async function useMouse(input: ComputerInput, step: Step): Promise<string> {
  const { driver, desk, scope } = step;
  const [screen, pointer] = await Promise.all([driver.size(), driver.pointer()]);
  const { seen = screen } = desk;
  if (seen.width !== screen.width || seen.height !== screen.height)
    throw new Failure("The screen's size has changed since the last screenshot. Take a new one.");
  const aim = { ...step, screen, held: readModifiers(input.text) };
  const place = (name: "coordinate" | "start_coordinate"): Point => toScreen(need(input, name), screen);
  const point = input.coordinate ? place("coordinate") : { x: Math.round(pointer.x), y: Math.round(pointer.y) };

  switch (input.action) {
    case "cursor_position":
      return `The pointer is at (${toShot(point, screen).join(", ")}).`;
    case "mouse_move": {
      const move = place("coordinate");
      if (desk.drag?.path.length === MOST_DRAG_POINTS)
        throw new Failure(`A drag can pass ${MOST_DRAG_POINTS} points at most. End it with left_mouse_up.`);
      await driver.send([{ move }]);
      desk.drag?.path.push(move);
      return "Moved.";
    }
    case "scroll":
      return scroll(aim, point, need(input, "scroll_direction"), input.scroll_amount ?? 3);
    case "left_click_drag":
      return drag(aim, [place("start_coordinate"), place("coordinate")]);
    // A button that stayed down between steps would keep the person from answering, or from pressing Stop.
    case "left_mouse_down":
      desk.drag = { turn: scope.turn, path: [point] };
      return "Noted. The press and the moves after it are made together, at left_mouse_up.";
    case "left_mouse_up": {
      const [start, ...rest] = desk.drag?.path ?? [];
      desk.drag = undefined;
      if (!start) throw new Failure("The button is not down. Use left_mouse_down first.");
      return drag(aim, [start, ...rest, ...(input.coordinate ? [point] : [])]);
    }
    default:
      return click(aim, point, ...(CLICKS[input.action] as [Button, number]));
  }
}
