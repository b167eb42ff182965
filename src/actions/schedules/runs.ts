import type { Host } from "../../host/host.ts";

export interface Run {
  id: number;
  schedule: number;
  /** Null once its conversation is deleted, or if it never had one. */
  session: string | null;
  /** Null when the person started it. */
  due: number | null;
  started: number;
  ended: number | null;
  status: "running" | "done" | "failed" | "refused" | "stopped";
  verdict: string;
  cost: number;
  unpriced: number;
}

/** The latest first. */
export function listRuns({ db }: Host, job: number, limit: number, before = Number.MAX_SAFE_INTEGER): Run[] {
  return db.all(
    `SELECT id, schedule, session, due, started, ended, status, verdict, cost, unpriced FROM schedule_runs
     WHERE schedule = ? AND id < ? ORDER BY id DESC LIMIT ?`,
    ...[job, before, limit],
  );
}
