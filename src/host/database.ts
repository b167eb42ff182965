import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { explain, Failure } from "./failure.ts";
import conversations from "./schema/1-conversations.sql" with { type: "text" };
import journal from "./schema/2-journal.sql" with { type: "text" };
import undo from "./schema/3-undo.sql" with { type: "text" };
import spending from "./schema/4-spending.sql" with { type: "text" };
import processes from "./schema/5-processes.sql" with { type: "text" };
import board from "./schema/6-board.sql" with { type: "text" };
import memory from "./schema/7-memory.sql" with { type: "text" };
import messaging from "./schema/8-messaging.sql" with { type: "text" };
import schedules from "./schema/9-schedules.sql" with { type: "text" };

/** Applied in order and counted in `user_version`. A released one is never edited: add another. */
const MIGRATIONS = [conversations, journal, undo, spending, processes, board, memory, messaging, schedules];

export interface Database {
  run(sql: string, ...values: SQLInputValue[]): { id: number; changes: number };
  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined;
  all<Row>(sql: string, ...values: SQLInputValue[]): Row[];
  /** Runs synchronous work atomically. A nested call joins the outer one. */
  transaction<T>(work: () => T): T;
  close(): void;
}

export function openDatabase(path: string): Database {
  try {
    const sqlite = new DatabaseSync(path);
    sqlite.exec(`PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
      PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 16777216`);
    const db = wrap(sqlite);
    migrate(sqlite, db);
    return db;
  } catch (error) {
    throw new Failure(`Cannot open ${path}: ${explain(error)}. The file was left as it is.`);
  }
}

function wrap(sqlite: DatabaseSync): Database {
  const statements = new Map<string, StatementSync>();
  const prepare = (sql: string): StatementSync => {
    const statement = statements.get(sql) ?? sqlite.prepare(sql);
    statements.set(sql, statement);
    return statement;
  };
  return {
    run(sql, ...values) {
      const { lastInsertRowid, changes } = prepare(sql).run(...values);
      return { id: Number(lastInsertRowid), changes: Number(changes) };
    },
    get: <Row>(sql: string, ...values: SQLInputValue[]) => prepare(sql).get(...values) as Row | undefined,
    all: <Row>(sql: string, ...values: SQLInputValue[]) => prepare(sql).all(...values) as Row[],
    transaction(work) {
      if (sqlite.isTransaction) return work();
      prepare("BEGIN IMMEDIATE").run();
      try {
        const result = work();
        prepare("COMMIT").run();
        return result;
      } catch (error) {
        if (sqlite.isTransaction) sqlite.exec("ROLLBACK");
        throw error;
      }
    },
    close: () => sqlite.close(),
  };
}

function migrate(sqlite: DatabaseSync, db: Database): void {
  const version = (): number => db.get<{ user_version: number }>("PRAGMA user_version")?.user_version ?? 0;
  if (version() === MIGRATIONS.length) return;
  if (version() > MIGRATIONS.length) throw new Failure("a newer Mori wrote it, so update Mori");
  // The version is read again under the write lock, since another process may be migrating too.
  db.transaction(() => {
    for (const migration of MIGRATIONS.slice(version())) sqlite.exec(migration);
    sqlite.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
  });
}
