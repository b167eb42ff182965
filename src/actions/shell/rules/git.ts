import { exists } from "../../paths.ts";
import { isKnown, list, table, UNKNOWN } from "../parse/values.ts";
import { type Call, type Options, pathsOf, readOptions, within } from "./call.ts";
import { makeFolders } from "./files.ts";

/** Keys of a repository's configuration that name no program and no other file of settings. */
export const HARMLESS_GIT_KEY =
  /^((user|author|committer|color|advice|init(?=\.defaultbranch)|pull|push|fetch|rebase|gc|log|status|lfs(?=\.repos|\.http))\..+|branch\..+|remote\.(pushdefault|.+\.(url|pushurl|fetch|push|tagopt|prune|promisor|partialclonefilter|gh-resolved))|submodule\.(.+\.)?(url|active|branch)|core\.(autocrlf|eol|safecrlf|filemode|ignorecase|symlinks|quotepath|bare|logallrefupdates|repositoryformatversion|precomposeunicode|longpaths|sparsecheckout\w*)|(commit|tag)\.gpgsign|merge\.(ff|conflictstyle)|diff\.(renames|algorithm)|extensions\.\w+)$/i;

const DISCARDS = "it discards work that git cannot bring back";

type Test = (options: Options, call: Call) => boolean;
const first =
  (words: string): Test =>
  ({ operands }) =>
    list(words).includes(operands[0] ?? "");

/** When each subcommand throws work away. */
const DISCARDING = table<Test>([
  ["reset", ({ has }) => has("hard merge")],
  ["clean", ({ has }) => !has("n dry-run")],
  ["checkout", checksOutFiles],
  ["switch", ({ has }) => has("f force discard-changes C")],
  ["restore", ({ has }) => !has("S staged") || has("W worktree")],
  ["stash", first("drop clear")],
  [
    "branch",
    ({ has, operands }) => has("D") || (has("M") && operands.length > 1) || (has("d delete") && has("f force")),
  ],
  ["reflog", first("expire delete drop")],
  ["worktree", ({ has, operands }) => operands[0] === "remove" && has("f force")],
  ["submodule", ({ has, operands }) => operands[0] === "deinit" && has("f force")],
  ["gc", ({ values }) => values("prune").some((when) => /now|all/.test(when))],
  ["update-ref", ({ has }) => has("d")],
  ["checkout-index", ({ has }) => has("f force")],
  ["read-tree", ({ has }) => has("reset") && has("u")],
  ["prune filter-branch filter-repo", ({ has }) => !has("dry-run")],
]);

const VALUED = table([
  ["clean", "e exclude"],
  ["checkout", "b B orphan"],
  ["switch", "c create"],
  ["restore", "s source"],
  ["stash commit", "m message"],
  ["config", "f file type"],
  ["rebase", "x exec"],
  ["clone", "b o c depth branch origin config filter"],
]);
const CONFIGURING = new Set(
  list("init config remote branch checkout switch submodule worktree fetch pull sparse-checkout"),
);

export function git(given: Call): void {
  const { found } = given;
  const global = readOptions(given.args, "C c git-dir work-tree namespace config-env", true);
  const [subcommand = "", ...args] = global.operands;
  const call = { ...given, shell: within(given, global.values("C")) };
  const options = readOptions(args, VALUED.get(subcommand));
  const { operands, has, values } = options;
  const judgeCode = (code: string): string => call.script(code, { shell: call.shell.fork() });
  if (args.length === 1 && has("h help")) return;
  if (!isKnown(subcommand)) found.ask("what it asks of git is not known beforehand");

  for (const [, key = "", value = ""] of global.values("c").map((pair) => /^([^=]*)=(.*)$/s.exec(pair) ?? [])) {
    const line = [value, ...args].join(" ");
    if (/^alias\./i.test(key)) judgeCode(value.startsWith("!") ? line.slice(1) : `git ${line}`);
    else if (/(pager|editor|command|fsmonitor|helper|external)$/i.test(key)) judgeCode(value.replace(/^!/, ""));
  }
  if (DISCARDING.get(subcommand)?.(options, call)) found.ask(DISCARDS, true);
  if (CONFIGURING.has(subcommand)) found.configuresGit = true;

  if (
    /^(push|send-pack|send-email)$/.test(subcommand) ||
    (/^(subtree|lfs)$/.test(subcommand) && operands[0] === "push")
  ) {
    const forced = has("f force force-with-lease d delete mirror") || operands.some((word) => /^[+:]/.test(word));
    found.ask(forced ? "it overwrites or deletes history on a remote" : "it pushes to a remote", forced);
  } else if (subcommand === "rm" && !has("cached n dry-run")) {
    found.ask("it deletes files");
    for (const path of pathsOf(call, operands)) found.delete(path, has("r"));
  } else if (subcommand === "config") configure(call, options);
  else if (subcommand === "rebase") for (const code of values("x exec")) judgeCode(code);
  else if (subcommand === "bisect" && operands[0] === "run") call.run(args.slice(1));
  else if (subcommand === "submodule" && operands[0] === "foreach") {
    judgeCode(readOptions(args.slice(args.indexOf("foreach") + 1), "", true).operands.join(" "));
  } else if (/^(clone|fetch|pull|ls-remote)$/.test(subcommand)) {
    const [remote = ""] = operands;
    if (subcommand !== "clone") found.sources.add("a git remote");
    if (subcommand === "clone") makeFolders(call, operands.slice(1, 2));
    if (remote.includes("://") && !remote.startsWith("file:")) found.fetch(remote);
    else if (/^[^/]+:/.test(remote) || remote.startsWith(UNKNOWN)) found.fetch(`ssh://${remote.replace(":", "/")}`);
  }
}

function checksOutFiles({ has, operands }: Options, call: Call): boolean {
  const { args } = call;
  if (has("f force p patch ours theirs B pathspec-from-file") || args.slice(0, -1).includes("--")) return true;
  if (has("b orphan t track")) return false;
  // A branch may have a slash or a version's dots, but hardly a file's ending.
  const looksLikeFile = (word: string): boolean => /^[.:]|\*|\/$|\.[a-z]{2,4}$/i.test(word);
  const isFile = (word: string): boolean => pathsOf(call, [word]).some((path) => isKnown(path) && exists(path));
  return operands.length > 1 || operands.some((word) => looksLikeFile(word) || isFile(word));
}

function configure(call: Call, { operands, has, values }: Options): void {
  const [key = "", value] = /^(set|unset)$/.test(operands[0] ?? "") ? operands.slice(1) : operands;
  const changes = value !== undefined || operands[0] === "unset" || has("unset unset-all e edit remove-section");
  if (!changes || key === "get" || has("get get-all get-regexp l list")) return;
  if (has("global system")) call.found.ask("it changes git's settings for every repository");
  else if (!HARMLESS_GIT_KEY.test(key)) call.found.ask(`the git setting ${key} can make git run a program later`);
  for (const path of pathsOf(call, values("f file"))) call.found.write(path);
}
