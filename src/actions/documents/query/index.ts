import * as z from "zod";
import { Failure } from "../../../host/failure.ts";
import { type Action, defineAction } from "../../action.ts";
import { readBytes } from "../../files/bytes.ts";
import { displayPath, existingPath } from "../../paths.ts";
import { createFileCache, type FileCache } from "../worker/cache.ts";
import type { Loaded } from "./load.ts";

const MOST_FILES = 100;

const File = z.strictObject({
  path: z.string().min(1),
  name: z.string().min(1).optional().describe("The table's name"),
  range: z.string().optional().describe('A sheet, or cells such as "Sheet1!A3:F90"'),
  header: z.int().min(0).optional().describe("The row of column names; 0 for none"),
  decimal: z.enum([".", ","]).optional(),
  dates: z.enum(["dmy", "mdy"]).optional(),
});

export type TableFile = z.infer<typeof File>;

const createDatabases = (): FileCache<Loaded> => createFileCache(({ image }) => image.length);

const queryTables = defineAction({
  name: "query_tables",
  keywords: "sql aggregate group pivot calculate compare csv",
  description:
    "Run a read-only SQL query (SQLite) over CSV and Excel XLSX spreadsheet files: sum, total, count, filter, join, " +
    "reconcile, analyse data. Without sql it describes the tables and columns. A table is named after its file or " +
    "sheet. Dates become YYYY-MM-DD. sum() is exact; round(x, 2) other arithmetic before comparing; 7/2 is 3.",
  input: z.strictObject({
    files: z
      .array(z.union([z.string().min(1), File]))
      .min(1)
      .max(MOST_FILES),
    sql: z.string().optional(),
    seconds: z.number().positive().max(600).default(30).describe("The query's time limit"),
  }),
  plan({ sql, seconds, ...input }, scope) {
    const files = input.files
      .map((file) => (typeof file === "string" ? { path: file } : file))
      .map((file) => ({ ...file, path: existingPath(file.path, scope) }));
    const paths = files.map(({ path }) => path);
    return {
      summary: `Query ${paths.map((path) => displayPath(path, scope)).join(", ")}`,
      preview: sql,
      effects: paths.map((path) => ({ kind: "read", path })),
      async run({ signal }) {
        const { host } = scope;
        const { runJob } = await import("../worker/run.ts");
        const loaded = await host.use(createDatabases).get(paths, files, async () => {
          const sources = await Promise.all(
            files.map(async (file) => ({ ...file, bytes: await readBytes(file.path) })),
          );
          return runJob(host, "loadTables", sources, signal);
        });
        if (!sql?.trim()) return { text: loaded.tables.map(({ description }) => description).join("\n\n") };
        const deadline = AbortSignal.timeout(Math.ceil(seconds * 1000));
        const stop = new Int32Array(new SharedArrayBuffer(4));
        try {
          return {
            text: await runJob(host, "runQuery", { ...loaded, sql, stop }, AbortSignal.any([signal, deadline])),
          };
        } catch (error) {
          Atomics.store(stop, 0, 1);
          if (!deadline.aborted) throw error;
          throw new Failure(
            `The query was stopped after ${seconds} s. Look for a join without a condition or a recursion without an end, or give more seconds.`,
          );
        }
      },
    };
  },
});

export const queryActions: Action[] = [queryTables];
