import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { realPath } from "../../paths.ts";
import { entries } from "../parse/globs.ts";

/** Each one costs a few mounts, on every command. */
const MOST_NEARBY = 12;
const MOST_ENTRIES = 300;

/** A project's folder, which is or may become a git repository. */
export interface Repository {
  root: string;
  /** What git must be able to write. */
  folders: string[];
  configs: string[];
  runsLater: string[];
}

/** The project around the working folder, those that the command enters, and those right inside the working folder. */
export function findRepositories(cwd: string, visited: string[], isWritable: (path: string) => boolean): Repository[] {
  const isRoot = (folder: string): boolean => existsSync(join(folder, ".git"));
  const rootOf = (folder: string): string | undefined =>
    isRoot(folder) ? folder : dirname(folder) === folder ? undefined : rootOf(dirname(folder));
  const inside = entries(cwd)
    .slice(0, MOST_ENTRIES)
    .map((name) => join(cwd, name));
  const entered = visited.slice(0, MOST_NEARBY).map((folder) => rootOf(folder) ?? folder);
  const nearby = inside
    .filter(isRoot)
    .slice(0, MOST_NEARBY)
    .map((folder) => realPath(folder));
  const roots = new Set([rootOf(cwd) ?? cwd, cwd, ...[...entered, ...nearby].filter(isWritable)]);
  return [...roots].map(describe);
}

function describe(root: string): Repository {
  const dotGit = join(root, ".git");
  const runsLater = [".husky", ".envrc"].map((name) => join(root, name));
  const stats = statSync(dotGit, { throwIfNoEntry: false });
  if (!stats) return { root, folders: [], configs: [], runsLater };

  const folders = stats.isDirectory() ? (realPath(dotGit) === dotGit ? [dotGit] : []) : linkedFolders(root);
  const modules = folders.flatMap((folder) =>
    entries(join(folder, "modules")).map((name) => join(folder, "modules", name)),
  );
  const stores = [...folders, ...modules.slice(0, MOST_NEARBY)];
  return {
    root,
    folders,
    configs: stores.map((store) => join(store, "config")),
    runsLater: [
      ...runsLater,
      ...(stats.isFile() ? [dotGit] : []),
      ...stores.flatMap((store) => ["hooks", "commondir", "config.worktree"].map((name) => join(store, name))),
    ],
  };
}

/** The store of a worktree or a submodule. A command can write a `.git` file, so the store must point back to it. */
function linkedFolders(root: string): string[] {
  const read = (path: string): string =>
    existsSync(path) && statSync(path).isFile() ? readFileSync(path, "utf8").trim() : "";
  const store = realPath(resolve(root, read(join(root, ".git")).replace(/^gitdir: /, "")));
  const leadsTo = (link: string | undefined, path: string): boolean =>
    !!link && realPath(resolve(store, link)) === path;
  if (leadsTo(read(join(store, "gitdir")), join(root, ".git")) && /\/worktrees$/.test(dirname(store))) {
    return /\.git$/.test(dirname(dirname(store))) ? [dirname(dirname(store)), store] : [];
  }
  const worktree = /^\s*worktree = (.*)$/m.exec(read(join(store, "config")))?.[1];
  return store.includes("/.git/modules/") && leadsTo(worktree, root) ? [store] : [];
}
