import { createInterface } from "node:readline";
import type { z } from "zod";
import { explain, Failure } from "../host/failure.ts";
import { validate } from "../host/validate.ts";

/** Answers each JSON line of standard input with one line, at once. A bad line gets `reject`'s answer, and the rest go on. */
export async function answerLines<Line>(
  schema: z.ZodType<Line>,
  signal: AbortSignal,
  answer: (line: Line) => Promise<object>,
  reject: (reason: string) => object,
): Promise<void> {
  let number = 0;
  for await (const text of createInterface({ input: process.stdin, signal })) {
    number++;
    if (!text.trim()) continue;
    let reply: object;
    try {
      reply = await answer(validate(schema, parseJson(text, `Line ${number}`), `Line ${number}`));
    } catch (error) {
      reply = reject(explain(error));
    }
    process.stdout.write(`${JSON.stringify(reply)}\n`);
  }
}

export function parseJson(text: string, subject: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch (error) {
    throw new Failure(`${subject} is not valid JSON (${explain(error)}).`);
  }
}
