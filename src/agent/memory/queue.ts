// The notes that follow a turn wait in the database, so that they delay neither a reply nor an exit.
import type { Host } from "../../host/host.ts";

export interface Reflection {
  session: string;
  since: number;
  /** The conversation's model, whose provider also takes the notes. */
  model: string;
  attempts: number;
}

const MOST_ATTEMPTS = 3;

export function queueReflection({ db }: Host, session: string, since: number, model: string): void {
  db.run(
    "INSERT INTO reflections (session, since, model) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET model = excluded.model, attempts = 0",
    ...[session, since, model],
  );
}

/** The next one that is due, unless a turn is running in its conversation, in any process. */
export function nextReflection({ db }: Host): Reflection | undefined {
  return db.get(
    "SELECT * FROM reflections WHERE attempts < ? AND session NOT IN (SELECT session FROM running_turns) ORDER BY attempts, since",
    MOST_ATTEMPTS,
  );
}

export function noteFailure({ db }: Host, session: string): void {
  db.run("UPDATE reflections SET attempts = attempts + 1 WHERE session = ?", session);
}

/** It stays queued if another process has added a turn after the entry `last`. */
export function noteDone({ db }: Host, session: string, last: number): void {
  const newer = db.get("SELECT 1 FROM entries WHERE session = ? AND kind = 'user' AND id > ?", session, last);
  if (newer) db.run("UPDATE reflections SET since = ? WHERE session = ?", last + 1, session);
  else db.run("DELETE FROM reflections WHERE session = ?", session);
}
