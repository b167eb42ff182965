import { readFileSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { Failure } from "../../host/failure.ts";

const MOST_BYTES = 256 * 2 ** 20;
/** Below this, handing the read to another thread costs more than the read. */
const SMALL = 2 ** 20;

export function formatSize(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log2(bytes || 1) / 10));
  return power === 0 ? `${bytes} B` : `${(bytes / 1024 ** power).toFixed(1)} ${"KMGT"[power - 1]}B`;
}

/** A whole regular file, within the size limit. */
export async function readBytes(path: string): Promise<Buffer> {
  const file = statSync(path);
  if (file.isDirectory()) throw new Failure(`${path} is a folder. Use list_files.`);
  if (!file.isFile()) throw new Failure(`${path} is a device, pipe or socket, not a file.`);
  if (file.size > MOST_BYTES) {
    throw new Failure(
      `${path} is ${formatSize(file.size)}, over the limit of ${formatSize(MOST_BYTES)}. Use search_files on it, or head and tail with run_command.`,
    );
  }
  return file.size < SMALL ? readFileSync(path) : readFile(path);
}
