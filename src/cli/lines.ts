import type { z } from "zod";
import { explain, Failure } from "../host/failure.ts";
import { validate } from "../host/validate.ts";
import { print } from "./output.ts";

/** Answers each JSON line of standard input with one line, at once. A bad line gets `reject`'s answer, and the rest go on. */
export async function answerLines<Line>(
  schema: z.ZodType<Line>,
  signal: AbortSignal,
  answer: (line: Line) => Promise<object>,
  reject: (reason: string) => object,
): Promise<void> {
  let number = 0;
  for await (const text of inputLines(signal)) {
    if (signal.aborted) return;
    number++;
    if (!text.trim()) continue;
    let reply: object;
    try {
      reply = await answer(validate(schema, parseJson(text, `Line ${number}`), `Line ${number}`));
    } catch (error) {
      reply = reject(explain(error));
    }
    print(`${JSON.stringify(reply)}\n`);
  }
}

/** Only a line feed ends a line: `readline` would also cut at U+2028, which JSON allows inside a string. */
async function* inputLines(signal: AbortSignal): AsyncGenerator<string> {
  signal.addEventListener("abort", () => process.stdin.push(null));
  let rest = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) {
    const lines = (chunk as string).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    yield* lines;
  }
  yield rest;
}

export function parseJson(text: string, subject: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch (error) {
    throw new Failure(`${subject} is not valid JSON (${explain(error)}).`);
  }
}
