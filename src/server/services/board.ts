import { type Card, getCard, runningCards, updateCard } from "../../actions/board/cards.ts";
import type { Agent } from "../../agent/agent.ts";
import { type Ending, latestEntry } from "../../agent/entries.ts";
import { createSession } from "../../agent/sessions.ts";
import { Failure } from "../../host/failure.ts";
import type { Service } from "./service.ts";

const UNPROVEN: Record<Ending["status"], string> = {
  done: "Finished, with no changes to verify.",
  failed: "It did not finish.",
  refused: "A step was blocked or not approved.",
  stopped: "Stopped before it finished.",
};

/** Runs a triaged card in a conversation of its own. */
export async function startCard(agent: Agent, id: number): Promise<Card> {
  const { host } = agent;
  const { title, description, lane, running } = getCard(host, id);
  if (lane === "inbox") throw new Failure("A card in the Inbox cannot run. Read it, and move it to Ready first.");
  if (running) throw new Failure("That card is running already.");

  const session = createSession(host, { title }).id;
  // Claimed before the first wait, so that a second click cannot start it again.
  const card = updateCard(host, id, { lane: "doing", session, running: 1, status: null, verdict: null });
  try {
    // The first word keeps a card that begins with "/autonomy" or "trance:" from being taken as a command.
    const sent = await agent.send(session, { text: `Task: ${title}\n\n${description}`.trim() }, { relayed: true });
    void sent.done.then((ending) => review(agent, id, ending)).catch((error) => host.log(`Card ${id}: ${error}`));
    return card;
  } catch (error) {
    updateCard(host, id, { lane, running: 0 });
    throw error;
  }
}

function review({ host }: Agent, id: number, ending: Ending): void {
  const { status, error, corrections, verdict } = ending;
  const lines = [error, ...corrections, verdict].filter(Boolean);
  if (lines.length === 0 || status === "refused" || status === "stopped") lines.unshift(UNPROVEN[status]);
  updateCard(host, id, { lane: "review", running: 0, status, verdict: lines.join("\n") });
}

/** Takes to Review the cards whose turn ended while no Mori was there to see it. None runs again by itself. */
export const startBoard: Service = (agent) => {
  const { host } = agent;
  for (const { id, session } of runningCards(host)) {
    if (host.db.get("SELECT 1 FROM running_turns WHERE session = ?", session)) continue;
    const ending = session && latestEntry(host, session, "end");
    review(agent, id, ending || { kind: "end", status: "failed", corrections: [], findings: [] });
  }
  return () => {};
};
