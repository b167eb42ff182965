import type { ChatEntry } from "../../../agent/entries.ts";
import { type EntryOf, partsOf } from "./conversation.ts";

export interface TurnOutline {
  /** The message that began it. */
  opening?: EntryOf<"user">;
  route?: EntryOf<"route">;
  /** Its latest plan. */
  plan?: EntryOf<"result">;
  /** Its last words. */
  reply?: string;
  ended?: boolean;
}

export interface Outline {
  /** The entries that have a row of their own. */
  rows: ChatEntry[];
  turns: Map<string, TurnOutline>;
  /** By the id of the reply and then of the call, since some models use the same call id again and again. */
  results: Map<string, EntryOf<"result">>;
}

export function isPlan(result: EntryOf<"result">): boolean {
  return result.action === "update_plan" && result.status === "done";
}

/** Relates each entry to its turn, and each result to its call. */
export function outline(entries: ChatEntry[]): Outline {
  const found: Outline = { rows: [], turns: new Map(), results: new Map() };
  let reply: EntryOf<"assistant"> | undefined;
  for (const entry of entries) {
    const turn = found.turns.get(entry.turn) ?? {};
    found.turns.set(entry.turn, turn);
    if (entry.kind === "user" && !entry.steering) turn.opening = entry;
    if (entry.kind === "route") turn.route = entry;
    if (entry.kind === "end") turn.ended = true;
    if (entry.kind === "result" && isPlan(entry)) turn.plan = entry;
    if (entry.kind === "assistant") {
      reply = entry;
      turn.reply = partsOf(entry, "text") || turn.reply;
    }
    if (entry.kind === "result" && reply?.parts.some((part) => part.type === "call" && part.id === entry.call))
      found.results.set(`${reply.id} ${entry.call}`, entry);
    else if (entry.kind !== "route") found.rows.push(entry);
  }
  return found;
}
