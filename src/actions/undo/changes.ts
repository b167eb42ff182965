// What each turn changed, for people to look at.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "../../host/host.ts";
import { decodeText } from "../../host/text.ts";
import { unifiedDiff } from "../files/diff.ts";
import { SMALL_FILE } from "../files/tree.ts";
import { uncoveredCalls } from "../journal.ts";
import { copiesFolder } from "./copies.ts";
import { isSame, type State, type Step } from "./state.ts";

/** A turn that changed files. */
export interface ChangedTurn {
  turn: string;
  session: string;
  /** Its first change, such as "Edit notes.txt". */
  title: string;
  /** `partial`: undo or redo had to leave some files alone. `expired`: its copies are no longer kept. */
  state: "applied" | "undone" | "partial" | "expired";
  /** How many files, links and folders it changed. */
  files: number;
  at: number;
}

export interface Change {
  kind: "created" | "modified" | "deleted" | "moved";
  entry: State["kind"];
  path: string;
  /** Where it was moved to. */
  target?: string;
  /** A unified diff, for text that is small enough. */
  diff?: string;
}

export interface TurnChanges {
  turn: string;
  /** `none`: it changed nothing that undo covers. */
  state: ChangedTurn["state"] | "none";
  changes: Change[];
  /** The commands and other calls that ran in the turn and may have changed what undo does not cover. */
  uncovered: string[];
}

export type TurnRow = ChangedTurn & { id: number; reverted: number | null };
export type StoredStep = Step & { id: number; undone: boolean };

const MOST_DIFFS = 200;

/** The newest first. */
export function changedTurns(
  { db }: Host,
  { session, turn, limit = 200 }: { session?: string; turn?: string; limit?: number } = {},
): TurnRow[] {
  const [filter, values] =
    turn !== undefined ? ["turn = ?", [turn]] : session !== undefined ? ["session = ?", [session]] : ["true", []];
  return db.all(
    `SELECT *, (SELECT count(DISTINCT path) FROM undo_steps WHERE turn = kept.id) AS files FROM (
       SELECT id, turn, session, title, state, at, reverted FROM undo_turns
       WHERE ${filter} AND EXISTS (SELECT 1 FROM undo_steps WHERE turn = undo_turns.id) ORDER BY at DESC, id DESC LIMIT ?
     ) AS kept`,
    ...values,
    limit,
  );
}

export function stepsOf({ db }: Host, turn: number): StoredStep[] {
  type Row = { id: number; path: string; undone: number } & Record<"target" | "before" | "after", string | null>;
  return db.all<Row>("SELECT * FROM undo_steps WHERE turn = ? ORDER BY id", turn).map((row) => ({
    id: row.id,
    path: row.path,
    target: row.target ?? undefined,
    before: row.before ? JSON.parse(row.before) : undefined,
    after: row.after ? JSON.parse(row.after) : undefined,
    undone: row.undone === 1,
  }));
}

/** Steps as a person thinks of them: several changes to one file are one change. */
export function netSteps(steps: Step[]): Step[] {
  const net: Step[] = [];
  const latest = new Map<string, Step>();
  for (const step of steps) {
    const earlier = !step.target && latest.get(step.path);
    if (earlier) earlier.after = step.after;
    else net.push({ ...step });
    if (step.target) for (const path of [step.path, step.target]) latest.delete(path);
    else if (!earlier) latest.set(step.path, net.at(-1) as Step);
  }
  return net.filter(({ target, before, after }) => target || !isSame(before, after));
}

export function changeOf({ path, target, before, after }: Step): Change {
  const kind = target ? "moved" : !before ? "created" : after ? "modified" : "deleted";
  return { kind, entry: (after ?? before)?.kind ?? "file", path, target };
}

export async function turnChanges(host: Host, turn: string): Promise<TurnChanges> {
  const [row] = changedTurns(host, { turn });
  const uncovered = uncoveredCalls(host, turn);
  if (!row) return { turn, state: "none", changes: [], uncovered };

  async function textOf(state: State | undefined): Promise<string | undefined> {
    if (!state) return "";
    if (state.kind !== "file" || !state.hash || state.size > SMALL_FILE || !row) return undefined;
    try {
      const decoded = await decodeText(readFileSync(join(copiesFolder(host, row.id), state.hash)));
      return decoded && host.secrets.mask(decoded.text);
    } catch {
      return undefined;
    }
  }
  const changes: Change[] = [];
  let diffs = 0;
  for (const step of netSteps(stepsOf(host, row.id))) {
    const [before, after] = diffs < MOST_DIFFS ? [await textOf(step.before), await textOf(step.after)] : [];
    const diff = before === undefined || after === undefined ? undefined : await unifiedDiff(before, after);
    if (diff) diffs++;
    changes.push({ ...changeOf(step), diff: diff || undefined });
  }
  return { turn, state: row.state, changes, uncovered };
}
