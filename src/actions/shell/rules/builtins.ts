// The shell's own commands, and the small programs whose output decides what a later word is.
import { basename, dirname } from "node:path";
import { exists } from "../../paths.ts";
import { CONTENT, isKnown, table, UNKNOWN, UNSET } from "../parse/values.ts";
import { type Call, pathsOf, type Rule, readOptions } from "./call.ts";

const MOST_NUMBERS = 100;

export const BUILTINS: Map<string, Rule> = table<Rule>([
  ["cd pushd", enter],
  ["popd", (call) => enter({ ...call, args: ["-"] })],
  [": true false test [", () => ""],
  ["exit return continue", leave],
  ["pwd", ({ shell }) => `${shell.get("PWD")}\n`],
  ["echo", echo],
  ["printf", printf],
  ["cat", cat],
  ["read mapfile readarray getopts", read],
  ["export declare typeset local readonly", declare],
  ["unset", unset],
  ["set", set],
  ["shift", shift],
  ["eval", ({ args, script }) => script(args.join(" "))],
  ["trap", trap],
  ["alias", alias],
  ["hash enable", rebind],
  ["dirname", ({ args }) => (args.length === 1 && isKnown(`${args}`) ? `${dirname(`${args}`)}\n` : UNKNOWN)],
  ["basename", ({ args: [path = "-", end] }) => (/^-|\0/.test(path) ? UNKNOWN : `${basename(path, end)}\n`)],
  ["realpath", (call) => lines(pathsOf(call, readOptions(call.args).operands))],
  ["which", ({ args }) => lines(readOptions(args).operands.map((name) => `/usr/bin/${name}`))],
  ["whoami", ({ shell }) => `${shell.env.USER ?? UNKNOWN}\n`],
  ["mktemp", ({ found }) => `${found.scope.host.temp}/tmp.${UNKNOWN}\n`],
  ["seq", seq],
  ["ls", ({ args: [option, ...names] }) => (option === "-d" ? lines(names) : UNKNOWN)],
]);

function lines(words: string[]): string {
  return words.map((word) => `${word}\n`).join("");
}

/** Every later word is looked up from the folder, a level at a time. */
const DEEPEST_FOLDER = 64;

function enter({ args, shell, found }: Call): string {
  const [word = shell.get("HOME").join("")] = readOptions(args).operands;
  let targets = shell.paths(word === "-" ? shell.get("OLDPWD").join("") : word);
  if (targets.some((path) => path.split("/").length > DEEPEST_FOLDER)) {
    found.ask("it enters a folder too deep to be checked", true);
    targets = [UNKNOWN];
  }
  const certain = targets.every((path) => found.folders.has(path) || (isKnown(path) && exists(path)));
  if (!certain) shell.fallback = [...new Set([...shell.fallback, ...shell.folders])];
  shell.set("OLDPWD", ...shell.get("PWD"));
  shell.folders = targets;
  for (const path of targets) found.folders.add(path);
  return "";
}

function leave({ shell }: Call): string {
  shell.fallback = [];
  return "";
}

/** The escapes that only lay text out. Any other could spell anything. */
function decode(text: string): string {
  return text.replace(/\\(.)/gs, (_, code) => ({ n: "\n", t: "\t", "\\": "\\" })[code as string] ?? UNKNOWN);
}

function echo({ args }: Call): string {
  const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const flags = args.slice(0, start < 0 ? undefined : start).join("");
  const text = start < 0 ? "" : args.slice(start).join(" ");
  return (flags.includes("e") ? decode(text) : text) + (flags.includes("n") ? "" : "\n");
}

function printf({ args, shell }: Call): string {
  const options = readOptions(args, "v", true);
  const [format = "", ...values] = options.operands;
  const pattern = decode(format.replace(/\\0(?!\d)/g, "\\n"));
  let text = "";
  let used = 0;
  do {
    text += pattern.replace(/%[^a-z%]*[a-z%]/gi, (spec) => {
      if (spec === "%%") return "%";
      const value = values[used++] ?? "";
      return spec === "%s" ? value : UNKNOWN;
    });
  } while (used > 0 && used < values.length && text.length < 1_000_000);
  for (const name of options.values("v")) shell.set(name, text);
  return options.has("v") ? "" : text;
}

function cat(call: Call): string {
  const { operands } = readOptions(call.args);
  const content = (word: string): string =>
    word === "-" ? (call.stdin ?? "") : (call.found.contents.get(pathsOf(call, [word])[0] ?? "") ?? CONTENT);
  return (operands.length > 0 ? operands : ["-"]).map(content).join("");
}

function read({ name, args, shell, stdin = UNKNOWN }: Call): string {
  const options = readOptions(args, "a d n N p t u");
  const names = [...options.operands, ...options.values("a")];
  const line = stdin.replace(/\n$/, "");
  const whole = name === "read" && options.operands.length === 1 && !options.has("d n N u") && !line.includes("\n");
  for (const variable of names) shell.set(variable, whole ? line : UNKNOWN);
  return "";
}

/** Plain assignments were made as the words were expanded; these are the quoted ones. */
function declare({ args, shell }: Call): string {
  const options = readOptions(args);
  for (const [, name = "", value = ""] of options.operands.map((word) => /^(\w+)=(.*)$/s.exec(word) ?? [])) {
    shell.set(name, value);
  }
  // A reference or a change of case makes a variable differ from what was assigned.
  if (options.has("n l u")) for (const name of shell.variables.keys()) shell.set(name, UNKNOWN);
  return "";
}

function unset({ args, shell }: Call): string {
  for (const name of readOptions(args).operands) shell.set(name, UNSET);
  return "";
}

function set({ args, shell }: Call): string {
  const { operands } = readOptions(args, "o", true);
  if (args.includes("--") || /^[^+]/.test(operands[0] ?? "")) shell.args = [shell.args[0] ?? "", ...operands];
  return "";
}

function shift({ args: [count = "1"], shell }: Call): string {
  shell.args = isKnown(count) ? shell.args.toSpliced(1, Number(count)) : [UNKNOWN, UNKNOWN];
  return "";
}

function trap({ args, shell, script }: Call): string {
  const [code = "-", signal] = readOptions(args, "", true).operands;
  if (signal && code !== "-") script(code, { shell: shell.fork() });
  return "";
}

function alias({ args, shell, script }: Call): string {
  for (const word of args.filter((arg) => arg.includes("="))) {
    script(`${word.slice(word.indexOf("=") + 1)} ${UNKNOWN}`, { shell: shell.fork() });
  }
  return "";
}

function rebind({ args, found }: Call): void {
  if (readOptions(args).has("p f")) found.ask("it changes which program a name stands for");
}

function seq({ args }: Call): string {
  const [first, last] = (args.length === 1 ? ["1", ...args] : args).map(Number) as [number, number];
  if (args.length > 2 || !Number.isInteger(first) || !(last - first < MOST_NUMBERS)) return UNKNOWN;
  return lines(Array.from({ length: last - first + 1 }, (_, index) => String(first + index)));
}
