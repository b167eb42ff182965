import type { Ending, Saved, UserEntry } from "./entries.ts";
import { excerpt } from "./excerpt.ts";
import { closeTask, learn, type Step } from "./memory/ledger.ts";
import { queueReflection } from "./memory/queue.ts";
import type { Turn } from "./turn.ts";

/** Follows a turn, and returns what to call when it ends. Whatever needs a model is only queued. */
export function follow(turn: Turn, message: Saved<UserEntry>): (ending: Ending, quitting: boolean) => void {
  const { host } = turn.agent;
  const session = turn.session.id;
  const steps: Step[] = [];
  turn.thread.appended.on((entry) => {
    if (entry.kind !== "result") return;
    const { action, summary, status, outside, text } = entry;
    steps.push({ action, summary, status, outside, complaint: status === "failed" ? excerpt(text, 200) : "" });
  });

  return (ending, quitting) => {
    const cutShort = ending.status === "stopped" ? quitting : ending.error !== undefined && steps.length > 0;
    host.db.transaction(() => {
      if (!cutShort) closeTask(host, session);
      if (host.settings.get().learning) learn(host, session, message.text, steps, ending);
      // A scheduled job says the same at every run, and nobody is there to tell anything new.
      if (turn.model && !turn.options.job) queueReflection(host, session, message.id, turn.model.id);
    });
  };
}
