import type { ElementHandle, Frame } from "playwright-core";
import { find } from "./inspect.ts";
import { createKit, type Kit } from "./kit.ts";

function source<Input>(work: (kit: Kit, input: Input) => unknown, input: Input): string {
  return `(${work})(globalThis[Symbol.for("mori")] ??= (${createKit})(), ${JSON.stringify(input)})`;
}

/** Runs one of this folder's functions in a frame. */
export function inPage<Input, Result>(
  frame: Frame,
  work: (kit: Kit, input: Input) => Result,
  input: Input,
): Promise<Awaited<Result>> {
  return frame.evaluate(source(work, input));
}

export async function handleOf(frame: Frame, ref: number, drawn = false): Promise<ElementHandle | null> {
  return (await frame.evaluateHandle(source(find, { ref, drawn }))).asElement();
}
