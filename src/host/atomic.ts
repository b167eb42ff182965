import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";

/** Names the file that a write in progress fills. One that a crash left behind is safe to remove. */
export const UNFINISHED_WRITE = /^\.mori-[0-9a-f-]{36}\.tmp$/;

/**
 * Replaces a file in one step, so that a crash or a full disk leaves either the old bytes or the new.
 * A link is written through, and an existing file keeps its mode and owner.
 */
export function writeAtomically(path: string, data: string | Uint8Array, mode?: number): void {
  const existing = fs.statSync(path, { throwIfNoEntry: false });
  const target = existing ? fs.realpathSync(path) : path;
  // A rename would get past a read-only file's protection.
  if (existing) fs.accessSync(target, fs.constants.W_OK);
  else fs.mkdirSync(dirname(target), { recursive: true });

  const draft = join(dirname(target), `.mori-${randomUUID()}.tmp`);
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
