import { basename } from "node:path";
import * as z from "zod";
import { type Action, defineAction } from "../action.ts";
import { readableUnder } from "../gate/files.ts";
import { displayPath, existingPath, realPath } from "../paths.ts";
import { formatSize } from "./bytes.ts";
import { hashFile, paced, walk } from "./tree.ts";
import { unfinished } from "./unfinished.ts";

interface File {
  path: string;
  size: number;
  time: number;
}

const findDuplicates = defineAction({
  name: "find_duplicates",
  description:
    "Find duplicate files (identical content, by hash) under a folder, to dedupe, tidy or clean it up with batch_files. " +
    "Each group starts with the likely original. Skips hidden and empty files, and node_modules.",
  input: z.strictObject({ path: z.string().default(".") }),
  plan(input, scope) {
    const path = existingPath(input.path, scope);
    return {
      summary: `Find duplicates in ${displayPath(path, scope)}`,
      effects: [{ kind: "read", path }],
      async run({ signal }) {
        const root = realPath(path);
        const readable = readableUnder(root, scope);
        const files: File[] = [];
        const entries = walk(root, {
          lenient: true,
          skip: (path, stats) =>
            (path !== root && /^\.|^node_modules$/.test(basename(path))) ||
            !readable(path) ||
            unfinished(path, stats) !== undefined,
        });
        for await (const [path, stats] of paced(entries, signal))
          if (stats.isFile() && stats.size > 0) files.push({ path, size: stats.size, time: stats.mtimeMs });

        const groups = await identical(files, signal);
        const copies = groups.flatMap((group) => group.slice(1));
        const spare = formatSize(copies.reduce((sum, { size }) => sum + size, 0));
        const lists = groups.map((group) => group.map(({ path }) => displayPath(path, scope)).join("\n"));
        const head = `${copies.length} of ${files.length} files are copies of another, and take ${spare}.`;
        return { text: [head, ...lists].join("\n\n") };
      },
    };
  },
});

/** Only files that share a size are read. */
async function identical(files: File[], signal: AbortSignal): Promise<File[][]> {
  const alike = [...Map.groupBy(files, ({ size }) => size).values()].filter((group) => group.length > 1).flat();
  const hashes = new Map<File, string>();
  for await (const file of paced(alike, signal))
    hashes.set(file, await hashFile(file.path, file.size, signal).catch(() => `unreadable ${file.path}`));
  return [...Map.groupBy(alike, (file) => hashes.get(file)).values()]
    .filter((group) => group.length > 1)
    .map((group) => group.sort((a, b) => basename(a.path).length - basename(b.path).length || a.time - b.time));
}

export const moreFileActions: Action[] = [findDuplicates];
