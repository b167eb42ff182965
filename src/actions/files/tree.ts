import { createReadStream, lstatSync, readdirSync, readFileSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { sha256, startSha256 } from "../../host/digest.ts";
import { errorCode, Failure } from "../../host/failure.ts";

/** Below this, handing a file to another thread costs more than the work. */
export const SMALL_FILE = 2 ** 20;
const BREATH_MS = 20;

/** The entry itself, with no link followed; `undefined` when there is none. */
export function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

export interface Walk {
  /** Leaves out an entry with its contents. */
  skip?(path: string, stats: Stats): boolean;
  /** Passes over what cannot be read. */
  lenient?: boolean;
}

/** An entry and all beneath it, each folder before what it holds. Links are not followed. */
export function* walk(root: string, { skip, lenient }: Walk = {}): Generator<[string, Stats]> {
  const due = [root];
  for (let path = due.pop(); path !== undefined; path = due.pop()) {
    try {
      const stats = entryAt(path);
      if (!stats && path !== root && path.includes("\uFFFD"))
        throw new Failure(`The name of ${path} is not valid Unicode.`);
      if (!stats || skip?.(path, stats)) continue;
      yield [path, stats];
      if (stats.isDirectory()) for (const name of readdirSync(path).sort().reverse()) due.push(join(path, name));
    } catch (error) {
      if (!lenient) throw error;
    }
  }
}

/** Goes through many files without holding up the other conversations, or Stop. */
export async function* paced<T>(items: Iterable<T>, signal?: AbortSignal): AsyncGenerator<T> {
  let breathed = performance.now();
  for (const item of items) {
    if (performance.now() - breathed > BREATH_MS) {
      await setImmediate();
      breathed = performance.now();
    }
    signal?.throwIfAborted();
    yield item;
  }
}

export async function hashFile(path: string, size: number, signal?: AbortSignal): Promise<string> {
  if (size <= SMALL_FILE) return sha256(readFileSync(path));
  const digest = startSha256();
  for await (const chunk of createReadStream(path, { highWaterMark: SMALL_FILE, signal })) digest.update(chunk);
  return digest.digest("hex");
}

/** Whether two spellings name one entry, as they do on a disk that ignores case. */
export function isRespelling(from: string, to: string): boolean {
  const plain = (path: string): string => path.normalize().toLowerCase();
  return from !== to && plain(from) === plain(to) && entryAt(from)?.ino === (entryAt(to)?.ino ?? -1);
}

/** The folders around a path, from the nearest outwards. */
export function parentsOf(path: string): string[] {
  return dirname(path) === path ? [] : [dirname(path), ...parentsOf(dirname(path))];
}
