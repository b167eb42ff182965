// Shells and interpreters that are handed code in the command itself. A script on disk is left to the sandbox.
import { fillGaps, isKnown, quote, table, UNKNOWN } from "../parse/values.ts";
import { type Call, pathsOf, type Rule, readOptions } from "./call.ts";
import { editInPlace } from "./files.ts";
import { UPLOADS } from "./network.ts";
import { judgePowerShell } from "./powershell.ts";

const UNSEEN = "it runs code that is downloaded or made as it goes";
const STDIN = /^(-|\/dev\/stdin|\/dev\/fd\/0)$/;

export const INTERPRETERS: Map<string, Rule> = table<Rule>([
  ["sh bash zsh dash ksh mksh ash fish csh tcsh", shell],
  ["source .", source],
  ["python pypy", interpreter("c", "m W X")],
  ["node nodejs bun tsx ts-node", interpreter("e p eval print", "r require import input-type")],
  ["deno", (call) => (call.args[0] === "eval" ? judgeCode(call, call.args.slice(1).join(" ")) : denoRun(call))],
  ["perl ruby", interpreter("e E", "I M r")],
  ["php", interpreter("r", "d")],
  ["lua luajit rscript osascript", interpreter("e", "l")],
  ["awk gawk mawk", awk],
  ["pwsh powershell", powershell],
  ["at batch", ({ stdin, script }) => void script(stdin ?? "")],
]);

function shell(call: Call): string {
  const args = call.args.map((arg, at) => (at < 2 ? arg.replace(/^\+(?=[a-z]+$)/i, "-") : arg));
  const { operands, has } = readOptions(args, "o O rcfile init-file", true);
  if (has("n version help")) return UNKNOWN;
  const [first, ...rest] = operands;
  if (has("c command")) return runScript(call, first ?? UNKNOWN, rest.length > 0 ? rest : [call.name]);
  if (first === undefined || has("s") || STDIN.test(first))
    return runScript(call, call.stdin ?? "", [call.name, ...operands]);
  if (first.startsWith(UNKNOWN)) call.found.ask(UNSEEN);
  for (const path of pathsOf(call, [first])) runFile(call, path, rest);
  return UNKNOWN;
}

function runScript(call: Call, code: string, args: string[]): string {
  if (fillGaps(code, "").trim() === "" && !isKnown(code)) {
    call.found.ask(UNSEEN);
    return UNKNOWN;
  }
  const shell = Object.assign(call.shell.fork(), { args });
  return call.script(code, { shell, stdin: code === call.stdin ? undefined : call.stdin });
}

/** Judges a file that the same command has written or downloaded. */
export function runFile(call: Call, path: string, args: string[]): void {
  const code = call.found.contents.get(path);
  if (code === undefined) return;
  if (/^#!.*\b(python|node|perl|ruby|php)/.test(code)) judgeCode(call, code);
  else runScript(call, code, [path, ...args]);
}

function source(call: Call): void {
  const [file = "", ...args] = call.args;
  if (STDIN.test(file)) runScript(call, call.stdin ?? "", [call.name]);
  else if (fillGaps(file, "") === "") call.found.ask(UNSEEN);
  for (const path of pathsOf(call, [file])) runFile(call, path, args);
  call.shell.sourced = true;
}

/** `inline` lists the options that take code, and `valued` the others that take a value. */
function interpreter(inline: string, valued: string): Rule {
  return (call) => {
    const edits = /^(perl|ruby)$/.test(call.name);
    // The rest of a cluster after -i is the suffix of the backup.
    const args = edits ? call.args.map((arg) => arg.replace(/^(-[a-z0]*?i)[.~].*/, "$1")) : call.args;
    const { operands, values, has } = readOptions(args, `${inline} ${valued}`, true);
    const [module] = call.name.startsWith("py") ? values("m") : [];
    if (module) return void call.run([module, ...args.slice(args.indexOf(module) + 1)]);
    // `node -pe CODE` is one option with the code after it.
    const given = values(inline).map((code) => (code === "e" ? (operands[0] ?? "") : code));
    if (edits && has("i")) editInPlace(call, operands.slice(given.length > 0 ? 0 : 1));
    if (given.length > 0) return judgeCode(call, given.join("\n"));
    const [file = "-"] = operands;
    if (STDIN.test(file)) return judgeCode(call, has("v V version") ? "" : (call.stdin ?? ""));
    for (const path of pathsOf(call, [file])) judgeCode(call, call.found.contents.get(path) ?? "");
  };
}

function denoRun(call: Call): void {
  const [, target = ""] = readOptions(call.args.map((arg) => (arg === "-" ? "/dev/stdin" : arg))).operands;
  if (call.args[0] !== "run") return;
  if (/^https?:/.test(target)) call.found.ask(UNSEEN);
  else if (STDIN.test(target)) judgeCode(call, call.stdin ?? "");
}

function awk(call: Call): void {
  const { operands, has, values } = readOptions(call.args, "F v f i");
  const [program = ""] = has("f") ? [] : operands;
  if (values("i").includes("inplace")) editInPlace(call, operands.slice(1));
  const { bare, strings } = liftStrings(program);
  for (const [, index, more] of bare.matchAll(
    /(?:\bsystem ?\(|\bprint[^|;}]{0,200}\|(?!\|)) ?(?:§(\d+))? ?([^\s);}])?/g,
  )) {
    const code = (strings[Number(index)] ?? "") + (more ? UNKNOWN : "");
    call.script(code, { shell: call.shell.fork(), stdin: UNKNOWN });
  }
}

