import { z } from "zod";
import { Failure } from "../host/failure.ts";
import { defineAction } from "./action.ts";
import type { Scope } from "./scope.ts";

/** What the note about a cut may take of the room. */
const NOTE = 200;

/** Fits a result to the caller's room. Its start and its end stay, and the whole is kept for `read_more`. */
export function fit(text: string, { host, session, room }: Scope): string {
  if (text.length <= room) return text;
  const { id } = host.db.run("INSERT INTO outputs (session, text, at) VALUES (?, ?, ?)", session, text, Date.now());
  const tail = Math.floor(room / 5);
  const head = room - tail - NOTE;
  const note = `[${text.length - head - tail} characters left out; read them with read_more {"id":${id},"offset":${head}}]`;
  return `${text.slice(0, head)}\n${note}\n${text.slice(-tail)}`.toWellFormed();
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
      const end = offset + room - NOTE;
      const note =
        end < row.text.length ? `\n[${row.text.length - end} characters more; continue at offset ${end}]` : "";
      return { text: row.text.slice(offset, end).toWellFormed() + note };
    },
  }),
});
