import { Uncertain } from "../../actions/messaging/chat/post.ts";
import { GAP_MS, openBot } from "../../actions/messaging/chat/telegram.ts";
import { getState, setState } from "../../actions/messaging/state.ts";
import { type Ending, type Entry, type EntryRow, latestEntry, revive, type Saved } from "../../agent/entries.ts";
import { callsOf, textOf } from "../../agent/transcript.ts";
import type { Host } from "../../host/host.ts";
import { tellPhone } from "./tell.ts";
import { rest } from "./worker.ts";

type Of<Kind> = Saved<Extract<Entry, { kind: Kind }>>;

const DOUBT = "A message may not have reached you (/last repeats my last reply). It began: ";
const DOUBT_QUOTE = 200;

/** Queues what the phone's conversation has come to since the phone was last told. */
export function queueReplies(host: Host): void {
  const conversation = getState(host, "conversation");
  if (!conversation) return;
  const { session, told } = conversation;
  const sql =
    "SELECT id, turn, data, at FROM entries WHERE session = ? AND id > ? AND kind IN ('end', 'notice') ORDER BY id";
  for (const entry of host.db.all<EntryRow>(sql, session, told).map(revive<Of<"end" | "notice">>)) {
    host.db.transaction(() => {
      tellPhone(host, entry.kind === "notice" ? entry.text : replyOf(host, session, entry));
      setState(host, "conversation", { session, told: entry.id });
    });
  }
}

export function lastReply(host: Host, session: string): string {
  const ending = latestEntry(host, session, "end");
  return ending ? replyOf(host, session, ending) : "I have not replied to anything yet.";
}

/** The turn's answers, without the remarks between its steps, and with its proof. */
function replyOf({ db }: Host, session: string, { turn, status, corrections, verdict, error }: Saved<Ending>): string {
  const sql =
    "SELECT id, turn, data, at FROM entries WHERE session = ? AND turn = ? AND kind = 'assistant' ORDER BY id";
  const answers = db
    .all<EntryRow>(sql, session, turn)
    .map(revive<Of<"assistant">>)
    .filter(({ parts }) => callsOf(parts).length === 0)
    .map(({ parts }) => textOf(parts).trim());
  const lines = [...answers, ...corrections, verdict, error, status === "stopped" && "Stopped."];
  return lines.filter(Boolean).join("\n\n") || "The task ended without a reply.";
}

/** Sends the oldest queued text, and says whether there was one. `late` aborts a little after `signal`. */
export async function sendQueued(host: Host, signal: AbortSignal, late: AbortSignal): Promise<boolean> {
  const { db } = host;
  if (!db.get("SELECT 1 FROM phone_queue")) return false;
  const bot = await openBot(host);
  const [row, phone] = [
    db.get<{ id: number; text: string }>("SELECT * FROM phone_queue ORDER BY id"),
    getState(host, "phone"),
  ];
  if (!row || !phone) return false;

  const keep = (text: string): unknown => db.run("UPDATE phone_queue SET text = ? WHERE id = ?", text, row.id);
  // Should no answer come, or Mori die, the person gets word of the doubt in place of a second copy.
  if (!row.text.startsWith(DOUBT)) keep(DOUBT + row.text.slice(0, DOUBT_QUOTE).toWellFormed());
  try {
    await bot.say(phone.chat, row.text, late);
  } catch (error) {
    if (!(error instanceof Uncertain)) keep(row.text);
    // Telegram would refuse this text for ever, and it must not hold up the rest.
    if (/Bad Request/.test(String(error))) db.run("DELETE FROM phone_queue WHERE id = ?", row.id);
    throw error;
  }
  db.run("DELETE FROM phone_queue WHERE id = ?", row.id);
  // Waiting here, and not with the next text in doubt, keeps that doubt short.
  await rest(GAP_MS.private, signal);
  return true;
}
