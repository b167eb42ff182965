// SQLite as WebAssembly. The built-in one cannot be interrupted; this one can, and has no files.
import init, { type Sqlite3Static } from "@sqlite.org/sqlite-wasm";
import { readAsset } from "../worker/assets.ts";

type Start = (options: object) => Promise<Sqlite3Static>;

const wasm = new WebAssembly.Module(readAsset("sqlite.wasm"));

export const sqlite = await (init as Start)({
  instantiateWasm: (
    imports: WebAssembly.Imports,
    done: (instance: WebAssembly.Instance, wasm: WebAssembly.Module) => void,
  ) => done(new WebAssembly.Instance(wasm, imports), wasm),
});

// It would print the error of each failed query, which is reported anyway.
Object.assign(sqlite.config, { warn() {} });

type Name =
  | `bind_${"null" | "double" | "text"}`
  | `value_${"numeric_type" | "double" | "text"}`
  | `result_${"null" | "double" | "int64"}`
  | "step"
  | "reset"
  | "aggregate_context"
  | "create_window_function";

/** The C functions without the library's wrappers, for what is called once for every value. */
export const bare = sqlite.wasm.exports as unknown as Record<
  `sqlite3_${Name}`,
  (...values: (number | bigint)[]) => number
>;

export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}
