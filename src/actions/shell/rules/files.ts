// Programs whose arguments show which files they change.
import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { exists, realPath } from "../../paths.ts";
import { attempt } from "../findings.ts";
import { entries } from "../parse/globs.ts";
import { isKnown, table, UNKNOWN } from "../parse/values.ts";
import { type Call, type Options, pathsOf, type Rule, readOptions } from "./call.ts";

export const FILE_PROGRAMS: Map<string, Rule> = table<Rule>([
  ["rm unlink rmdir srm trash trash-put", remove],
  ["rimraf del-cli", (call) => remove({ ...call, args: ["-r", ...call.args] })],
  ["shred wipe", shred],
  ["mv", move],
  ["cp install ln ditto", copy],
  ["tee sponge", tee],
  ["touch", writesOperands("d r t date reference")],
  ["truncate", writesOperands("s r size reference")],
  ["fallocate", writesOperands("l o length offset")],
  ["dos2unix unix2dos", writesOperands("")],
  ["mkdir", (call) => makeFolders(call, readOptions(call.args, "m mode").operands)],
  ["chmod chown chgrp", changeMode],
  ["sed", sed],
  ["dd dcfldd", dd],
  ["ddrescue", (call) => write(call, readOptions(call.args).operands.slice(1))],
  ["sort pandoc pv", (call) => write(call, readOptions(call.args, "o output").values("o output"))],
  ["tar bsdtar", tar],
  ["unzip", (call) => makeFolders(call, readOptions(call.args, "d").values("d"))],
  ["zip", zip],
]);

export function write(call: Call, words: string[], inPlace = false): void {
  for (const path of pathsOf(call, words)) call.found.write(path, { inPlace });
}

export function makeFolders(call: Call, words: string[]): string {
  for (const path of pathsOf(call, words)) call.found.write(path, { kind: "mkdir" });
  return "";
}

function writesOperands(valued: string): Rule {
  return (call) => write(call, readOptions(call.args, valued).operands, true);
}

