import { runReflection } from "../../agent/memory/background.ts";
import { nextReflection, noteFailure } from "../../agent/memory/queue.ts";
import { explain } from "../../host/failure.ts";
import type { Service } from "./service.ts";

/** A message often follows a reply at once, and would only cut the job short. */
const QUIET_MS = 400;

/** Takes the waiting notes while no turn runs. A new turn cuts a job short, and it waits for the next quiet moment. */
export const startBackground: Service = (agent) => {
  const { host } = agent;
  let quiet = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let working = Promise.resolve();

  async function drain(signal: AbortSignal): Promise<void> {
    for (let job = nextReflection(host); job && !signal.aborted; job = nextReflection(host)) {
      try {
        await runReflection(agent, job, signal);
      } catch (error) {
        if (signal.aborted) return;
        // Nothing is tried again until after the next turn, so a bad key or a spent limit costs nothing while idle.
        host.log(`Notes on conversation ${job.session}: ${explain(error)}`);
        return noteFailure(host, job.session);
      }
    }
  }

  function interrupt(): void {
    clearTimeout(timer);
    quiet.abort();
  }

  function awaitQuiet(): void {
    interrupt();
    if (agent.busy().length > 0) return;
    quiet = new AbortController();
    const { signal } = quiet;
    timer = setTimeout(() => {
      working = working.then(() => drain(signal)).catch((error: unknown) => host.log(`Notes: ${explain(error)}`));
    }, QUIET_MS);
  }

  const unsubscribe = agent.events.on((event) => event.type === "activity" && awaitQuiet());
  awaitQuiet();
  return () => {
    unsubscribe();
    interrupt();
    return working;
  };
};
