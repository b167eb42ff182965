import { type Ending, latestEntry, type Saved, type UserEntry } from "./entries.ts";
import { excerpt } from "./excerpt.ts";
import { closeTask, learn, type Step, taskOf } from "./memory/ledger.ts";
import { queueReflection } from "./memory/queue.ts";
import { termsOf } from "./memory/terms.ts";
import type { Turn } from "./turn.ts";

/** Follows a turn, and returns what to call when it ends. Whatever needs a model is only queued. */
export function follow(turn: Turn, message: Saved<UserEntry>): (ending: Ending, quitting: boolean) => void {
  const { host } = turn.agent;
  const session = turn.session.id;
  const steps: Step[] = [];
  const resumed = taskOf(host, session);
  // "Yes" or "go ahead" names no task, and its steps must not return as advice at the next "yes".
  const followsUp = termsOf(message.text.slice(0, 1000)).length < 3 && latestEntry(host, session, "end");
  // Nor must words that others may have written.
  const task = message.relayed || followsUp ? undefined : message.text;
  turn.thread.appended.on((entry) => {
    if (entry.kind !== "result") return;
    const { action, summary, status, outside, text } = entry;
    steps.push({ action, summary, status, outside, complaint: status === "failed" ? excerpt(text, 200) : "" });
  });

  return (ending, quitting) => {
    const stopped = turn.signal.aborted;
    const cutShort = stopped ? quitting : ending.error !== undefined && (steps.length > 0 || resumed !== undefined);
    // A greeting leaves an unfinished task as it is.
    const talked = resumed !== undefined && latestEntry(host, session, "route")?.route === "chat";
    host.db.transaction(() => {
      if (!cutShort && !talked) closeTask(host, session);
      // Neither Stop nor a provider's trouble says anything about how the task is done.
      if (host.settings.get().learning && !stopped && !ending.trouble) learn(host, session, task, steps, ending);
      // A scheduled job says the same at every run, and nobody is there to tell anything new.
      if (turn.model && !turn.options.job) queueReflection(host, session, message.id, turn.model.id);
    });
  };
}
