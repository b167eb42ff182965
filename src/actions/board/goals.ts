import { NotFound } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";

export const GOAL_STATUSES = ["active", "paused", "done"] as const;

/** Something that the user works towards across conversations. */
export interface Goal {
  id: number;
  title: string;
  status: (typeof GOAL_STATUSES)[number];
  /** The latest note on how far it has come. */
  progress: string;
  created: number;
  updated: number;
}

export type GoalPatch = Partial<Pick<Goal, "title" | "status" | "progress">>;

/** Oldest first. */
export function listGoals({ db }: Host, status?: Goal["status"]): Goal[] {
  return db.all("SELECT * FROM goals WHERE status = coalesce(?, status) ORDER BY id", status ?? null);
}

export function getGoal({ db }: Host, id: number): Goal {
  const goal = db.get<Goal>("SELECT * FROM goals WHERE id = ?", id);
  if (!goal) throw new NotFound(`There is no goal ${id}.`);
  return goal;
}

export function addGoal(host: Host, title: string): Goal {
  const now = Date.now();
  const sql = "INSERT INTO goals (title, status, created, updated) VALUES (?, 'active', ?, ?)";
  const { id } = host.db.run(sql, host.secrets.mask(title), now, now);
  host.changes.emit("goals");
  return getGoal(host, id);
}

export function updateGoal(host: Host, id: number, patch: GoalPatch): Goal {
  const was = getGoal(host, id);
  const { title = was.title, status = was.status, progress = was.progress } = patch;
  const { mask } = host.secrets;
  const sql = "UPDATE goals SET title = ?, status = ?, progress = ?, updated = ? WHERE id = ?";
  host.db.run(sql, mask(title), status, mask(progress), Date.now(), id);
  host.changes.emit("goals");
  return getGoal(host, id);
}

export function removeGoal(host: Host, id: number): void {
  host.db.run("DELETE FROM goals WHERE id = ?", getGoal(host, id).id);
  host.changes.emit("goals");
}
