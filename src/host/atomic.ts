import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { identify } from "./identity.ts";

/** Names what a write in progress fills, with the id of the process that fills it. */
export const UNFINISHED_WRITE = /^\.mori-(\d+)-[0-9a-f-]{36}\.tmp$/;

/** A free name beside the target, to fill and then rename. */
export function draftPath(target: string): string {
  return join(dirname(target), `.mori-${process.pid}-${crypto.randomUUID()}.tmp`);
}

/** Removes the drafts that processes which have died left in a folder. */
export function sweepDrafts(folder: string): void {
  try {
    for (const name of fs.readdirSync(folder)) {
      const pid = UNFINISHED_WRITE.exec(name)?.[1];
      if (pid && !identify(Number(pid))) fs.rmSync(join(folder, name), { recursive: true, force: true });
    }
  } catch {
    // The folder is gone or closed, and a stray draft harms nothing.
  }
}

/**
 * Replaces a file in one step, so that a crash or a full disk leaves either the old bytes or the new.
 * A link is written through, and an existing file keeps its mode and owner.
 */
export function writeAtomically(path: string, data: string | Uint8Array, mode?: number): void {
  const existing = fs.statSync(path, { throwIfNoEntry: false });
  const target = existing ? fs.realpathSync(path) : pastLinks(path);
  // A rename would get past a read-only file's protection.
  if (existing) fs.accessSync(target, fs.constants.W_OK);
  else fs.mkdirSync(dirname(target), { recursive: true });

  const draft = draftPath(target);
  const kept = mode ?? (existing && existing.mode & 0o7777);
  try {
    const file = fs.openSync(draft, "wx", kept);
    try {
      fs.writeFileSync(file, data);
      if (existing && process.getuid?.() === 0) fs.fchownSync(file, existing.uid, existing.gid);
      if (kept !== undefined) fs.fchmodSync(file, kept);
      fs.fsyncSync(file);
    } finally {
      fs.closeSync(file);
    }
    fs.renameSync(draft, target);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw Object.assign(error as Error, { path, dest: undefined });
  }
}

/** Where a dangling link points, which is the place that the gate judged. */
function pastLinks(path: string): string {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return pastLinks(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)));
}
