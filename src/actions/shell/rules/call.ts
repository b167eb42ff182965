import type { Findings } from "../findings.ts";
import type { Shell } from "../parse/shell.ts";
import { list } from "../parse/values.ts";

interface Changes {
  shell?: Shell;
  stdin?: string;
}

/** One program about to run, with the arguments that it will receive. */
export interface Call {
  /** Without its folder or version, in lower case. */
  name: string;
  args: string[];
  /** What it will read, when something is piped or redirected into it. */
  stdin?: string;
  shell: Shell;
  found: Findings;
  /** Judges a program that this one starts, and gives its output. */
  run(words: string[], changes?: Changes): string;
  /** The same for shell code. */
  script(code: string, changes?: Changes): string;
}

/** Records what a call will do, and may give what it will print. */
// biome-ignore lint/suspicious/noConfusingVoidType: most rules know nothing of the output
export type Rule = (call: Call) => string | void;

export interface Options {
  operands: string[];
  /** Takes names without dashes, such as "r recursive". A long option counts when it is abbreviated, too. */
  has(names: string): boolean;
  values(names: string): string[];
}

/** Reads arguments as getopt does. `valued` lists the options that take a value; `ordered` ends them at an operand. */
export function readOptions(args: string[], valued = "", ordered = false): Options {
  const takesValue = new Set(list(valued));
  const given: { name: string; long: boolean; value?: string }[] = [];
  let operands: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    if (arg === "--" || (ordered && !/^-./.test(arg))) {
      operands = operands.concat(args.slice(arg === "--" ? index + 1 : index));
      break;
    }
    if (arg.startsWith("--")) {
      const [, name = "", value] = /^--([^=]*)(?:=(.*))?$/s.exec(arg) ?? [];
      given.push({ name, long: true, value: value ?? (takesValue.has(name) ? args[++index] : undefined) });
    } else if (/^-./.test(arg)) {
      for (let at = 1; at < arg.length; at++) {
        const name = arg.charAt(at);
        const value = takesValue.has(name) ? arg.slice(at + 1) || args[++index] : undefined;
        given.push({ name, long: false, value });
        if (takesValue.has(name)) break;
      }
    } else operands.push(arg);
  }
  const matching = (names: string): typeof given => {
    const wanted = list(names);
    return given.filter(({ name, long }) =>
      wanted.some((full) => (long ? full.length > 1 && name !== "" && full.startsWith(name) : full === name)),
    );
  };
  return {
    operands,
    has: (names) => matching(names).length > 0,
    values: (names) => matching(names).flatMap(({ value }) => value ?? []),
  };
}

/** The absolute paths that these words may mean. */
export function pathsOf({ shell }: Pick<Call, "shell">, words: string[]): string[] {
  return words.filter(Boolean).flatMap((word) => shell.paths(word));
}

/** A copy of the shell's state, moved into each of these folders in turn. */
export function within({ shell, found }: Call, folders: string[]): Shell {
  const moved = shell.fork();
  for (const folder of folders) moved.folders = moved.paths(folder);
  for (const folder of moved.folders) found.folders.add(folder);
  return moved;
}
