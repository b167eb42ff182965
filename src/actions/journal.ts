import type { Host } from "../host/host.ts";
import { identify, isAlive } from "../host/identity.ts";
import type { Intent } from "./action.ts";
import type { Effect } from "./effect.ts";
import type { Scope } from "./scope.ts";

export type Status = "started" | "done" | "failed" | "blocked" | "declined";

/** Whether the person approved the call, and whether as something that undo cannot take back. */
export type Approval = "" | "approved" | "irreversible";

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
  approval: Approval;
  at: number;
}

export const STOPPED_BEFORE = "Stopped by the user before it ran.";
export const STOPPED_WHILE = "Stopped by the user while it ran.";
const ABANDONED = "Mori was closed while this ran, so it may be partly done.";

const DETAIL_CHARACTERS = 500;
/** Of a summary, or of a command or an address in an effect. */
const TEXT_CHARACTERS = 4000;

export function thisProcess(): string {
  return identify(process.pid) ?? "";
}

/** Records a call and returns its row. Anything that changes the world is recorded as `started` before it runs. */
export function record(
  { host, session, turn, caller }: Pick<Scope, "host" | "session" | "turn" | "caller">,
  action: string,
  { summary, effects }: Intent,
  { status, detail = "", approval = "" }: Pick<JournalRow, "status"> & Partial<JournalRow>,
): number {
  const logged = (text: string, most = TEXT_CHARACTERS): string =>
    host.secrets.mask(text).slice(0, most).toWellFormed();
  return host.db.run(
    `INSERT INTO journal (session, turn, caller, action, summary, effects, status, detail, approval, owner, at)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[session, turn, caller, logged(action), logged(summary)],
    JSON.stringify(effects, (_, value) => (typeof value === "string" ? logged(value) : value)),
    ...[status, logged(detail, DETAIL_CHARACTERS), approval],
    status === "started" ? host.use(thisProcess) : null,
    Date.now(),
  ).id;
}

export function conclude({ db }: Host, id: number, status: Status, detail: string): void {
  const sql = "UPDATE journal SET status = ?, detail = ?, owner = NULL WHERE id = ?";
  db.run(sql, status, detail.slice(0, DETAIL_CHARACTERS).toWellFormed(), id);
}

/** Closes the rows of processes that died. What they began is never run again. */
export function concludeAbandoned(host: Host): void {
  const running = host.db.all<{ id: number; owner: string }>(
    "SELECT id, owner FROM journal INDEXED BY journal_running WHERE owner IS NOT NULL AND owner != ?",
    host.use(thisProcess),
  );
  for (const { id, owner } of running) if (!isAlive(owner)) conclude(host, id, "failed", ABANDONED);
}

/** Whether the conversation's last run of an action was cut off, so that nobody knows what it did. */
export function wasCutOff({ host, session }: Pick<Scope, "host" | "session">, action: string): boolean {
  const last = host.db.get<Pick<JournalRow, "status" | "detail">>(
    "SELECT status, detail FROM journal WHERE session = ? AND action = ? AND status NOT IN ('blocked', 'declined') AND detail != ? ORDER BY id DESC",
    ...[session, action, STOPPED_BEFORE],
  );
  return last?.status === "started" || last?.detail === ABANDONED || last?.detail === STOPPED_WHILE;
}

/** The newest rows before `before`. */
export function readJournal(
  { db }: Host,
  limit: number,
  before = Number.MAX_SAFE_INTEGER,
  session?: string,
): JournalRow[] {
  return db
    .all<Omit<JournalRow, "effects"> & { effects: string }>(
      `SELECT id, session, turn, caller, action, summary, effects, status, detail, approval, at FROM journal
       WHERE id < ? AND session = coalesce(?, session) ORDER BY id DESC LIMIT ?`,
      ...[before, session ?? null, limit],
    )
    .map((row) => ({ ...row, effects: JSON.parse(row.effects) }));
}

/** The calls of a turn that may have changed more than undo knows of. */
export function uncoveredCalls({ db }: Host, turn: string): string[] {
  const rows = db.all<{ summary: string }>(
    `SELECT summary FROM journal WHERE turn = ? AND status NOT IN ('blocked', 'declined') AND (
       approval = 'irreversible' OR EXISTS (
         SELECT 1 FROM json_each(effects) WHERE value ->> 'kind' IN ('exec', 'control', 'discard', 'send', 'publish', 'purchase')
           OR (value ->> 'kind' = 'foreign' AND value ->> 'hint' != 'read-only'))
     ) ORDER BY id`,
    turn,
  );
  return rows.map(({ summary }) => summary);
}