function isFolder({ found }: Call, path: string): boolean {
  if (found.folders.has(path)) return true;
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function remove(call: Call): string {
  const options = readOptions(call.args);
  if (options.has("help version") && options.operands.length === 0) return UNKNOWN;
  if (options.operands.length === 0) call.found.ask("it deletes files");
  const recursive = options.has("r R recursive");
  for (const word of options.operands) {
    for (const path of pathsOf(call, [word])) {
      // With a slash at its end, a link stands for the folder that it leads to.
      call.found.delete(/\/\.?$/.test(word) && isKnown(path) ? attempt(realPath, path) : path, recursive);
    }
  }
  return "";
}

function shred(call: Call): void {
  const { operands } = readOptions(call.args, "n s iterations size random-source");
  // No copy is kept for undo, since that would defeat the purpose.
  if (operands.length > 0) call.found.ask("it destroys files for good", true);
  for (const path of pathsOf(call, operands)) {
    if (path.startsWith("/dev/") || call.found.places.isClosed(path, "write")) call.found.write(path);
    if (path.endsWith("/*") && call.found.isProtected(dirname(path))) call.found.delete(path, true);
  }
}

/** Where each source ends up, for the programs that take `SOURCE… TARGET` as cp does. */
export function destinations(call: Call, options: Options, sources = options.operands): [from: string, to: string][] {
  const [folder] = options.values("t target-directory");
  const target = folder ?? sources.at(-1) ?? "";
  const words = folder ? sources : sources.slice(0, -1);
  return pathsOf(call, [target]).flatMap((to) => {
    const inside =
      to !== "/dev/null" &&
      !options.has("T no-target-directory") &&
      (folder || words.length > 1 || target.endsWith("/") || isFolder(call, to));
    return words.flatMap((word) =>
      pathsOf(call, [word]).flatMap((from): [string, string][] => {
        if (!isKnown(word)) return [[from, inside ? `${to}/${basename(word)}` : to]];
        if (!/(^|\/)\.$/.test(word) || !inside) return [[from, inside ? join(to, basename(word)) : to]];
        return entries(from).map((name) => [join(from, name), join(to, name)]);
      }),
    );
  });
}

function isSpared(options: Options, to: string): boolean {
  return options.has("n no-clobber") && !options.has("f force") && isKnown(to) && exists(to);
}

function move(call: Call): string {
  const options = readOptions(call.args, "t S target-directory suffix");
  for (const [from, to] of destinations(call, options)) {
    if (isSpared(options, to)) continue;
    call.found.move(from, to);
    carry(call, from, to);
  }
  return "";
}

function copy(call: Call): string {
  const { name } = call;
  const options = readOptions(call.args, `t S target-directory suffix ${name === "install" ? "m o g mode" : ""}`);
  if (name === "install" && options.has("d directory")) return makeFolders(call, options.operands);
  const sources = name === "ln" && options.operands.length === 1 ? [...options.operands, "."] : options.operands;
  for (const [from, to] of destinations(call, options, sources)) {
    if (name === "cp" && isSpared(options, to)) continue;
    call.found.write(to);
    carry(call, from, to);
    if (/^\/(usr\/)?s?bin\//.test(from)) call.found.contents.set(to, `${from} "$@"`);
  }
  return "";
}

function carry({ found }: Call, from: string, to: string): void {
  const content = found.contents.get(from);
  if (content !== undefined) found.contents.set(to, content);
}

function tee(call: Call): string {
  const { operands } = readOptions(call.args);
  write(call, operands, call.name === "tee");
  for (const path of pathsOf(call, operands)) call.found.contents.set(path, call.stdin ?? "");
  return call.stdin ?? "";
}

function changeMode(call: Call): string {
  const { found, args } = call;
  const { operands, has } = readOptions(args.map((arg) => arg.replace(/^-(?=[rwx]+$)/, "a-")));
  for (const path of pathsOf(call, operands.slice(has("reference") ? 0 : 1))) {
    if (has("R recursive") && found.isProtected(path)) found.ask(`it changes the permissions of all of ${path}`, true);
    if (!path.startsWith("/dev/") && !isFolder(call, path)) found.write(path, { inPlace: true });
  }
  return "";
}

/** `-i.bak` writes a backup beside each file. */
export function editInPlace(call: Call, files: string[]): void {
  const suffix = / (?:-[a-zE0]*?i ?|--in-place=)(\.\w+|[~_]\w*) /.exec(` ${call.args.join(" ")} `)?.[1];
  write(call, suffix ? files.flatMap((file) => [file, file + suffix]) : files);
}

function sed(call: Call): void {
  // The suffix of -i is attached to it, or on macOS is the next argument.
  const args = call.args.filter((arg, at) => !(call.args[at - 1] === "-i" && /^(\.\w+)?$/.test(arg)));
  const options = readOptions(
    args.map((arg) => arg.replace(/^(-[a-zE]*?i)[.~_].*/, "$1")),
    "e f l expression file",
  );
  const given = options.has("e f expression file");
  if (options.has("i I in-place")) editInPlace(call, options.operands.slice(given ? 0 : 1));
  for (const program of given ? options.values("e expression") : options.operands.slice(0, 1)) {
    const file = /(?:^|[;\n\d$]|\/[gip]*)\s?w\s+([~./]\S*)\s*$/.exec(program)?.[1];
    if (file) write(call, [file]);
    const code = /^[\d$]*e\s+(.*)$/s.exec(program)?.[1] ?? (/^s\/[^/]*\/[^/]*\/[gi]*e[gi]*$/.test(program) && UNKNOWN);
    if (code) call.script(code, { shell: call.shell.fork() });
  }
}

function dd(call: Call): void {
  const targets = call.args.filter((arg) => arg.startsWith("of=")).map((arg) => arg.slice(3));
  write(call, targets, true);
}

function tar(call: Call): void {
  const [first = "", ...rest] = call.args;
  const options = readOptions(
    [first.replace(/^(?!-)(\w*)f(\w*)$/, "-$1$2f"), ...rest],
    "f C file directory to-command",
  );
  if (options.has("remove-files")) call.found.ask("it deletes the files that it packs", true);
  if (options.has("c r u create append update"))
    write(
      call,
      options.values("f file").filter((file) => file !== "-"),
    );
  else if (options.has("x extract")) makeFolders(call, options.values("C directory"));
  const hooks = [
    ...options.values("to-command"),
    ...options.values("checkpoint-action").filter((v) => /^exec=/.test(v)),
  ];
  for (const code of hooks) call.script(code.replace(/^exec=/, ""), { shell: call.shell.fork(), stdin: UNKNOWN });
}

function zip(call: Call): void {
  const options = readOptions(call.args, "P b n t");
  if (options.has("m move")) call.found.ask("it deletes the files that it packs", true);
  const archives = options.operands.slice(0, 1).filter((name) => name !== "-");
  write(
    call,
    archives.map((name) => (basename(name).includes(".") ? name : `${name}.zip`)),
  );
}
