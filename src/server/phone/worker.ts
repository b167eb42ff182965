import { setTimeout as sleep } from "node:timers/promises";

export interface Worker {
  wake(): void;
  done: Promise<void>;
}

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 60_000;

/** Runs `step` for as long as it finds work, and then sleeps until woken. After errors it pauses, longer each time. */
export function startWorker(
  step: () => Promise<boolean>,
  onError: (error: unknown) => void,
  signal: AbortSignal,
): Worker {
  let woken = Promise.withResolvers<void>();
  const wake = (): void => woken.resolve();
  signal.addEventListener("abort", wake);

  async function run(): Promise<void> {
    for (let failures = 0; !signal.aborted; ) {
      woken = Promise.withResolvers();
      try {
        if (!(await step())) await woken.promise;
        failures = 0;
      } catch (error) {
        if (!signal.aborted) onError(error);
        await rest(Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** failures++), signal);
      }
    }
  }
  return { wake, done: run() };
}

/** Ends early, and quietly, when the signal aborts. */
export function rest(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => {});
}
