import { hash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";

export const YES = { approved: true };

/** Everything under a folder, with modes, link targets and hashes. */
export function treeOf(root, folder = "", tree = {}) {
  for (const name of readdirSync(join(root, folder)).sort()) {
    const [path, full] = [join(folder, name), join(root, folder, name)];
    const stats = lstatSync(full);
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) tree[path] = `link ${readlinkSync(full)}`;
    else if (stats.isFile()) tree[path] = `file ${mode} ${hash("sha1", readFileSync(full))}`;
    else tree[path] = `folder ${mode}`;
    if (stats.isDirectory()) treeOf(root, path, tree);
  }
  return tree;
}

/** Registers an action with a given plan, as a later feature would. */
export function addAction(user, name, plan) {
  const action = {
    name,
    description: name,
    input: z.looseObject({}),
    plan: (input) => ({ summary: name, ...plan(input) }),
  };
  user.engine().actions.add({ advertised: () => [action], all: async () => [action] });
}
