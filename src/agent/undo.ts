// Undo and redo as people ask for them: which turn is meant, what they are told, and what the model is told.
import { record, uncoveredCalls } from "../actions/journal.ts";
import { recover } from "../actions/recovery.ts";
import { type Change, changedTurns, type TurnChanges, type TurnRow, turnChanges } from "../actions/undo/changes.ts";
import { expireCopies } from "../actions/undo/copies.ts";
import { type Direction, type Reverted, revert } from "../actions/undo/revert.ts";
import { Failure, NotFound } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import type { Agent } from "./agent.ts";
import { Busy, isRunning } from "./running.ts";
import { findSession } from "./sessions.ts";
import { Thread } from "./thread.ts";

/** One turn; else the latest of a conversation; else the latest of all. */
export interface Which {
  turn?: string;
  session?: string;
}

export interface UndoResult extends Reverted {
  turn: string;
  session: string;
  /** All of it in words, for the person. */
  text: string;
  /** Something had to be left alone. */
  failed: boolean;
}

const MOST_LINES = 20;

/** Takes back a turn's changes, or makes them again. With `notice` off, the caller shows `text` itself. */
export function undoTurn(
  agent: Agent,
  direction: Direction,
  which: Which,
  { notice = true } = {},
): Promise<UndoResult> {
  const queue = agent.host.use(oneAtATime);
  const result = queue.last.then(() => apply(agent, direction, which, notice));
  queue.last = result.catch(() => {});
  return result;
}

function oneAtATime(): { last: Promise<unknown> } {
  return { last: Promise.resolve() };
}

async function apply(agent: Agent, direction: Direction, which: Which, notice: boolean): Promise<UndoResult> {
  const { host } = agent;
  await catchUp(host);
  const { row, reverted } = await revertNext(host, direction, candidates(host, direction, which));
  const { turn, session } = row;
  // The person may have meant a later turn that only ran commands.
  const latest = which.turn ?? latestTurn(host, which.session);
  const passed = changedTurns(host, { turn: latest }).length === 0 ? [latest] : [];
  const uncovered = [turn, ...passed].flatMap((each) => uncoveredCalls(host, each));
  const text = host.secrets.mask(describe(direction, row, reverted, uncovered));
  const failed = reverted.left.length > 0;

  const intent = { summary: `${direction === "undo" ? "Undo" : "Redo"}: ${row.title}`, effects: [] };
  const outcome = failed ? ({ status: "failed", detail: text } as const) : ({ status: "done" } as const);
  record({ host, session, turn, caller: "person" }, direction, intent, outcome);
  if (findSession(host, session)) {
    const thread = new Thread(agent, session, crypto.randomUUID());
    if (reverted.changes.length > 0)
      thread.append({ kind: "context", text: `[Mori] The user ran ${direction}, so these files changed.\n${text}` });
    if (notice) thread.append({ kind: "notice", text });
  }
  return { turn, session, ...reverted, text, failed };
}

async function catchUp(host: Host): Promise<void> {
  await host.secrets.load();
  await recover(host);
  expireCopies(host);
}

function candidates(host: Host, direction: Direction, which: Which): TurnRow[] {
  const turns = changedTurns(host, { ...which, limit: 1000 });
  const open =
    direction === "undo"
      ? turns.filter(({ state }) => state === "applied" || state === "partial")
      : turns
          .filter(({ state, reverted }) => state === "undone" || (state === "partial" && reverted))
          .sort((a, b) => (b.reverted ?? 0) - (a.reverted ?? 0) || a.at - b.at || a.id - b.id);
  if (open.length > 0) return open;
  if (direction === "undo" && turns.some(({ state }) => state === "expired"))
    throw new Failure('Those changes have expired. "undoDays" and "undoMegabytes" in Settings say how much is kept.');
  const hint =
    direction === "undo" ? " Undo covers file actions, and only the plain overwrites of shell commands." : "";
  throw new NotFound(`There is nothing to ${direction}.${turns.length === 0 ? hint : ""}`);
}

