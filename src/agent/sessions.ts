import { mkdirSync, statSync } from "node:fs";
import { defaultFolder, resolvePath } from "../actions/paths.ts";
import { Failure, NotFound } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import type { Level, Stage } from "../host/settings.ts";

/** A conversation. Where `model`, `stage` or `level` is null, the settings decide. */
export interface Session {
  id: string;
  parent: string | null;
  title: string;
  cwd: string;
  model: string | null;
  stage: Stage | null;
  level: Level | null;
  created: number;
  updated: number;
}

export type SessionPatch = Partial<Pick<Session, "title" | "cwd" | "model" | "stage" | "level">>;

export function createSession(host: Host, given: SessionPatch & Partial<Pick<Session, "id" | "parent">> = {}): Session {
  const { id = crypto.randomUUID(), parent = null, title = "", model = null, stage = null, level = null } = given;
  if (!given.cwd) mkdirSync(defaultFolder(host), { recursive: true });
  const cwd = workingFolder(host, given.cwd ?? defaultFolder(host));
  const now = Date.now();
  host.db.run(
    "INSERT OR IGNORE INTO sessions (id, parent, title, cwd, model, stage, level, created, updated) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
    ...[id, parent, host.secrets.mask(title), cwd, model, stage, level, now, now],
  );
  host.changes.emit("sessions");
  return getSession(host, id);
}

export function findSession({ db }: Host, id: string): Session | undefined {
  return db.get("SELECT * FROM sessions WHERE id = ?", id);
}

export function getSession(host: Host, id: string): Session {
  const session = findSession(host, id);
  if (!session) throw new NotFound(`There is no conversation ${id}.`);
  return session;
}

export function updateSession(host: Host, id: string, patch: SessionPatch = {}): Session {
  const given = Object.fromEntries(Object.entries(patch).filter(([, value]) => value !== undefined));
  const { title, cwd, model, stage, level } = { ...getSession(host, id), ...given };
  host.db.run(
    "UPDATE sessions SET title = ?, cwd = ?, model = ?, stage = ?, level = ?, updated = ? WHERE id = ?",
    ...[host.secrets.mask(title), patch.cwd ? workingFolder(host, cwd) : cwd, model, stage, level, Date.now(), id],
  );
  host.changes.emit("sessions");
  return getSession(host, id);
}

export function deleteSession({ db, changes }: Host, id: string): void {
  db.transaction(() => {
    db.run("DELETE FROM sessions WHERE id = ?", id);
    db.run("DELETE FROM outputs WHERE session = ?", id);
  });
  changes.emit("sessions");
}

/** The most recently used first. Children are left out, and so are a scheduled job's runs before its latest. */
export function listSessions({ db }: Host, limit: number, before = Number.MAX_SAFE_INTEGER): Session[] {
  return db.all(
    `SELECT * FROM sessions WHERE parent IS NULL AND updated < ?
     AND NOT EXISTS (SELECT 1 FROM earlier_runs WHERE session = sessions.id) ORDER BY updated DESC LIMIT ?`,
    before,
    limit,
  );
}

/** The absolute form of a folder that must exist. */
export function workingFolder(host: Host, path: string): string {
  const folder = resolvePath(path, { host, cwd: host.userHome });
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  throw new Failure(`The working folder ${folder} does not exist. Create it, or choose another.`);
}
