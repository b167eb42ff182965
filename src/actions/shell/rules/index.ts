import { basename } from "node:path";
import { selfCommand } from "../../../host/runtime/runtime.ts";
import { realPath } from "../../paths.ts";
import { attempt } from "../findings.ts";
import { CONTENT, isKnown, list, UNKNOWN } from "../parse/values.ts";
import { BUILTINS } from "./builtins.ts";
import { type Call, pathsOf, readOptions } from "./call.ts";
import { INTERPRETERS, runFile } from "./code.ts";
import { FILE_PROGRAMS } from "./files.ts";
import { FINDERS } from "./find.ts";
import { git } from "./git.ts";
import { judgeKind } from "./kinds.ts";
import { NETWORK_PROGRAMS } from "./network.ts";
import { WRAPPERS } from "./wrappers.ts";

const RULES = new Map([
  ...BUILTINS,
  ...WRAPPERS,
  ...FINDERS,
  ...INTERPRETERS,
  ...FILE_PROGRAMS,
  ...NETWORK_PROGRAMS,
  ["git", git],
]);

/** Their arguments are only words, or are judged as the command that they start. */
const OPENS_NOTHING = new Set([
  ...list("echo printf : true false which type whereis man help basename dirname export alias"),
  ...WRAPPERS.keys(),
]);
/** Their first operand is a pattern or a program. */
const SEARCHERS = new Set(list("grep egrep fgrep rg ag ack sed awk gawk jq"));
const READS_FOLDERS = new Set(list("rg ag ack tar zip 7z rsync cp scp ditto"));
const PRINTS_CONTENT = new Set(list("head tail base64 xxd od tar gzip zip jq sed awk grep tr cut printenv openssl"));
const SYSTEM_PROGRAM = /^(\/(usr\/(local\/)?)?s?bin\/)?[^/]+$/;
const GNU_PREFIX = /^g(?=(rm|mv|cp|dd|sed|find|xargs|shred|tar|tee|timeout|env)$)/;

/** Applies every rule that concerns one program, and gives what it will print. */
export function judgeProgram(program: string, given: Omit<Call, "name">): string {
  const { found, shell } = given;
  if (!isKnown(basename(program)) || /[*?]/.test(program)) {
    found.ask("what it runs is not known beforehand");
    return UNKNOWN;
  }
  const paths = program.includes("/") ? shell.paths(program) : [];
  const call = { ...given, name: plainName(program) };
  // A name earns a lighter look only where it is the system's own program. A stricter one it earns anywhere.
  const genuine = SYSTEM_PROGRAM.test(program) && !shell.variables.has("PATH");
  if (!genuine || !OPENS_NOTHING.has(call.name)) judgeArguments(call, genuine);
  const self = selfCommand().at(-1) ?? "";
  if (call.name === "mori" || [...paths, ...call.args].includes(self)) found.askIfUnconfined("it runs Mori itself");
  for (const path of paths) runFile(call, path, call.args);

  const linked = paths.filter(isKnown).map((path) => plainName(attempt(realPath, path)));
  const [output] = [...new Set([call.name, ...linked])].map((name) => {
    judgeKind({ ...call, name });
    return RULES.get(name)?.({ ...call, name });
  });
  if (typeof output === "string" && SYSTEM_PROGRAM.test(program)) return output;
  return PRINTS_CONTENT.has(call.name) ? CONTENT : UNKNOWN;
}

function plainName(program: string): string {
  return basename(program)
    .toLowerCase()
    .replace(/\.exe$|(?<=.)@.*$|(?<=^(python|pypy|perl|ruby|php|pip|lua))[\d.]+$/, "")
    .replace(GNU_PREFIX, "");
}

/** Any argument of any program may name a file to read or an address to reach. */
function judgeArguments(call: Call, genuine: boolean): void {
  const { name, args, found } = call;
  const words = new Set(args);
  if (genuine && SEARCHERS.has(name)) {
    const options = readOptions(args, "e regexp f file A B C m g glob t type");
    const patterns = options.has("e regexp f file") ? options.values("e regexp") : options.operands.slice(0, 1);
    for (const pattern of patterns) if (args.indexOf(pattern) === args.lastIndexOf(pattern)) words.delete(pattern);
    if (options.operands.length < 2) words.add(".");
  }
  if (genuine && name === "git") {
    for (const text of readOptions(args, "m message grep S G").values("m message grep S G")) words.delete(text);
  }
  const deep = READS_FOLDERS.has(name) || (name.endsWith("grep") && readOptions(args).has("r R recursive"));
  for (const word of words) {
    if (/^(https?|ftp|git|wss?):\/\/\S+$/i.test(word)) {
      if (!SEARCHERS.has(name) && !(name === "git" && /^(remote|config)$/.test(args[0] ?? ""))) found.fetch(word);
      continue;
    }
    // As in `--file=PATH`, `-fPATH`, `field=@PATH` and `file://PATH`.
    const inner = word.replace(/^(file:\/\/|[^/=@]*[=@][@<]?|-\w(?=[/.~]))/, "");
    const named = [word, inner].filter((each) => each.length < 1000 && !/^-|\n/.test(each));
    for (const path of pathsOf(call, named)) found.read(path, deep);
  }
}
