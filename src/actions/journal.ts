import type { Host } from "../host/host.ts";
import type { Intent } from "./action.ts";
import type { Effect } from "./effect.ts";
import type { Scope } from "./scope.ts";

export type Status = "started" | "done" | "failed" | "blocked" | "declined";

/** One line of the audit log. */
export interface JournalRow {
  id: number;
  session: string;
  turn: string;
  caller: Scope["caller"];
  action: string;
  summary: string;
  effects: Effect[];
  status: Status;
  /** Why it failed or was refused. */
  detail: string;
  at: number;
}

const DETAIL_CHARACTERS = 500;

/** Records a call and returns its row. Anything that changes the world is recorded as `started` before it runs. */
export function record(scope: Scope, action: string, intent: Intent, status: Status, detail = ""): number {
  const { db, secrets } = scope.host;
  return db.run(
    "INSERT INTO journal (session, turn, caller, action, summary, effects, status, detail, at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
    scope.session,
    scope.turn,
    scope.caller,
    action,
    secrets.mask(intent.summary),
    secrets.mask(JSON.stringify(intent.effects)),
    status,
    detail.slice(0, DETAIL_CHARACTERS),
    Date.now(),
  ).id;
}

export function conclude({ db }: Host, id: number, status: Status, detail = ""): void {
  db.run("UPDATE journal SET status = ?, detail = ? WHERE id = ?", status, detail.slice(0, DETAIL_CHARACTERS), id);
}

/** The newest rows before `before`. */
export function readJournal({ db }: Host, limit: number, before = Number.MAX_SAFE_INTEGER): JournalRow[] {
  return db
    .all<Omit<JournalRow, "effects"> & { effects: string }>(
      "SELECT * FROM journal WHERE id < ? ORDER BY id DESC LIMIT ?",
      before,
      limit,
    )
    .map((row) => ({ ...row, effects: JSON.parse(row.effects) }));
}
