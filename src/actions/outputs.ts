import * as z from "zod";
import { Failure } from "../host/failure.ts";
import { defineAction } from "./action.ts";
import type { Scope } from "./scope.ts";

/** What the note about a cut may take of the room. */
const NOTE = 200;
/** How much of one result is kept. */
const MOST_KEPT = 8_000_000;

/** Fits a result to the caller's room. Its start and its end stay, and the whole is kept for `read_more`. */
export function fit(text: string, scope: Scope): string {
  if (text.length <= scope.room) return text;
  const tail = Math.floor(scope.room / 5);
  const head = Math.max(0, scope.room - tail - NOTE);
  const id = keep(text, scope);
  const how = id ? `read them with read_more {"id":${id},"offset":${head}}` : "the disk has no room to keep them";
  const note = `[${text.length - head - tail} characters left out; ${how}]`;
  return `${text.slice(0, head)}\n${note}\n${text.slice(text.length - tail)}`.toWellFormed();
}

function keep(text: string, { host, session }: Scope): number | undefined {
  const kept = text.length > MOST_KEPT ? `${text.slice(0, MOST_KEPT)}\n[The rest was too long to keep.]` : text;
  try {
    return host.db.run("INSERT INTO outputs (session, text, at) VALUES (?, ?, ?)", session, kept, Date.now()).id;
  } catch {
    return undefined;
  }
}

export const readMore = defineAction({
  name: "read_more",
  description: "Read on in a result that was cut.",
  input: z.strictObject({ id: z.int(), offset: z.int().min(0) }),
  plan: ({ id, offset }, { host, session, room }) => ({
    summary: `Read on in result ${id}`,
    effects: [],
    run() {
      const row = host.db.get<{ text: string }>("SELECT text FROM outputs WHERE id = ? AND session = ?", id, session);
      if (!row) throw new Failure(`This conversation has no result ${id}. Run the original call again.`);
      const end = offset + Math.max(NOTE, room - NOTE);
      const note =
        end < row.text.length ? `\n[${row.text.length - end} characters more; continue at offset ${end}]` : "";
      return { text: row.text.slice(offset, end).toWellFormed() + note };
    },
  }),
});
