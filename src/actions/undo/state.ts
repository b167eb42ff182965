import { readlinkSync, type Stats } from "node:fs";
import { entryAt, hashFile } from "../files/tree.ts";

interface Access {
  mode: number;
  uid: number;
  gid: number;
}

/** Without a `hash`, as after a move, a file is known by its size and time. */
export type FileState = { kind: "file"; size: number; mtime: number; hash?: string } & Access;

/** What is at a path. Devices, pipes and sockets hold nothing to bring back, and count as nothing. */
export type State = FileState | ({ kind: "folder" } & Access) | { kind: "link"; target: string };

/** One name's change of state or, with a `target`, its move. */
export interface Step {
  path: string;
  target?: string;
  before?: State;
  after?: State;
}

export function stateOf(path: string, stats = entryAt(path) as Stats | undefined): State | undefined {
  if (!stats) return undefined;
  if (stats.isSymbolicLink()) return { kind: "link", target: readlinkSync(path) };
  const access = { mode: stats.mode & 0o7777, uid: stats.uid, gid: stats.gid };
  if (stats.isDirectory()) return { kind: "folder", ...access };
  return stats.isFile() ? { kind: "file", size: stats.size, mtime: stats.mtimeMs, ...access } : undefined;
}

export function isSame(a: State | undefined, b: State | undefined): boolean {
  if (a?.kind === "file" && b?.kind === "file") return a.hash === b.hash && a.mode === b.mode;
  if (a?.kind === "link" && b?.kind === "link") return a.target === b.target;
  return a?.kind === b?.kind;
}

/** Whether the path holds that content now, whatever its mode. */
export async function holds(path: string, state: State | undefined): Promise<boolean> {
  if (!state) return !entryAt(path);
  const now = stateOf(path);
  if (now?.kind !== "file" || state.kind !== "file") return isSame(now, state);
  if (now.size !== state.size) return false;
  // A time that undo put back has lost its finest digits.
  if (state.hash === undefined) return Math.abs(now.mtime - state.mtime) < 2;
  return (await hashFile(path, now.size)) === state.hash;
}
