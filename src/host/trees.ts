// Finds and ends every process that descends from a child, wherever it has moved.
import { readdirSync, readFileSync } from "node:fs";
import { isAlive } from "./identity.ts";

/** Inherited by every descendant, so it still tells whose a process is after it has left its group and its parent. */
export const MARK_VARIABLE = "MORI_CHILD";

const GRACE_MS = 1000;
const PATIENCE_MS = 3000;

export interface Tree {
  /** Covers every mark that starts with it. */
  mark: string;
  /** The identity of its first process. */
  leader?: string | null;
  /** Its process group, while that is known not to have been reused. */
  group?: number;
}

interface Entry {
  pid: number;
  parent: number;
  group: number;
  mark?: string;
}

/** The living processes of these trees. */
export async function members(trees: Tree[]): Promise<number[]> {
  return select(process.platform === "linux" ? readProc() : await readPs(), trees);
}

/** Asks the trees to end, then forces them. Resolves when they are gone. */
export async function endTrees(trees: Tree[], graceMs = GRACE_MS): Promise<void> {
  if (process.platform === "win32") {
    const pids = trees.flatMap(({ group }) => (group ? ["/pid", String(group)] : []));
    if (pids.length > 0) await output("taskkill", ["/t", "/f", ...pids]);
    return;
  }
  const began = Date.now();
  const asked = new Set<number>();
  for (let pause = 2; Date.now() - began < graceMs + PATIENCE_MS; pause = Math.min(pause * 2, 100)) {
    // Without an await on Linux, so that the first round is over when this function returns its promise.
    const pids = process.platform === "linux" ? select(readProc(), trees, asked) : select(await readPs(), trees, asked);
    if (pids.length === 0) return;
    const forced = Date.now() - began >= graceMs;
    for (const pid of pids) if (forced || !asked.has(pid)) send(pid, forced ? "SIGKILL" : "SIGTERM");
    asked.clear();
    for (const pid of pids) asked.add(pid);
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

/** Whether there was such a process, or such a group for a negative id. */
export function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/** `seen` were members a moment ago, and may since have lost the parent that showed it. */
function select(table: Entry[], trees: Tree[], seen = new Set<number>()): number[] {
  // Only on Linux does an identity hold a start time, which rules out a reused id.
  const leaders = trees.flatMap(({ leader }) =>
    process.platform === "linux" && leader && isAlive(leader) ? [Number.parseInt(leader, 10)] : [],
  );
  const groups = new Set([...leaders, ...trees.map(({ group }) => group)]);
  const found = new Set(
    table.filter(
      ({ pid, group, mark }) => seen.has(pid) || groups.has(group) || trees.some((tree) => mark?.startsWith(tree.mark)),
    ),
  );
  const children = Map.groupBy(table, ({ parent }) => parent);
  for (const { pid } of found) for (const child of children.get(pid) ?? []) found.add(child);
  return [...found].map(({ pid }) => pid).filter((pid) => pid !== process.pid);
}

const MARK = new RegExp(`(?:^|[\\0 ])${MARK_VARIABLE}=([\\w.-]+)`);
const KERNEL_THREAD = 0x200000;

function readProc(): Entry[] {
  const read = (path: string): string => {
    try {
      return readFileSync(path, "latin1");
    } catch {
      return "";
    }
  };
  return readdirSync("/proc").flatMap((name) => {
    const stat = /^\d/.test(name) ? read(`/proc/${name}/stat`) : "";
    const [state, parent, group, , , , flags] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (!stat || state === "Z" || Number(flags) & KERNEL_THREAD) return [];
    const mark = MARK.exec(read(`/proc/${name}/environ`))?.[1];
    return [{ pid: Number(name), parent: Number(parent), group: Number(group), mark }];
  });
}

async function readPs(): Promise<Entry[]> {
  if (process.platform === "win32") return [];
  const lines = (await output("/bin/ps", ["-axwwE", "-o", "pid=,ppid=,pgid=,stat=,command="])).split("\n");
  return lines.flatMap((line) => {
    const [pid, parent, group, state] = line.trim().split(/\s+/, 4);
    if (!state || state.startsWith("Z")) return [];
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), mark: MARK.exec(line)?.[1] }];
  });
}

/** What a system tool prints, or "" when it cannot run. */
export function output(program: string, args: string[]): Promise<string> {
  const { execFile } = process.getBuiltinModule("node:child_process");
  const options = { env: { PATH: process.env.PATH }, maxBuffer: 64_000_000, timeout: 10_000, windowsHide: true };
  return new Promise((resolve) => execFile(program, args, options, (_error, stdout) => resolve(stdout ?? "")));
}
