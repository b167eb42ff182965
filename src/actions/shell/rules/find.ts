// Programs that run a command for each of many names.
import { isKnown, quote, table, UNKNOWN } from "../parse/values.ts";
import { type Call, pathsOf, type Rule, readOptions } from "./call.ts";

const MOST_ITEMS = 1000;

export const FINDERS: Map<string, Rule> = table<Rule>([
  ["find", find],
  ["fd fdfind", fd],
  ["xargs", xargs],
  ["parallel", parallel],
]);

/** The tests that pick some files out. Without one, `find` takes all there is. */
const NARROWS = /^-(i?(name|path|wholename|regex|lname)|[acm](time|min)|[ac]?newer\w*|size|empty|perm|inum|samefile)$/;
const TAKES_VALUE = /^-(i?(name|path|wholename|regex|lname)|printf|newer\w*)$/;

function find(call: Call): string {
  const args = call.args.slice(call.args.findIndex((arg) => !/^-([HLPEXdsx]|O\d)$/.test(arg)));
  const end = args.findIndex((arg) => /^[-(!]/.test(arg));
  const given = end < 0 ? args : args.slice(0, end);
  const roots = given.length > 0 ? given : ["."];
  let narrowed = false;
  const matches = (): string[] =>
    roots.flatMap((root) => [`${root}/${UNKNOWN}`, ...(narrowed ? [] : sweep(call, root))]);

  for (let at = given.length; at < args.length; at++) {
    const arg = args[at] ?? "";
    if (NARROWS.test(arg) && args[at + 1] !== "*") narrowed = true;
    if (TAKES_VALUE.test(arg)) at++;
    else if (arg === "-delete") for (const path of pathsOf(call, matches())) call.found.delete(path, true);
    else if (/^-f(print[0f]?|ls)$/.test(arg)) {
      for (const path of pathsOf(call, [args[++at] ?? ""])) call.found.write(path, { inPlace: true });
    } else if (/^-(exec|ok)(dir)?$/.test(arg)) {
      const stop = args.findIndex(
        (word, index) => index > at && (word === ";" || (word === "+" && args[index - 1] === "{}")),
      );
      const command = args.slice(at + 1, stop < 0 ? undefined : stop);
      for (const match of matches()) runOn(call, command, match);
      at += command.length + 1;
    }
  }
  return `${matches().join("\n")}\n`;
}

/** Stands for everything under a protected folder. */
function sweep(call: Call, root: string): string[] {
  return pathsOf(call, [root]).some((path) => call.found.isProtected(path)) ? [`${root}/*`] : [];
}

function runOn({ run, shell }: Call, command: string[], item: string, placeholder: string | RegExp = "{}"): void {
  const words = command.map((word) => word.replaceAll(placeholder, () => item));
  // Given every file in turn, even a plain `rm` takes them all.
  run(words[0]?.endsWith("rm") && item.endsWith("/*") ? words.toSpliced(1, 0, "-r") : words, {
    shell: shell.fork(),
    stdin: undefined,
  });
}

function fd(call: Call): void {
  const at = call.args.findIndex((arg) => /^(-[a-zA-Z]*[xX]|--exec(-batch)?)$/.test(arg));
  if (at >= 0) runOn(call, [...call.args.slice(at + 1), "{}"], `./${UNKNOWN}`, /\{[/.]*\}/g);
}

function items(input: string, separator: RegExp): string[] {
  const all = input.split(separator).filter(Boolean);
  return all.length === 0 || all.length > MOST_ITEMS ? [...all.slice(0, MOST_ITEMS), UNKNOWN] : all;
}

function xargs(call: Call): void {
  const valued = "a d E I J L n P R s S arg-file delimiter max-args max-procs max-lines max-chars";
  const options = readOptions(call.args, valued, true);
  const command = options.operands;
  if (command.length === 0) return;
  const input = options.has("a arg-file d delimiter") ? UNKNOWN : (call.stdin ?? UNKNOWN);
  for (const path of pathsOf(call, options.values("a arg-file"))) call.found.read(path);
  const [placeholder = options.has("i replace") ? "{}" : undefined] = options.values("I J replace");
  if (placeholder) {
    for (const line of items(input, /\n/)) runOn(call, command, line, placeholder);
    return;
  }
  // xargs has quoting rules of its own.
  const words = items(input, options.has("0 null") ? /\n/ : /\s+/).map((word) =>
    /['"\\]/.test(word) ? UNKNOWN : word,
  );
  for (const word of words.filter((each) => each.endsWith("/*"))) runOn(call, [...command, "{}"], word);
  call.run([...command, ...words], { shell: call.shell.fork(), stdin: undefined });
}

function parallel({ args, stdin = UNKNOWN, script, shell }: Call): void {
  const { operands } = readOptions(args, "j n N a S jobs max-args", true);
  const at = operands.findIndex((word) => /^::::?\+?$/.test(word));
  const template = (at < 0 ? operands : operands.slice(0, at)).join(" ");
  const given = operands[at] === ":::" ? operands.slice(at + 1).join("\n") : at < 0 ? stdin : UNKNOWN;
  for (const item of items(given, /\n/)) {
    const filled = template.replace(/\{[\d/.#]*\}/g, (mark) => quote(mark === "{}" && isKnown(item) ? item : UNKNOWN));
    const code = template === "" ? item : filled === template ? `${template} ${quote(item)}` : filled;
    script(code, { shell: shell.fork(), stdin: undefined });
  }
}
