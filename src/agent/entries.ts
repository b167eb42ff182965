// The saved conversation: an append-only list of entries, from which both the chat and each request derive.
import type { Image } from "../actions/action.ts";
import type { Result } from "../actions/dispatch.ts";
import type { ToolSpec } from "../actions/registry.ts";
import type { Finding } from "../actions/verify.ts";
import type { Host } from "../host/host.ts";
import type { Stage } from "../host/settings.ts";
import type { Trouble, Usage } from "./providers/model.ts";
import { type ReplyPart, textOf } from "./transcript.ts";

export interface UserEntry {
  kind: "user";
  text: string;
  /** Paths of attached files. */
  attachments?: string[];
  images?: Image[];
  /** It was sent mid-task. The model gets it at the next `steer` or `user` entry, not at its own place. */
  steering?: boolean;
  /** Others may have written it, as with a card or a subtask, so no facts are drawn from it. */
  relayed?: boolean;
}

/** Which way a turn went, and with what. */
export interface RouteEntry {
  kind: "route";
  route: "chat" | "tools" | "task" | "browser" | "computer";
  model: string;
  stage: Stage;
  /** The model's context window, in tokens. */
  window: number;
}

/** The system prompt and the tools. */
export interface Head {
  instructions: string;
  /** The part that a reply without tools gets too: system, persona and AGENTS.md. */
  about: string;
  tools: ToolSpec[];
  profiles: string[];
}

/** What stands in for the entries that have left the window. */
export interface Summary {
  text: string;
  rules: string[];
}

/** Freezes the start of every request until the next epoch, so that requests only append. */
export interface EpochEntry {
  kind: "epoch";
  head: Head;
  /** The memory snapshot. */
  memory: string;
  summary?: Summary;
  /** The entries from which messages, tool steps and pictures are still sent. */
  from: number;
  stepsFrom: number;
  picturesFrom: number;
  /** Results up to the entry `upTo` are cut to this many characters. */
  clip?: { characters: number; upTo: number };
  /** The user asked for all before this entry to be summarised, which the next turn does first. */
  owed?: number;
  /** A size that a model refused as too long. */
  learned?: { model: string; tokens: number };
}

/** How a turn ended, with the proof. */
export interface Ending {
  kind: "end";
  /** `refused`: an action was blocked or not approved, whatever followed. */
  status: "done" | "failed" | "refused" | "stopped";
  /** Why it ended early. */
  error?: string;
  /** What kind of trouble the provider had, when that ended it. */
  trouble?: Trouble;
  /** Claims in the reply that what happened does not bear out. */
  corrections: string[];
  verdict?: string;
  findings: Finding[];
}

export type Entry =
  | UserEntry
  | RouteEntry
  | { kind: "assistant"; parts: ReplyPart[]; model: string; usage?: Usage }
  | ({ kind: "result"; call: string } & Result)
  /** Mori's words to the person, such as a fallback or a slash command's answer. No model gets them. */
  | { kind: "notice"; text: string }
  | Ending
  /** Mori's words to the model, such as the turn context. Replayed as sent, but no part of the chat. */
  | { kind: "context"; text: string }
  | { kind: "steer" }
  /** Written in the background, for the next turn to start an epoch at `upTo`. */
  | { kind: "summary"; summary: Summary; upTo: number }
  | EpochEntry;

export type Saved<E extends Entry = Entry> = E & { id: number; turn: string; at: number };

const UNSEEN = ["context", "steer", "summary", "epoch"] as const;

/** What people see. */
export type ChatEntry = Saved<Exclude<Entry, { kind: (typeof UNSEEN)[number] }>>;

export function isChat(entry: Saved): entry is ChatEntry {
  return !(UNSEEN as readonly string[]).includes(entry.kind);
}

export interface EntryRow {
  id: number;
  turn: string;
  data: string;
  at: number;
}

export function revive<E extends Saved = Saved>({ data, ...row }: EntryRow): E {
  return { ...JSON.parse(data), ...row };
}

export function saveEntry<E extends Entry>({ db, secrets }: Host, session: string, turn: string, given: E): Saved<E> {
  // The masked form is also what the model gets, or the next turn would send another prefix.
  const entry = secrets.maskAll(given);
  const data = JSON.stringify(entry);
  const at = Date.now();
  const words = entry.kind === "user" ? entry.text : entry.kind === "assistant" ? textOf(entry.parts) : "";
  const insert = (): number =>
    db.run(
      "INSERT INTO entries (session, turn, kind, data, at) VALUES (?, ?, ?, ?, ?)",
      session,
      turn,
      entry.kind,
      data,
      at,
    ).id;
  const index = (id: number): number =>
    db.run("INSERT INTO entry_words (rowid, text) VALUES (?, ?)", id, searchable(words)).id;
  return { ...entry, id: words ? db.transaction(() => index(insert())) : insert(), turn, at };
}

/** Scripts that are written without spaces are indexed a character at a time, and found as phrases. */
export function searchable(text: string): string {
  return text.replace(/[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/gu, " $& ");
}

/** The entries that requests are built from, oldest first. */
export function entriesOf(
  { db }: Host,
  session: string,
  { from, stepsFrom }: Pick<EpochEntry, "from" | "stepsFrom">,
): Saved[] {
  const sql = `SELECT id, turn, data, at FROM entries INDEXED BY entries_by_session
    WHERE session = ? AND id >= ? AND kind NOT IN ('epoch', 'summary') AND (kind != 'result' OR id >= ?) ORDER BY id`;
  return db.all<EntryRow>(sql, session, from, stepsFrom).map(revive);
}

export function latestEntry<Kind extends Entry["kind"]>(
  { db }: Host,
  session: string,
  kind: Kind,
): Saved<Extract<Entry, { kind: Kind }>> | undefined {
  const row = db.get<EntryRow>(
    "SELECT id, turn, data, at FROM entries WHERE session = ? AND kind = ? ORDER BY id DESC",
    session,
    kind,
  );
  return row && revive(row);
}

/** The newest `limit` chat entries before `before`, oldest first. */
export function chatEntries(
  { db }: Host,
  session: string,
  limit: number,
  before = Number.MAX_SAFE_INTEGER,
): ChatEntry[] {
  const sql = `SELECT id, turn, data, at FROM entries INDEXED BY entries_by_session
    WHERE session = ? AND id < ? AND kind NOT IN ('${UNSEEN.join("', '")}') ORDER BY id DESC LIMIT ?`;
  return db
    .all<EntryRow>(sql, session, before, limit)
    .map(revive<ChatEntry>)
    .reverse();
}
