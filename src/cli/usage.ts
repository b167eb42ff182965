import { type ParseArgsOptionsConfig, parseArgs } from "node:util";
import { Failure } from "../host/failure.ts";

export const EXIT = { done: 0, failed: 1, stopped: 1, usage: 2, refused: 3 } as const;

export class UsageError extends Failure {}

export function readFlags<const Options extends ParseArgsOptionsConfig>(
  args: string[],
  options: Options,
  mostWords = Number.POSITIVE_INFINITY,
): ReturnType<typeof parseArgs<{ options: Options; allowPositionals: true }>> {
  try {
    const parsed = parseArgs({ args, options, allowPositionals: true });
    if (parsed.positionals.length > mostWords)
      throw new Error(`Unexpected argument '${parsed.positionals[mostWords]}'`);
    return parsed;
  } catch (error) {
    throw new UsageError(`${(error as Error).message.split(/\.\s|\.$|\n/)[0]}.`);
  }
}
