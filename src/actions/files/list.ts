import { type Dirent, readdirSync, readlinkSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { Failure } from "../../host/failure.ts";
import { defineAction } from "../action.ts";
import { displayPath, existingPath } from "../paths.ts";
import { formatSize } from "./bytes.ts";

export const listFiles = defineAction({
  name: "list_files",
  description: "List a folder, with sizes and dates.",
  input: z.strictObject({ path: z.string().default(".") }),
  plan(input, scope) {
    const path = existingPath(input.path, scope);
    return {
      summary: `List ${displayPath(path, scope)}`,
      effects: [{ kind: "read", path }],
      run() {
        if (!statSync(path).isDirectory()) throw new Failure(`${path} is a file. Use read_file.`);
        const lines = readdirSync(path, { withFileTypes: true })
          .filter(({ name }) => !(scope.folders && name.startsWith(".")))
          .sort((a, b) => Number(b.isDirectory()) - Number(a.isDirectory()) || (a.name < b.name ? -1 : 1))
          .map((entry) => describe(entry, join(path, entry.name)));
        return { text: lines.join("\n") || `${path} is empty.` };
      },
    };
  },
});

function describe(entry: Dirent, path: string): string {
  if (entry.isDirectory()) return `${entry.name}/`;
  try {
    if (entry.isSymbolicLink()) return `${entry.name} -> ${readlinkSync(path)}`;
    const { size, mtime } = statSync(path);
    const day = new Date(mtime.getTime() - mtime.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
    return `${entry.name}\t${formatSize(size)}\t${day}`;
  } catch {
    return entry.name;
  }
}