/** A turn that was refused before is tried again. If it still cannot move, it does not bar the way to the next. */
async function revertNext(
  host: Host,
  direction: Direction,
  rows: TurnRow[],
): Promise<{ row: TurnRow; reverted: Reverted }> {
  const stuck = [];
  for (const row of rows) {
    if (isRunning(host, row.session)) throw new Busy("That conversation is in the middle of a turn. Stop it first.");
    const reverted = await revert(host, row, direction);
    if (row.state !== "partial" || reverted.changes.length > 0) return { row, reverted };
    if (reverted.left.length > 0) stuck.push({ row, reverted });
  }
  if (!stuck[0]) throw new NotFound(`There is nothing to ${direction}.`);
  return stuck[0];
}

function describe(direction: Direction, { title }: TurnRow, { changes, left }: Reverted, uncovered: string[]): string {
  const verb = direction === "undo" ? "Undid" : "Redid";
  const count = `${changes.length} ${changes.length === 1 ? "change" : "changes"}`;
  return [
    `${verb} ${changes.length === 0 ? "nothing" : count} of the turn that began with "${title}".`,
    ...some(changes.map(direction === "undo" ? undoneLine : changeLine)),
    ...(left.length > 0 ? ["Left alone:", ...left.map(({ path, reason }) => `- ${path}: ${reason}`)] : []),
    ...uncoveredLines(uncovered),
  ].join("\n");
}

function changeLine({ kind, path, target }: Change): string {
  return `${kind} ${path}${target ? ` to ${target}` : ""}`;
}

function undoneLine({ kind, path, target }: Change): string {
  return target ? `moved ${target} back to ${path}` : `${kind === "created" ? "removed" : "restored"} ${path}`;
}

function some(lines: string[]): string[] {
  const more = lines.length > MOST_LINES ? [`and ${lines.length - MOST_LINES} more`] : [];
  return [...lines.slice(0, MOST_LINES), ...more].map((line) => `- ${line}`);
}

function uncoveredLines(calls: string[]): string[] {
  if (calls.length === 0) return [];
  const lines = calls.map((call) => call.replace(/\s+/g, " ").slice(0, 200).toWellFormed());
  return ["These commands and calls also ran. Whatever else they changed is not covered by undo:", ...some(lines)];
}

/** A turn's changes with their diffs. The latest turn is the last that changed a file or ran a command. */
export async function listChanges(host: Host, which: Which): Promise<TurnChanges & { text: string }> {
  await catchUp(host);
  const turn = which.turn ?? latestTurn(host, which.session);
  const listed = await turnChanges(host, turn);
  const state = { applied: "", none: "", undone: ", undone", partial: ", partly undone", expired: ", too old to undo" };
  const text = [
    listed.changes.length === 0 ? "No changes that undo covers." : `Changes of turn ${turn}${state[listed.state]}:`,
    ...listed.changes.flatMap((change) => [`- ${changeLine(change)}`, ...(change.diff ? fenced(change.diff) : [])]),
    ...uncoveredLines(listed.uncovered),
  ];
  return { ...listed, text: text.join("\n") };
}

function latestTurn({ db }: Host, session?: string): string {
  const sql = `SELECT turn FROM journal WHERE session = coalesce(?, session) AND status IN ('done', 'failed') AND (
    EXISTS (SELECT 1 FROM undo_turns JOIN undo_steps ON undo_steps.turn = undo_turns.id WHERE undo_turns.turn = journal.turn)
    OR approval = 'irreversible' OR effects LIKE '%"kind":"exec"%') ORDER BY id DESC LIMIT 1`;
  return db.get<{ turn: string }>(sql, session ?? null)?.turn ?? "";
}

/** The fence is longer than any in the diff, so that a file's text stays text. */
function fenced(diff: string): string[] {
  const longest = (diff.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return [`${fence}diff`, diff, fence];
}
