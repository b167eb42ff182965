import { listGoals, updateGoal } from "../../actions/board/goals.ts";
import { Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import type { Agent } from "../agent.ts";
import { countMessages, cutByCount, DUE_MESSAGES } from "../context/cuts.ts";
import { type Assignment, reflect } from "../context/reflect.ts";
import { digest, summarise } from "../context/summary.ts";
import { entriesOf, latestEntry, type Saved, saveEntry } from "../entries.ts";
import { fastModel, resolveModel } from "../providers/resolve.ts";
import { metered } from "../spending.ts";
import { mayHoldFacts, mineFacts } from "./mining.ts";
import { noteDone, type Reflection } from "./queue.ts";

/** The summary, new facts and progress on goals, in one request to the fast model, or in none if nothing is due. */
export async function runReflection(
  agent: Agent,
  { session, since, model: id }: Reflection,
  signal: AbortSignal,
): Promise<void> {
  const { host } = agent;
  const epoch = latestEntry(host, session, "epoch");
  const recent = entriesOf(host, session, { from: since, stepsFrom: since });
  const window =
    epoch && (latestEntry(host, session, "summary")?.id ?? 0) < epoch.id ? entriesOf(host, session, epoch) : [];
  const upTo = countMessages(window) >= DUE_MESSAGES ? cutByCount(window) : undefined;
  const assignments = host.settings.get().learning ? [...facts(host, session, recent), ...goals(host, recent)] : [];

  if (upTo || assignments.length > 0) {
    const { model } = await resolveModel(host, id);
    if (model.id !== id)
      throw new Failure(`${id} is no longer set up, and its conversation goes to no other provider.`);
    const fast = metered(agent, await fastModel(host, model), { session, turn: `notes ${session} ${since}` });
    if (upTo) {
      const summary = await summarise(
        fast,
        epoch?.summary,
        window.filter((entry) => entry.id < upTo),
        signal,
        assignments,
      );
      // The window may have been moved or cleared meanwhile.
      if (latestEntry(host, session, "epoch")?.id === epoch?.id)
        saveEntry(host, session, "", { kind: "summary", summary, upTo });
    } else {
      await reflect(fast, assignments, signal);
    }
  }
  noteDone(host, session, recent.at(-1)?.id ?? since);
}

function facts(host: Host, session: string, entries: Saved[]): Assignment[] {
  // Where the user had something remembered or forgotten, their wish stands as it is.
  const settled = new Set(
    entries
      .filter((entry) => entry.kind === "result" && /^(remember|forget)$/.test(entry.action))
      .map(({ turn }) => turn),
  );
  const said = entries
    .flatMap((entry) => (entry.kind === "user" && !entry.relayed && !settled.has(entry.turn) ? [entry] : []))
    .filter(({ text }) => mayHoldFacts(text));
  return said.length > 0 ? [mineFacts(host, session, said)] : [];
}

function goals(host: Host, entries: Saved[]): Assignment[] {
  const active = listGoals(host, "active");
  const eventful = entries.some(
    (entry) => entry.kind === "result" || (entry.kind === "user" && /\b(I|we)\b/.test(entry.text)),
  );
  if (active.length === 0 || !eventful) return [];
  const listed = active.map(({ title, progress }, i) => `${i + 1}. ${title}${progress ? ` (${progress})` : ""}`);
  const work = entries.map(digest).filter(Boolean).join("\n").slice(-6000).toWellFormed();
  const judge: Assignment = {
    material: `<goals>\n${listed.join("\n")}\n</goals>\n<recent_work>\n${work}\n</recent_work>`,
    instruction:
      "For each goal that <recent_work> really advanced, write a line `GOAL: its number, where it stands now in one sentence`. Leave out the others.",
    take({ lines }) {
      for (const line of lines("GOAL")) {
        const [, number, progress] = /^(\d+)\W+(.+)$/.exec(line) ?? [];
        const goal = active[Number(number) - 1];
        if (goal && progress) updateGoal(host, goal.id, { progress: progress.slice(0, 300) });
      }
    },
  };
  return [judge];
}
