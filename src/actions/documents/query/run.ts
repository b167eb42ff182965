import type { Database } from "@sqlite.org/sqlite-wasm";
import { Failure } from "../../../host/failure.ts";
import { markdownTable } from "../read/markup.ts";
import { type Loaded, spelt, type Table } from "./load.ts";
import { sqlite } from "./sqlite.ts";
import { addExactSums } from "./sums.ts";

const { capi, wasm } = sqlite;
const MOST_ROWS = 100_000;
const MOST_CHARACTERS = 20_000_000;
const READING: number[] = [capi.SQLITE_SELECT, capi.SQLITE_READ, capi.SQLITE_FUNCTION, capi.SQLITE_RECURSIVE];
const READ_ONLY = "Only SELECT is allowed: the tables are read-only copies of the files.";

interface Query extends Loaded {
  sql: string;
  /** Shared with the engine, which sets it to end the query. Ending the thread does not interrupt it under Deno. */
  stop: Int32Array;
}

/** The answer as a Markdown table, followed by what was assumed of the tables and columns that it used. */
export function runQuery({ image, tables, sql, stop }: Query): string {
  const db = new sqlite.oo1.DB();
  const pointer = Number(db.pointer);
  const freeSums = addExactSums(pointer);
  const notes = new Set<string>();
  let refusal: string | undefined;

  function authorize(action: number, tableName: unknown, columnName: unknown): string | undefined {
    if (!READING.includes(action)) return READ_ONLY;
    const table = action === capi.SQLITE_READ ? tables.find(({ name }) => name === tableName) : undefined;
    const column = table?.columns.find(({ name }) => name === columnName);
    for (const note of table?.notes ?? []) notes.add(`${tableName}: ${note}`);
    if (column?.note) notes.add(`${tableName}.${column.name}: ${column.note}`);
    return column?.doubt && `Column ${spelt(column.name)} of ${tableName} is unclear: ${column.doubt}`;
  }

  try {
    const flags = capi.SQLITE_DESERIALIZE_FREEONCLOSE | capi.SQLITE_DESERIALIZE_READONLY;
    db.checkRc(
      capi.sqlite3_deserialize(pointer, "main", wasm.allocFromTypedArray(image), image.length, image.length, flags),
    );
    db.exec("PRAGMA temp_store = MEMORY");
    capi.sqlite3_limit(pointer, capi.SQLITE_LIMIT_LENGTH, MOST_CHARACTERS);
    capi.sqlite3_progress_handler(pointer, 100_000, () => Atomics.load(stop, 0), 0);
    capi.sqlite3_set_authorizer(
      pointer,
      (_, action, table, column) => {
        refusal ??= authorize(action, table, column);
        return refusal ? capi.SQLITE_DENY : capi.SQLITE_OK;
      },
      0,
    );
    return [answer(db, sql), ...[...notes].map((note) => `[${note}]`)].join("\n");
  } catch (error) {
    if (!(error instanceof sqlite.SQLite3Error)) throw error;
    throw new Failure(refusal ?? explainError(error.message.replace(/^.*?result code \d+: /, ""), tables));
  } finally {
    db.close();
    freeSums();
  }
}

function answer(db: Database, sql: string): string {
  const statement = db.prepare(sql);
  try {
    const rest = sql.slice(capi.sqlite3_sql(statement).length).replace(/--.*|\/\*[\s\S]*?\*\/|[\s;]/g, "");
    if (rest) throw new Failure("Give one SELECT at a time.");
    if (statement.columnCount === 0) throw new Failure(READ_ONLY);
    const rows = [statement.getColumnNames()];
    let [characters, more] = [0, statement.step()];
    for (; more && rows.length <= MOST_ROWS && characters < MOST_CHARACTERS; more = statement.step()) {
      const row = statement.get([]).map(show);
      for (const cell of row) characters += cell.length;
      rows.push(row);
    }
    const count = `${rows.length - 1} row${rows.length === 2 ? "" : "s"}`;
    return `${markdownTable(rows)}\n\n${more ? `[Cut off after ${count}: there are more. Narrow the query.]` : count}`;
  } finally {
    statement.finalize();
  }
}

function show(value: unknown): string {
  if (typeof value !== "number" || Number.isInteger(value)) return String(value ?? "");
  // The difference of two amounts, such as 100.1 - 100, carries their rounding errors.
  const amount = Number(value.toFixed(4));
  return String(amount !== 0 && Math.abs(amount - value) < 2e-9 ? amount : Number(value.toPrecision(15)));
}

function explainError(message: string, tables: Table[]): string {
  const missing = /^no such table: (.*)/.exec(message)?.[1]?.toLowerCase();
  const problem = tables.find(({ name, aliases }) =>
    [name, ...aliases].some((each) => each.toLowerCase() === missing),
  )?.problem;
  if (problem) return problem;
  if (/readonly|cannot modify/.test(message)) return READ_ONLY;
  const schema = tables.map(
    ({ name, columns }) => `${spelt(name)}(${columns.map((column) => spelt(column.name)).join(", ")})`,
  );
  return `The query failed: ${message.replace(/\.$/, "")}.${/no such (table|column)|syntax|unrecognized/.test(message) ? ` The tables are ${schema.join("; ")}.` : ""}`;
}
