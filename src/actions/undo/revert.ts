// Taking a turn's steps backwards, or forwards again. Each step acts only on exactly what it left.
import * as fs from "node:fs";
import { dirname } from "node:path";
import { sweepDrafts } from "../../host/atomic.ts";
import { errorCode, explain, Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { cloneFile, moveEntry, viaDraft } from "../files/transfer.ts";
import { hashFile, isRespelling, paced } from "../files/tree.ts";
import { isWithin, realPath } from "../paths.ts";
import { type Change, changeOf, netSteps, stepsOf, type TurnRow } from "./changes.ts";
import { Copies } from "./copies.ts";
import { holds, type State, type Step, stateOf } from "./state.ts";

export type Direction = "undo" | "redo";

export interface Reverted {
  /** The turn's changes that were taken back or, for a redo, made again. */
  changes: Change[];
  /** What was left alone, and why. */
  left: { path: string; reason: string }[];
}

const CHANGED = "it has changed since";

export async function revert(host: Host, turn: TurnRow, direction: Direction): Promise<Reverted> {
  const undoing = direction === "undo";
  const copies = new Copies(host, turn.id);
  const due = stepsOf(host, turn.id).filter(({ undone }) => undone !== undoing);
  const taken: typeof due = [];
  const left = new Map<string, string>();
  // A read-only folder could not be filled, so folders get their modes last, or before a move takes them away.
  const folders: [string, State][] = [];
  function finishFolders(): void {
    for (const [path, state] of folders.splice(0).reverse()) setAccess(path, state);
  }

  // An undo that a crash cut short may have left drafts.
  for (const folder of new Set(due.map(({ path }) => dirname(path)))) sweepDrafts(folder);
  for await (const stored of paced(undoing ? due.toReversed() : due)) {
    const step = undoing ? inverse(stored) : stored;
    try {
      if (step.target) finishFolders();
      const made = !step.target && step.after?.kind === "folder" && !stateOf(step.path) ? step.after : undefined;
      await take(step, copies);
      if (made) folders.push([step.path, made]);
      taken.push(stored);
    } catch (error) {
      const full = errorCode(error) === "ENOTEMPTY";
      // A folder that stays for the sake of a file which is already named needs no mention.
      if (left.has(step.path) || (full && left.keys().some((path) => isWithin(path, step.path)))) continue;
      left.set(step.path, full ? "it holds files that were added since" : explain(error).replace(/\.$/, ""));
    }
  }
  finishFolders();

  const state = taken.length < due.length ? "partial" : undoing ? "undone" : "applied";
  host.db.transaction(() => {
    for (const { id } of taken) host.db.run("UPDATE undo_steps SET undone = ? WHERE id = ?", Number(undoing), id);
    const reverted = undoing && taken.length > 0 ? Date.now() : turn.reverted;
    host.db.run("UPDATE undo_turns SET state = ?, reverted = ? WHERE id = ?", state, reverted, turn.id);
  });
  copies.count();
  host.changes.emit("undo");
  return {
    changes: netSteps(undoing ? taken.reverse() : taken).map(changeOf),
    left: Array.from(left, ([path, reason]) => ({ path, reason })),
  };
}

function inverse({ path, target, before, after }: Step): Step {
  return { path: target ?? path, target: target && path, before: after, after: before };
}

/** A step that was taken already passes, so an undo that a crash cut short can simply be run again. */
async function take({ path, target, before, after }: Step, copies: Copies): Promise<void> {
  for (const folder of [dirname(path), dirname(target ?? path)])
    if (realPath(folder) !== folder) throw new Failure(`${folder} has become a link since`);

  if (!(await holds(path, before))) {
    if ((await holds(target ?? path, after)) && (!target || !stateOf(path))) return;
    throw new Failure(!stateOf(path) ? "it was moved or deleted since" : before ? CHANGED : "its name is taken again");
  }
  if (target) {
    if (stateOf(target) && !isRespelling(path, target)) throw new Failure(`the name ${target} is taken again`);
    return moveEntry(path, target);
  }
  if (before?.kind === "file") {
    const now = stateOf(path);
    if (after?.kind === "file" && now?.kind === "file" && ![before.mode, after.mode].includes(now.mode))
      throw new Failure("its permissions have changed since");
    // For the way back. These bytes are Mori's own work, so a lack of room must not stand in the way of undo.
    if (!fs.existsSync(copies.path(before.hash ?? "")) && before.size <= copies.room)
      await copies.keep(path, before.size).catch(() => {});
  }
  if (after) return put(path, after, copies);
  if (before?.kind === "folder") fs.rmdirSync(path);
  else fs.unlinkSync(path);
}

async function put(path: string, state: State, copies: Copies): Promise<void> {
  if (state.kind === "folder") return void fs.mkdirSync(path, { recursive: true });
  await viaDraft(path, async (draft) => {
    if (state.kind === "link") return fs.symlinkSync(state.target, draft);
    const copy = copies.path(state.hash || "none");
    if (!fs.existsSync(copy) || (await hashFile(copy, state.size)) !== state.hash)
      throw new Failure("Mori's copy of it is missing or damaged");
    await cloneFile(copy, draft, state.size);
    fs.utimesSync(draft, new Date(), state.mtime / 1000);
    setAccess(draft, state);
  });
}

function setAccess(path: string, state: State): void {
  if (state.kind === "link" || stateOf(path)?.kind !== state.kind) return;
  try {
    if (process.getuid?.() === 0) fs.chownSync(path, state.uid, state.gid);
    fs.chmodSync(path, state.mode);
  } catch (error) {
    // Some disks have no owners or modes, and the bytes matter more.
    if (!["EPERM", "ENOTSUP", "EINVAL"].includes(errorCode(error) ?? "")) throw error;
  }
}
