// Where the window's start may move to.
import type { EpochEntry, Saved } from "../entries.ts";
import { callsOf } from "../transcript.ts";
import { estimateTokens } from "./messages.ts";

const KEPT_MESSAGES = 20;
/** The window moves rarely and far, since each move loses the provider's cache. */
export const DUE_MESSAGES = 60;
export const OVERDUE_MESSAGES = 80;

/** Shares of the room that a compaction may leave filled: by earlier messages, by tool steps, and by the last step alone. */
const MESSAGE_SHARE = 0.25;
const STEP_SHARE = 0.12;
const LAST_STEP_SHARE = 0.45;

function isStep(entry: Saved): boolean {
  return entry.kind === "result" || (entry.kind === "assistant" && callsOf(entry.parts).length > 0);
}

/** Tool steps are not messages. */
function isMessage(entry: Saved): boolean {
  return entry.kind === "user" || (entry.kind === "assistant" && !isStep(entry));
}

export function countMessages(entries: Saved[]): number {
  return entries.filter(isMessage).length;
}

export function opensTurn(entry: Saved): boolean {
  return entry.kind === "user" && !entry.steering;
}

/** The latest start of a turn that leaves the last twenty messages whole. */
export function cutByCount(entries: Saved[]): number | undefined {
  const oldestKept = entries.filter(isMessage).at(-KEPT_MESSAGES - 1);
  return oldestKept && entries.findLast((entry) => opensTurn(entry) && entry.id <= oldestKept.id)?.id;
}

function tokensOf(entry: Saved): number {
  if (entry.kind === "assistant")
    return estimateTokens(entry.parts.map((part) => (part.type === "call" ? part.json : part.text)).join(""));
  return "text" in entry ? estimateTokens(entry.text) : 0;
}

/** Marks that free most of the room. The running turn's own messages always stay. */
export function cutToFit(
  entries: Saved[],
  turn: string,
  room: number,
): Pick<EpochEntry, "from" | "stepsFrom" | "clip"> | undefined {
  const opening = entries.findLast((entry) => entry.turn === turn && opensTurn(entry));
  if (!opening) return undefined;

  let from = opening.id;
  let [messages, filled] = [0, 0];
  for (const entry of entries.filter((entry) => entry.id < opening.id && isMessage(entry)).reverse()) {
    filled += tokensOf(entry);
    if (filled > room * MESSAGE_SHARE || ++messages > KEPT_MESSAGES) break;
    if (opensTurn(entry)) from = entry.id;
  }

  const steps = entries.filter((entry) => entry.id > opening.id && isStep(entry));
  const last = steps.findLast(({ kind }) => kind === "assistant");
  if (!last) return { from, stepsFrom: opening.id, clip: undefined };
  // A step whose own arguments fill the room can only be summarised.
  if (tokensOf(last) > room * LAST_STEP_SHARE) return { from, stepsFrom: (steps.at(-1)?.id ?? 0) + 1, clip: undefined };
  // Later results may only say what changed since the last full view of a page, so that is kept if it can be.
  const view = steps.findLast((entry) => entry.kind === "result" && entry.fleeting)?.id ?? last.id;
  let stepsFrom = last.id;
  filled = 0;
  for (const entry of steps.toReversed()) {
    filled += tokensOf(entry);
    if (filled > room * (stepsFrom > view ? LAST_STEP_SHARE : STEP_SHARE)) break;
    if (entry.kind === "assistant") stepsFrom = entry.id;
  }
  const results = steps.filter(({ id }) => id > last.id);
  const tooLarge = results.reduce((sum, entry) => sum + tokensOf(entry), 0) > room * LAST_STEP_SHARE;
  const characters = Math.max(200, Math.floor((room * LAST_STEP_SHARE) / results.length));
  return { from, stepsFrom, clip: tooLarge ? { characters, upTo: results.at(-1)?.id ?? 0 } : undefined };
}
