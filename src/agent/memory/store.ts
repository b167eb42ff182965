import { NotFound } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { excerpt } from "../excerpt.ts";
import { termsOf } from "./terms.ts";

export type MemoryKind = "fact" | "playbook" | "lesson";

export interface Memory {
  id: number;
  kind: MemoryKind;
  text: string;
  topic: string | null;
  /** The text that it replaced. */
  was: string | null;
  /** Saved on request, typed in by the user, drawn from what they said, or recorded after a task. */
  source: "asked" | "typed" | "mined" | "task";
  /** The conversation that it came from. */
  session: string | null;
  at: number;
  expires: number | null;
}

export interface NewMemory
  extends Pick<Memory, "kind" | "text" | "source">,
    Partial<Pick<Memory, "topic" | "session" | "expires">> {
  /** When the user said it, if that was not just now. */
  said?: number;
  replaces?: number;
}

/** Saves a memory in place of the one that it names, repeats or shares its topic with. */
export function saveMemory(host: Host, memory: NewMemory): Memory {
  const { kind, text, source, topic = null, session = null, expires = null, replaces = 0, said = Date.now() } = memory;
  const { db } = host;
  const id = db.transaction(() => {
    const old = db.all<Memory>(
      `DELETE FROM memories WHERE id IN (
         SELECT id FROM memories WHERE kind = ? AND topic = ? UNION SELECT id FROM memories WHERE text = ? UNION SELECT ?
       ) AND +kind = ? RETURNING text`,
      ...[kind, topic, text, replaces, kind],
    );
    const was = old.find((memory) => memory.text !== text)?.text ?? null;
    const { id } = db.run(
      "INSERT INTO memories (kind, text, topic, was, source, session, at, expires) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
      ...[kind, text, topic, was, source, session, said, expires],
    );
    // A playbook or a lesson is found by its first line, which is the task.
    db.run(
      `INSERT INTO memory_words (rowid, ${kind}) VALUES (?, ?)`,
      id,
      termsOf(text.split("\n", 1).join()).join(" "),
    );
    return id;
  });
  host.changes.emit("memory");
  return getMemory(host, id);
}

export function getMemory({ db }: Host, id: number): Memory {
  const memory = db.get<Memory>("SELECT * FROM memories WHERE id = ?", id);
  if (!memory) throw new NotFound(`There is no memory #${id}.`);
  return memory;
}

/** Also takes it out of the prompts that conversations would send again, and out of the index and the log on disk. */
export function forgetMemory(host: Host, id: number): Memory {
  const { db } = host;
  const memory = getMemory(host, id);
  const line = JSON.stringify(bullet(cite(memory))).slice(1, -1);
  db.transaction(() => {
    db.run("DELETE FROM memories WHERE id = ?", id);
    db.run("INSERT INTO memory_words (memory_words) VALUES ('optimize')");
    const shown = db.all<{ session: string }>(
      `UPDATE entries SET data = replace(data, ?, '')
       WHERE session IN (SELECT id FROM sessions) AND kind IN ('epoch', 'context') AND instr(data, ?) RETURNING session`,
      ...[line, line],
    );
    // Their prefix has changed. A head without instructions never holds, so their next turn starts an epoch.
    for (const session of new Set(shown.map(({ session }) => session)))
      db.run(
        "UPDATE entries SET data = json_set(data, '$.head.instructions', '') WHERE session = ? AND kind = 'epoch'",
        session,
      );
  });
  db.get("PRAGMA wal_checkpoint(TRUNCATE)");
  host.changes.emit("memory");
  return memory;
}

/** The newest first. */
export function listMemories(
  { db }: Host,
  kind: MemoryKind,
  limit: number,
  before = Number.MAX_SAFE_INTEGER,
): Memory[] {
  const sql =
    "SELECT * FROM memories WHERE kind = ? AND id < ? AND coalesce(expires > ?, true) ORDER BY id DESC LIMIT ?";
  return db.all(sql, kind, before, Date.now(), limit);
}

/** An item of a list in the prompt. */
export function bullet(text: string): string {
  return `\n- ${excerpt(text, 600)}`;
}

/** One line. A fact shows its number, by which it can be replaced or forgotten. */
export function cite({ id, kind, text }: Memory): string {
  return `${text.replace(/\s*\n\s*/g, " ")}${kind === "fact" ? ` [#${id}]` : ""}`;
}
