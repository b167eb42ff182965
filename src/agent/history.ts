// Searching, exporting and taking back what was said.
import { NotFound } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { type ChatEntry, chatEntries, type EntryRow, revive, searchable } from "./entries.ts";
import type { Session } from "./sessions.ts";
import { textOf } from "./transcript.ts";

export interface Match {
  session: string;
  title: string;
  entry: number;
  excerpt: string;
  at: number;
}

const EXCERPT = 160;

/** The newest messages that hold all the words; the last word may be unfinished. */
export function searchMessages({ db }: Host, query: string, limit: number): Match[] {
  const words = query.match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  if (words.length === 0) return [];
  const rows = db.all<EntryRow & { session: string; title: string }>(
    `SELECT entries.id, turn, data, at, session, title FROM entry_words
     JOIN entries ON entries.id = entry_words.rowid JOIN sessions ON sessions.id = session
     WHERE entry_words MATCH ? AND parent IS NULL ORDER BY entry_words.rowid DESC LIMIT ?`,
    `${words.map((word) => `"${searchable(word)}"`).join(" ")}*`,
    limit,
  );
  return rows.map(({ session, title, ...row }) => {
    const text = spoken(revive(row));
    const start = Math.max(0, text.toLowerCase().indexOf(words[0]?.toLowerCase() ?? "") - EXCERPT / 4);
    const excerpt =
      (start > 0 ? "…" : "") +
      text
        .slice(start, start + EXCERPT)
        .replace(/\s+/g, " ")
        .toWellFormed();
    return { session, title, entry: row.id, excerpt, at: row.at };
  });
}

function spoken(entry: ChatEntry): string {
  return entry.kind === "user" ? entry.text : entry.kind === "assistant" ? textOf(entry.parts) : "";
}

export function exportMarkdown(host: Host, session: Session): string {
  const blocks = chatEntries(host, session.id, -1).flatMap((entry) => {
    switch (entry.kind) {
      case "user":
        return ["## You", entry.text, ...(entry.attachments ?? []).map((path) => `Attached: ${path}`)];
      case "route":
        return [`## Mori (${entry.model})`];
      case "result":
        return [`- ${entry.summary}${entry.status === "done" ? "" : ` (${entry.status})`}`];
      case "notice":
        return [entry.text.replace(/^/gm, "> ")];
      case "end":
        return [entry.error, ...entry.corrections, entry.verdict];
      default:
        return [spoken(entry)];
    }
  });
  return host.secrets.mask(`${[`# ${session.title || "Conversation"}`, ...blocks].filter(Boolean).join("\n\n")}\n`);
}

/** Removes one of the user's messages and all that followed it. What those turns did to files stays done. */
export function rewind({ db }: Host, session: string, from: number): void {
  if (!db.get("SELECT 1 FROM entries WHERE id = ? AND session = ? AND kind = 'user'", from, session)) {
    throw new NotFound(`Entry ${from} is not one of your messages in this conversation.`);
  }
  db.run("DELETE FROM entries WHERE session = ? AND id >= ?", session, from);
}
