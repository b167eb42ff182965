import { parse } from "node:path";
import type { Database } from "@sqlite.org/sqlite-wasm";
import { Failure } from "../../../host/failure.ts";
import { markdownTable } from "../read/markup.ts";
import { type Column, typeColumns } from "./columns.ts";
import { type Grid, isFilled, readGrids, type TableSource } from "./grids.ts";
import { findShape, unique } from "./shape.ts";
import { bare, quoted, sqlite } from "./sqlite.ts";

const EXAMPLES = 3;
const SQLITE_TRANSIENT = -1;

export interface Table {
  name: string;
  /** Another name for it: a sheet's own, or the file's where it has only one. */
  aliases: string[];
  description: string;
  /** Why it could not be loaded. That matters only to a query that needs it. */
  problem?: string;
  notes: string[];
  columns: Omit<Column, "values">[];
}

export interface Loaded {
  /** The database's bytes, which outlive the thread that made them. */
  image: Uint8Array;
  tables: Table[];
}

export async function loadTables(sources: TableSource[]): Promise<Loaded> {
  const found: { source: TableSource; grid: Grid; names: string[] }[] = [];
  for (const source of sources) {
    const grids = (await readGrids(source)).filter(({ rows }) => rows.length > 0);
    if (grids.length === 0) throw new Failure(`${source.path} has no rows.`);
    const file = source.name ?? identifier(parse(source.path).name);
    const main = mainGrid(grids);
    for (const grid of grids) {
      const sheet =
        grid.sheet === undefined ? [] : [identifier(grid.sheet), identifier(`${file}_${grid.sheet}`), grid.sheet];
      const alone = sources.length === 1 && !source.name;
      found.push({
        source,
        grid,
        names: grid === main ? [file, ...sheet] : alone ? sheet : [...sheet.slice(1), ...sheet],
      });
    }
  }

  const db = new sqlite.oo1.DB();
  try {
    db.exec("PRAGMA journal_mode = OFF; BEGIN");
    const taken = new Set<string>();
    const names = found.map(({ names }) => unique(names[0] ?? "", taken));
    const claims = Map.groupBy(
      found.flatMap(({ names }) => [...new Set(names.map((name) => name.toLowerCase()))]),
      (name) => name,
    );
    const tables = found.map(({ source, grid, names: others }, at) => {
      const aliases = others.filter(
        (name) =>
          claims.get(name.toLowerCase())?.length === 1 &&
          !taken.has(name.toLowerCase()) &&
          taken.add(name.toLowerCase()),
      );
      return loadTable(db, names[at] ?? "", aliases, grid, source);
    });
    db.exec("COMMIT");
    if (tables.every(({ problem }) => problem)) throw new Failure(tables.map(({ problem }) => problem).join(" "));
    return { image: sqlite.capi.sqlite3_js_db_export(db), tables };
  } finally {
    db.close();
  }
}

/** The one sheet that the file's name can mean: the others are hidden, or hold only lines of notes. */
function mainGrid(grids: Grid[]): Grid | undefined {
  const filled = grids.filter(({ rows }) => rows.length > 1);
  const tables = filled.filter(({ rows }) => rows.some(({ cells }) => cells.filter(isFilled).length > 1));
  return [grids, filled, tables, tables.filter(({ hidden }) => !hidden)].find(({ length }) => length === 1)?.[0];
}

function loadTable(db: Database, name: string, aliases: string[], grid: Grid, source: TableSource): Table {
  const origin = `${grid.sheet === undefined ? "" : `${grid.hidden ? "hidden " : ""}sheet ${grid.sheet} of `}${source.path}`;
  try {
    const shape = findShape(grid, source.header);
    const columns = typeColumns(shape, grid, source);
    // A column declared as DATE would take '2024' in a comparison for a number.
    db.exec(
      `CREATE TABLE ${quoted(name)} (${columns.map((each) => `${quoted(each.name)} ${each.type.replace("DATE", "TEXT")}`)})`,
    );
    for (const alias of aliases) db.exec(`CREATE VIEW ${quoted(alias)} AS SELECT * FROM ${quoted(name)}`);
    insert(db, name, columns, shape.rows.length);
    const heading = `Table ${spelt(name)}: ${shape.rows.length} rows, from ${origin}`;
    const description = [
      heading,
      ...shape.notes,
      markdownTable([["Column", "Type", "Examples"], ...columns.map(describe)]),
    ].join("\n");
    return { name, aliases, description, notes: shape.notes, columns: columns.map(({ values: _, ...rest }) => rest) };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const problem = `Cannot load ${origin}: ${error.message}`;
    return { name, aliases, description: problem, problem, notes: [], columns: [] };
  }
}

function insert(db: Database, name: string, columns: Column[], count: number): void {
  const { wasm } = sqlite;
  const statement = db.prepare(`INSERT INTO ${quoted(name)} VALUES (${columns.map(() => "?")})`);
  const pointer = Number(statement.pointer);
  const longest = columns.reduce(
    (most, { values }) =>
      values.reduce<number>((max, value) => (typeof value === "string" ? Math.max(max, value.length) : max), most),
    1,
  );
  const room = Number(wasm.alloc(longest * 3));
  const encoder = new TextEncoder();
  let view: Uint8Array = new Uint8Array();
  try {
    for (let row = 0; row < count; row++) {
      for (let at = 0; at < columns.length; at++) {
        const value = columns[at]?.values[row];
        if (typeof value === "number") bare.sqlite3_bind_double(pointer, at + 1, value);
        else if (typeof value !== "string") bare.sqlite3_bind_null(pointer, at + 1);
        else {
          // A view is emptied when the memory grows.
          if (view.length === 0) view = wasm.heap8u().subarray(room, room + longest * 3);
          bare.sqlite3_bind_text(pointer, at + 1, room, encoder.encodeInto(value, view).written, SQLITE_TRANSIENT);
        }
      }
      bare.sqlite3_step(pointer);
      const fault = bare.sqlite3_reset(pointer);
      if (fault) db.checkRc(fault);
    }
  } finally {
    wasm.dealloc(room);
    statement.finalize();
  }
}

function describe({ name, type, values, doubt, note }: Column): string[] {
  const examples = [...new Set(values.slice(0, 500))].filter((value) => value !== null).slice(0, EXAMPLES);
  const shown = examples.map((value) => (typeof value === "string" ? `'${value.slice(0, 40)}'` : value)).join(", ");
  return [spelt(name), type.split(" ")[0] ?? "", doubt ? `Unclear: ${doubt}` : note ? `${shown}; ${note}` : shown];
}

/** As it must be written in a query. */
export function spelt(name: string): string {
  return /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) && !sqlite.capi.sqlite3_keyword_check(name, name.length)
    ? name
    : quoted(name);
}

function identifier(name: string): string {
  const words =
    name
      .normalize()
      .replace(/[^\p{L}\p{N}_]+/gu, "_")
      .replace(/^_+|_+$/g, "") || "data";
  return /^sqlite_/i.test(words) ? `_${words}` : words;
}
