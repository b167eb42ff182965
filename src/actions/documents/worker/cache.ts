import { statSync } from "node:fs";

const MOST_ENTRIES = 8;
const MOST_SIZE = 300 * 2 ** 20;
/** A file system's clock is coarse, so a file changed this lately could change again and look the same. */
const SETTLING_MS = 50;

export interface FileCache<T> {
  /** What `make` last gave for these options, while the files have not changed. */
  get(paths: string[], options: object, make: () => Promise<T>): Promise<T>;
}

export function createFileCache<T>(sizeOf: (value: T) => number): FileCache<T> {
  const entries = new Map<string, T>();
  return {
    async get(paths, options, make) {
      const files = paths.map((path) => statSync(path));
      const key = JSON.stringify([
        paths,
        files.map(({ ino, size, mtimeMs, ctimeMs }) => [ino, size, mtimeMs, ctimeMs]),
        options,
      ]);
      const settled = files.every(({ ctimeMs }) => Math.abs(Date.now() - ctimeMs) > SETTLING_MS);
      const value = entries.get(key) ?? (await make());
      entries.delete(key);
      if (settled) entries.set(key, value);
      const total = (): number => [...entries.values()].reduce((sum, each) => sum + sizeOf(each), 0);
      for (const oldest of entries.keys())
        if (entries.size > MOST_ENTRIES || total() > MOST_SIZE) entries.delete(oldest);
      return value;
    },
  };
}