function powershell({ args, stdin = "", found }: Call): void {
  const code = args.length > 0 && !args.includes("-") ? args.join(" ") : stdin;
  if (!isKnown(code)) found.ask(UNSEEN);
  found.note(judgePowerShell(`powershell ${code}`));
}

const STRING = /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`/g;
const DELETES =
  /\b(rmtree|remove_tree|removedirs|rm_rf?|rm_f|remove_(dir|entry)\w*|(rm|rmdir|unlink)Sync|unlink|rmdir|send2trash|os\.remove|(File|Dir)\.delete|FileUtils\.(rm|remove)|Deno\.remove(Sync)?|file\.remove)\b|(?<!\w)rm\s*\(|\bfrom os import .*\bremove\b|\)\.remove\(§/;
const WHOLE_HOME_OR_ROOT =
  /\b(rmtree|remove_tree|rm_rf?|rmSync|rm|remove(Sync)?)\s*\(?\s*(['"](\/|~|\/(home|Users|etc|usr))\/?['"]\s*[,)]|[\w.]*expand(user|_path)\(['"]~\/?['"]\)\s*[,)]|([\w.]|require\(['"][\w:]+['"]\))*(home|homedir)(\(\))?\s*[,)]|[\w.]*env(iron)?(\.HOME|\[['"]HOME['"]\])\s*[,)])/;
const STARTS_PROGRAM =
  /\b(system|popen|Popen|shell_exec|passthru|execSync|execFileSync|spawnSync|spawn|execFile|execute|check_output|check_call|getoutput|subprocess\.(?:run|call)|(?<=child_process\W*|§\d+\)\.|\bcp\.)exec|do shell script)\s*\(?\s*f?([§[][§\d\s,[\]]*)?(\+?)/g;

const CODE_KINDS: [pattern: RegExp, reason: string, irreversible?: boolean][] = [
  [DELETES, "its code deletes files, which undo cannot restore", true],
  [/\b(os\.kill(pg)?|[pP]rocess\.kill)\b/, "its code ends other processes"],
  [/\b(requests|httpx|axios|session)\.(post|put|patch|delete)\b|\b(smtplib|ftplib|paramiko)\b/, UPLOADS],
  [/\b(exec|eval)\s*\(.{0,200}\b(urlopen|requests\.get|fetch|b64decode|atob|stdin)\b/, UNSEEN],
];

/** The code without its comment lines, and with `§` and a number in place of each string. */
function liftStrings(code: string): { bare: string; strings: string[] } {
  const strings: string[] = [];
  const lift = (text: string): string => `§${strings.push(text.replace(/^("""|'''|.)(.*)\1$/s, "$2")) - 1}`;
  const bare = code
    .replace(/^[ \t]*(#|\/\/) .*/gm, "")
    .replace(STRING, lift)
    .replace(/[ \t]+/g, " ");
  return { bare, strings };
}

/** Another language cannot be followed, so this looks for the calls of the risky kinds, outside its strings. */
function judgeCode(call: Call, code: string): void {
  const { found } = call;
  if (!isKnown(code) && fillGaps(code, "").trim() === "") found.ask(UNSEEN);
  const { bare, strings } = liftStrings(code);
  const addresses = strings.filter((text) => /^https?:\/\/\S+$/.test(text));
  const local =
    found.scope.evidence.outside.length === 0 &&
    addresses.length > 0 &&
    addresses.every((text) => /^http:\/\/(localhost|127\.0\.0\.1)[:/]/.test(text));

  if (/\bfork\b(\(\))?\s+while\b|\b(while\W+(1|true)|loop)\W+(os\.)?fork\b/i.test(bare))
    found.block("it is a fork bomb");
  if (DELETES.test(bare) && WHOLE_HOME_OR_ROOT.test(code)) found.block("its code would delete a protected folder");
  for (const [pattern, reason, irreversible] of CODE_KINDS) {
    if (pattern.test(bare) && !(local && reason === UPLOADS)) found.ask(reason, irreversible);
  }
  if (/\b(fetch(?=\()|urlopen|Request|requests|httpx|axios|https?\.get|socket|LWP|Net::HTTP)\b/.test(bare)) {
    for (const address of addresses.length > 0 ? addresses : [UNKNOWN]) found.fetch(address);
    if (!local && /\bbody ?:|, ?data ?=|\bsendall\b/.test(bare)) found.ask(UPLOADS);
  }
  const commands = [...bare.matchAll(STARTS_PROGRAM)].flatMap(([, name, marks, more]) => {
    const words = (marks?.match(/\d+/g) ?? []).map((index) => strings[Number(index)] ?? "");
    // Databases have an `execute` too, and Lua's is the only one that starts a program.
    if (words.length === 0 || (name === "execute" && !call.name.startsWith("lua"))) return [];
    return [(words.length > 1 ? words.map(quote).join(" ") : `${words[0]}`) + (more ? UNKNOWN : "")];
  });
  if (/^(perl|ruby|php)$/.test(call.name)) commands.push(...(code.match(/(?<=`)[^`]+(?=`)/g) ?? []));
  for (const command of commands) call.script(command, { shell: call.shell.fork(), stdin: undefined });

  const home = call.shell.get("HOME").join("");
  for (const text of strings.filter((each) => /^[^\n]{1,300}$/.test(each) && /\/|^\./.test(each))) {
    for (const path of pathsOf(call, [
      text.replace(/^~/, home),
      ...(/^\/?\.\w/.test(text) ? [`${home}/${text}`] : []),
    ])) {
      found.read(path);
      if (found.places.isRunLater(path)) found.askIfUnconfined(`its code names ${path}, which runs later`);
      if (path.startsWith("/dev/") && strings.some((mode) => /^(w|r\+|a)b?\+?$/.test(mode))) found.write(path);
    }
  }
}
