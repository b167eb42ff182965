// Files whose bytes are not all here. A copy of one is worthless, and moving one breaks whatever is filling it.
import type { Stats } from "node:fs";
import { exists } from "../paths.ts";
import { paced, walk } from "./tree.ts";

const STUB = /(^|[\\/])\.[^\\/]+\.icloud$|\.(nextcloud|owncloud|cloudf?)$/i;
const PARTIAL = /\.(crdownload|part|partial|download|opdownload|aria2|!qb|!ut)$/i;
/** Some disks keep a file this small in its directory entry, so that it takes no blocks. */
const INLINE_BYTES = process.platform === "darwin" ? 0 : 4096;

export const PLACEHOLDER = "a cloud placeholder whose content is not on this machine";
const DOWNLOAD = "a download that has not finished";

/**
 * Why a file is to be left alone, if it is. On Linux a file without blocks is more often sparse than offloaded,
 * so it counts only when `strict`: where bytes get copied, or where nobody picked the file by hand.
 */
export function unfinished(path: string, stats: Stats, strict = true): string | undefined {
  if (stats.isDirectory()) return /\.\w+\.download$/i.test(path) ? DOWNLOAD : undefined;
  if (!stats.isFile()) return undefined;
  const hollow = stats.blocks === 0 && stats.size > INLINE_BYTES && (strict || process.platform !== "linux");
  if (hollow || STUB.test(path)) return PLACEHOLDER;
  // Firefox holds the final name with an empty file while it fills the .part.
  return PARTIAL.test(path) || (stats.size === 0 && exists(`${path}.part`)) ? DOWNLOAD : undefined;
}

/** Names the first such file at or beneath a path, with what it is. */
export async function findUnfinished(
  root: string,
  { strict, only }: { strict: boolean; only?: string },
): Promise<string | undefined> {
  for await (const [path, stats] of paced(walk(root, { lenient: true }))) {
    const why = unfinished(path, stats, strict);
    if (why && why === (only ?? why)) return `${path} is ${why}`;
  }
  return undefined;
}
