import type { Host } from "../../host/host.ts";
import type { Grant } from "./verdict.ts";

export interface StoredGrant extends Grant {
  id: number;
  /** The scheduled job that holds it, or "" when it holds everywhere. */
  job: string;
  at: number;
}

/** The standing permission to send to one recipient. Only a scheduled job can hold it. */
export function sendGrant(via: string, to: string): Grant {
  return { key: `send ${via} ${to.toLowerCase()}`, label: `Send by ${via} to ${to}` };
}

export function hasGrant({ db }: Host, { key }: Grant, job = ""): boolean {
  return db.get("SELECT 1 FROM grants WHERE key = ? AND job = ?", key, job) !== undefined;
}

export function addGrant({ db, changes }: Host, { key, label }: Grant, job = ""): void {
  db.run("INSERT OR IGNORE INTO grants (key, label, job, at) VALUES (?, ?, ?, ?)", key, label, job, Date.now());
  changes.emit("grants");
}

export function listGrants({ db }: Host): StoredGrant[] {
  return db.all("SELECT * FROM grants ORDER BY id DESC");
}

export function revokeGrant({ db, changes }: Host, id: number): boolean {
  const revoked = db.run("DELETE FROM grants WHERE id = ?", id).changes > 0;
  changes.emit("grants");
  return revoked;
}
