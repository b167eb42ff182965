import { lstatSync, mkdirSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join } from "node:path";
import * as z from "zod";
import { Failure } from "../../host/failure.ts";
import { defineAction } from "../action.ts";
import type { Effect } from "../effect.ts";
import type { Check } from "../evidence.ts";
import { isProtectedRoot, readableUnder } from "../gate/files.ts";
import { displayPath, entryPath, existingPath, exists, isWithin, realPath, resolvePath } from "../paths.ts";
import type { Scope } from "../scope.ts";
import { copyEntry, moveEntry } from "./transfer.ts";
import { hashFile, isRespelling } from "./tree.ts";
import { findUnfinished, PLACEHOLDER, unfinished } from "./unfinished.ts";

const Transfer = z.strictObject({ from: z.string().min(1), to: z.string().min(1), overwrite: z.boolean().optional() });
const MOST_NAMED = 20;
const FILE_NAME = /[^\\/]\.(txt|md|html|css|json|csv|pdf|docx|xlsx|pptx|zip)$/i;

export const moveFile = defineAction({
  name: "move_file",
  description: "Move or rename a file or folder.",
  input: Transfer,
  async plan(input, scope) {
    const { from, to, replaced } = planTransfer(input, scope);
    // The gate refuses a protected folder, and looking through one would take minutes.
    const found = !isProtectedRoot(from, scope) && (await findUnfinished(from, { strict: false }));
    if (found) throw new Failure(`${found}, so it was left alone.`);
    return {
      summary: `Move ${displayPath(from, scope)} to ${displayPath(to, scope)}`,
      effects: [...replaced, { kind: "move", from, to }],
      async run({ signal }) {
        await moveEntry(from, to, { signal, replace: replaced.length > 0 });
        return { text: `Moved ${from} to ${to}.` };
      },
    };
  },
});

export const copyFile = defineAction({
  name: "copy_file",
  description: "Copy a file or folder.",
  input: Transfer,
  plan(input, scope) {
    const { from, to, replaced } = planTransfer(input, scope);
    const source = realPath(from);
    if (isWithin(entryPath(to), source)) throw new Failure(`${from} cannot be copied into or onto itself.`);
    const stats = statSync(source);
    const why = unfinished(source, stats);
    if (why) throw new Failure(`${from} is ${why}, so it was left alone.`);
    return {
      summary: `Copy ${displayPath(from, scope)} to ${displayPath(to, scope)}`,
      effects: [...replaced, { kind: "read", path: source }, { kind: "write", path: to }],
      async run({ signal }) {
        const readable = readableUnder(source, scope);
        const left: string[] = [];
        await copyEntry(source, to, {
          signal,
          replace: replaced.length > 0,
          skip(path, stats) {
            const why = readable(path) ? unfinished(path, stats) : "Mori's own data or a credential";
            if (why) left.push(`Left out ${path}: it is ${why}.`);
            return why !== undefined;
          },
        });
        const more = left.length > MOST_NAMED ? [`Left out ${left.length - MOST_NAMED} more.`] : [];
        return {
          text: [`Copied ${from} to ${to}.`, ...left.slice(0, MOST_NAMED), ...more].join("\n"),
          checks: stats.isFile() ? [copyCheck(to, stats.size, await hashFile(source, stats.size, signal))] : [],
        };
      },
    };
  },
});

export const createFolder = defineAction({
  name: "create_folder",
  description: "Create a folder.",
  input: z.strictObject({ path: z.string().min(1) }),
  plan(input, scope) {
    const path = resolvePath(input.path, scope);
    if (scope.caller === "model" && FILE_NAME.test(input.path))
      throw new Failure(`${basename(path)} is a file's name. Make it with write_file, or end a folder's name with /.`);
    return {
      summary: `Create the folder ${displayPath(path, scope)}`,
      effects: [{ kind: "mkdir", path }],
      run: () => ({ text: mkdirSync(path, { recursive: true }) ? `Created ${path}.` : `${path} already exists.` }),
    };
  },
});

export const deleteFile = defineAction({
  name: "delete_file",
  description: "Delete a file, or a folder with its contents.",
  input: z.strictObject({ path: z.string().min(1) }),
  async plan(input, scope) {
    const path = existingPath(input.path, scope);
    // Deleting a placeholder deletes the file in the cloud, of which undo can have no copy.
    const found = !isProtectedRoot(path, scope) && (await findUnfinished(path, { strict: false, only: PLACEHOLDER }));
    if (found) throw new Failure(`${found}, so nothing was deleted. Download it first.`);
    return {
      summary: `Delete ${displayPath(path, scope)}${lstatSync(path).isDirectory() ? " and everything in it" : ""}`,
      preview: path,
      effects: [{ kind: "delete", path }],
      async run() {
        await rm(path, { recursive: true });
        return { text: `Deleted ${path}.` };
      },
    };
  },
});

/** Where `from` ends up: inside the target if that is a folder or is written as one, and else at the target. */
export function destination(from: string, target: string, scope: Scope): string {
  const named = resolvePath(target, scope);
  if (isRespelling(from, named)) return named;
  const intoFolder = /[\\/]$/.test(target) || (exists(realPath(named)) && statSync(named).isDirectory());
  return intoFolder ? join(named, basename(from)) : named;
}

/** Replacing a file is a deletion, so it takes the flag and the person's approval. */
function planTransfer(input: z.infer<typeof Transfer>, scope: Scope): { from: string; to: string; replaced: Effect[] } {
  const from = existingPath(input.from, scope);
  const to = destination(from, input.to, scope);
  if (isRespelling(from, to)) return { from, to, replaced: [] };
  if (isWithin(entryPath(to), entryPath(from)) || entryPath(to) === realPath(from))
    throw new Failure(`${from} cannot go into or onto itself.`);
  if (!exists(to)) return { from, to, replaced: [] };
  if (lstatSync(from).isDirectory() || lstatSync(to).isDirectory())
    throw new Failure(`${to} already exists, and folders are never merged or replaced. Choose another name.`);
  if (!input.overwrite) throw new Failure(`${to} already exists. Choose another name, or set overwrite.`);
  const why = unfinished(to, lstatSync(to), false);
  if (why) throw new Failure(`${to} is ${why}, so it was left alone.`);
  return { from, to, replaced: [{ kind: "delete", path: to }] };
}

function copyCheck(path: string, size: number, expected: string): Check {
  return {
    subject: path,
    claim: "content matches",
    confirm: async () => statSync(path).size === size && (await hashFile(path, size)) === expected,
  };
}
