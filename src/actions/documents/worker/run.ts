import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { Failure } from "../../../host/failure.ts";
import type { Host } from "../../../host/host.ts";
import { isCompiled } from "../../../host/runtime/runtime.ts";
import type { JobInput, JobName, JobResult } from "./jobs.ts";
import type { Reply } from "./thread.ts";

const MOST_THREADS = 4;
/** A thread holds on to the memory of its largest job, so an idle one is let go. */
const IDLE_MS = 60_000;

/** Runs a heavy job off the engine's thread. Aborting ends the thread, so a job should compute and not write. */
export function runJob<Name extends JobName>(
  host: Host,
  name: Name,
  input: JobInput<Name>,
  signal: AbortSignal,
): Promise<JobResult<Name>> {
  return host.use(createPool).run({ name, input }, signal) as Promise<JobResult<Name>>;
}

function createPool(): { run(job: object, signal: AbortSignal): Promise<unknown>; close(): void } {
  const threads = new Set<Worker>();
  const idle = new Map<Worker, NodeJS.Timeout>();
  const turns = new EventTarget();

  function start(): Worker {
    const entry = isCompiled ? "./actions/documents/worker/thread.js" : "./thread.ts";
    const thread = new Worker(new URL(entry, import.meta.url));
    thread.on("error", () => end(thread));
    threads.add(thread);
    return thread;
  }

  function end(thread: Worker): void {
    clearTimeout(idle.get(thread));
    idle.delete(thread);
    threads.delete(thread);
    void thread.terminate();
  }

  async function run(job: object, signal: AbortSignal): Promise<unknown> {
    while (idle.size === 0 && threads.size >= MOST_THREADS) await once(turns, "free", { signal });
    signal.throwIfAborted();
    const thread = [...idle.keys()].at(-1) ?? start();
    clearTimeout(idle.get(thread));
    idle.delete(thread);
    thread.ref();
    let reply: Reply;
    try {
      thread.postMessage(job);
      [reply] = await once(thread, "message", { signal });
      thread.unref();
      // An unexpected error may have left a WebAssembly library's memory in disorder.
      if ("error" in reply && !reply.expected) end(thread);
      else idle.set(thread, setTimeout(end, IDLE_MS, thread).unref());
    } catch (error) {
      end(thread);
      throw error;
    } finally {
      turns.dispatchEvent(new Event("free"));
    }
    if ("error" in reply) throw new (reply.expected ? Failure : Error)(reply.error);
    return reply.result;
  }

  return { run, close: () => threads.forEach(end) };
}
