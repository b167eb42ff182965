// Copies and moves that leave the target either whole or absent.
import * as fs from "node:fs";
import { copyFile, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { draftPath } from "../../host/atomic.ts";
import { errorCode, Failure } from "../../host/failure.ts";
import { entryAt, hashFile, isRespelling, paced, SMALL_FILE, type Walk, walk } from "./tree.ts";
import { unfinished } from "./unfinished.ts";

interface Transfer {
  signal?: AbortSignal;
  /** A file at the target may be replaced. */
  replace?: boolean;
}

/** Shares the blocks where the disk can. */
export async function cloneFile(from: string, to: string, size: number): Promise<void> {
  if (size <= SMALL_FILE) fs.copyFileSync(from, to);
  else await copyFile(from, to, fs.constants.COPYFILE_FICLONE);
}

/** Fills a draft beside the target, and then gives it the target's name. */
export async function viaDraft(target: string, fill: (draft: string) => Promise<void>): Promise<void> {
  fs.mkdirSync(dirname(target), { recursive: true });
  const draft = draftPath(target);
  try {
    await fill(draft);
    fs.renameSync(draft, target);
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    throw errorCode(error) && "dest" in (error as Error) ? Object.assign(error as Error, { dest: target }) : error;
  }
}

/** Copies with modes, times and links. `verify` reads each copy back. */
export function copyEntry(
  from: string,
  to: string,
  { signal, replace, skip, verify }: Transfer & Walk & { verify?: boolean },
): Promise<void> {
  return viaDraft(to, async (draft) => {
    const folders: [string, fs.Stats][] = [];
    for await (const [path, stats] of paced(walk(from, { skip }), signal)) {
      const copy = join(draft, path.slice(from.length));
      if (stats.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(path), copy);
      else if (stats.isDirectory()) {
        fs.mkdirSync(copy, 0o700);
        folders.push([copy, stats]);
      } else if (stats.isFile()) {
        await cloneFile(path, copy, stats.size);
        if (verify) await confirmCopy(path, copy, stats, signal);
        fs.utimesSync(copy, stats.atimeMs / 1000, stats.mtimeMs / 1000);
      } else throw new Failure(`${path} is a device, pipe or socket, which cannot be copied.`);
    }
    // Last, since a read-only folder could not have been filled.
    for (const [copy, { mode }] of folders.reverse()) fs.chmodSync(copy, mode & 0o7777);
    if (!replace) refuseTaken(to);
  });
}

/** Renames. To another disk, it copies, and removes the original only once the copy has read back the same. */
export async function moveEntry(from: string, to: string, transfer: Transfer = {}): Promise<void> {
  if (!transfer.replace && !isRespelling(from, to)) refuseTaken(to);
  fs.mkdirSync(dirname(to), { recursive: true });
  try {
    return fs.renameSync(from, to);
  } catch (error) {
    if (errorCode(error) !== "EXDEV") throw error;
  }
  fs.accessSync(dirname(from), fs.constants.W_OK);
  const began = fingerprint(from);
  await copyEntry(from, to, { ...transfer, verify: true });
  if (fingerprint(from) !== began)
    throw new Failure(`${from} changed while it was copied to ${to}, so it was not removed.`);
  // Under a draft's name, a half-removed original is never taken for a whole one.
  const spent = draftPath(from);
  fs.renameSync(from, spent);
  await rm(spent, { recursive: true });
}

function fingerprint(root: string): string {
  const marks = Array.from(walk(root), ([path, stats]) => {
    const why = unfinished(path, stats);
    if (why) throw new Failure(`${path} is ${why}, so it cannot go to another disk.`);
    return `${path} ${stats.size} ${stats.mtimeMs}`;
  });
  return marks.join("\n");
}

async function confirmCopy(path: string, copy: string, { size, mode }: fs.Stats, signal?: AbortSignal): Promise<void> {
  // The original is about to go, so the copy must outlast a power cut. Windows flushes only what is open to write.
  const file = fs.openSync(copy, mode & 0o200 ? "r+" : "r");
  try {
    if (mode & 0o200 || process.platform !== "win32") fs.fsyncSync(file);
  } finally {
    fs.closeSync(file);
  }
  if ((await hashFile(path, size, signal)) !== (await hashFile(copy, size, signal)))
    throw new Failure(`The copy of ${path} did not read back the same, so the original was left where it is.`);
}

function refuseTaken(path: string): void {
  if (entryAt(path)) throw new Failure(`${path} already exists, so it was not replaced.`);
}
