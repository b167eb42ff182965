import { lstatSync, mkdirSync, renameSync, statSync } from "node:fs";
import { cp, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { errorCode, Failure } from "../../host/failure.ts";
import { defineAction } from "../action.ts";
import type { Effect } from "../effect.ts";
import { displayPath, existingPath, exists, isWithin, resolvePath } from "../paths.ts";
import type { Scope } from "../scope.ts";

const Transfer = z.strictObject({ from: z.string().min(1), to: z.string().min(1), overwrite: z.boolean().optional() });
const EXACT_COPY = { recursive: true, preserveTimestamps: true, verbatimSymlinks: true };

export const moveFile = defineAction({
  name: "move_file",
  description: "Move or rename a file or folder.",
  input: Transfer,
  plan(input, scope) {
    const { from, to, replaced } = planTransfer(input, scope);
    return {
      summary: `Move ${displayPath(from, scope)} to ${displayPath(to, scope)}`,
      effects: [...replaced, { kind: "move", from, to }],
      async run() {
        mkdirSync(dirname(to), { recursive: true });
        try {
          renameSync(from, to);
        } catch (error) {
          if (errorCode(error) !== "EXDEV") throw error;
          await cp(from, to, EXACT_COPY);
          await rm(from, { recursive: true });
        }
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
    return {
      summary: `Copy ${displayPath(from, scope)} to ${displayPath(to, scope)}`,
      effects: [...replaced, { kind: "read", path: from }, { kind: "write", path: to }],
      async run() {
        await cp(from, to, EXACT_COPY);
        return { text: `Copied ${from} to ${to}.` };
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
  plan(input, scope) {
    const path = existingPath(input.path, scope);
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

/** Replacing a file is a deletion, so it takes the flag and the person's approval. */
function planTransfer(input: z.infer<typeof Transfer>, scope: Scope): { from: string; to: string; replaced: Effect[] } {
  const from = existingPath(input.from, scope);
  const named = resolvePath(input.to, scope);
  const intoFolder = /[\\/]$/.test(input.to) || statSync(named, { throwIfNoEntry: false })?.isDirectory();
  const to = intoFolder ? join(named, basename(from)) : named;
  if (isWithin(to, from)) throw new Failure(`${from} cannot go into or onto itself.`);
  if (!exists(to)) return { from, to, replaced: [] };
  if (!input.overwrite) throw new Failure(`${to} already exists. Choose another name, or set overwrite.`);
  return { from, to, replaced: [{ kind: "delete", path: to }] };
}
