import { getJob } from "../../actions/schedules/jobs.ts";
import type { Run } from "../../actions/schedules/runs.ts";
import type { Agent } from "../../agent/agent.ts";
import { explain, Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { identify, isAlive } from "../../host/identity.ts";
import type { Claim } from "./claims.ts";

/** Timers do not count sleep, and other processes send no events, so the clock and the table are read this often. */
const LOOK_MS = 15_000;
/** After a long sleep every job is due at once. */
const MOST_AT_ONCE = 3;

const WAITING = `SELECT id, next, reminder FROM schedules
  WHERE next <= ? AND id NOT IN (SELECT schedule FROM schedule_runs WHERE owner IS NOT NULL) ORDER BY next`;

type Runner = typeof import("./run.ts");

/** Where the routes find the scheduler that the service started. */
export function scheduling(): { scheduler?: Scheduler } {
  return {};
}

/** Starts each job when it is due. While none is, it holds one timer and loads nothing. */
export class Scheduler {
  readonly #agent: Agent;
  readonly #host: Host;
  readonly #owner = identify(process.pid) ?? "";
  readonly #live = new Map<Claim, { stop: AbortController; done: Promise<void> }>();
  readonly #unsubscribe: () => void;
  #timer?: ReturnType<typeof setTimeout>;
  #looking = Promise.resolve();
  #version?: number;
  #closed = false;

  constructor(agent: Agent) {
    const { db } = agent.host;
    this.#agent = agent;
    this.#host = agent.host;
    for (const { owner } of db.all<{ owner: string }>("SELECT owner FROM schedulers"))
      if (!isAlive(owner)) db.run("DELETE FROM schedulers WHERE owner = ?", owner);
    db.run("INSERT OR IGNORE INTO schedulers VALUES (?)", this.#owner);
    this.#unsubscribe = agent.events.on((event) => {
      if (event.type === "question" || (event.type === "changed" && event.topic === "schedules")) this.#lookIn(0);
    });
    this.#lookIn(0);
  }

  /** Starts whatever is due by the wall clock. Resolves once it has started. */
  look(): Promise<void> {
    this.#looking = this.#looking.then(async () => {
      if (this.#closed) return;
      try {
        await this.#startDue();
      } catch (error) {
        this.#host.log(`Schedules: ${explain(error)}`);
        this.#lookIn(LOOK_MS);
      }
    });
    return this.#looking;
  }

  /** Runs a job once, paused or not, and leaves its next run as it is. */
  async runNow(id: number): Promise<void> {
    const runner = await import("./run.ts");
    if (this.#closed) throw new Failure("Mori is closing.");
    const claim = runner.claimRun(this.#host, getJob(this.#host, id), null);
    if (!claim) throw new Failure("That job is running already.");
    this.#start(runner, claim);
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#unsubscribe();
    clearTimeout(this.#timer);
    await this.#looking;
    for (const { stop } of this.#live.values()) stop.abort();
    await Promise.all(Array.from(this.#live.values(), ({ done }) => done));
    this.#host.db.run("DELETE FROM schedulers WHERE owner = ?", this.#owner);
  }

  #lookIn(ms: number): void {
    clearTimeout(this.#timer);
    if (!this.#closed) this.#timer = setTimeout(() => this.look(), ms);
  }

  async #startDue(): Promise<void> {
    const host = this.#host;
    const { db } = host;
    this.#noticeOthers();
    const now = Date.now();
    const coming = db.get<{ next: number | null }>("SELECT min(next) AS next FROM schedules WHERE next > ?", now);
    // Set before any wait, so that a change made meanwhile can bring the next look forward.
    this.#lookIn(Math.min(LOOK_MS, (coming?.next ?? Infinity) - now));

    const open = db.all<Run & { owner: string }>("SELECT * FROM schedule_runs WHERE owner IS NOT NULL");
    const mine = new Set(Array.from(this.#live.keys(), ({ id }) => id));
    // Its job was removed.
    for (const [claim, { stop }] of this.#live) if (!open.some(({ id }) => id === claim.id)) stop.abort();
    // A run of this process that is not live is one whose end a full disk kept from being saved.
    const orphans = open.filter(({ id, owner }) => (owner === this.#owner ? !mine.has(id) : !isAlive(owner)));
    const due = db.all<{ id: number; reminder: number }>(WAITING, now);
    if (orphans.length + due.length === 0) return;

    const runner = await import("./run.ts");
    for (const orphan of orphans) await runner.settleOrphan(host, orphan);
    for (const { id, reminder } of due) {
      if (this.#closed || (!reminder && this.#working() >= MOST_AT_ONCE)) continue;
      const claim = runner.claimDue(host, id);
      if (claim) this.#start(runner, claim);
    }
  }

  /** The screen hears of what other processes wrote only from here. */
  #noticeOthers(): void {
    const version = this.#host.db.get<{ data_version: number }>("PRAGMA data_version")?.data_version;
    if (version !== (this.#version ?? version)) this.#host.changes.emit("schedules");
    this.#version = version;
  }

  /** A run that waits for the person does not hold up the others. */
  #working(): number {
    const asking = new Set<string | null>(this.#agent.questions.pending().map(({ session }) => session));
    return [...this.#live.keys()].filter(({ session, job }) => !job.reminder && !asking.has(session)).length;
  }

  #start(runner: Runner, claim: Claim): void {
    const stop = new AbortController();
    const done = runner
      .carryOut(this.#agent, claim, stop.signal)
      .catch((error: unknown) => this.#host.log(`Scheduled job ${claim.job.id}: ${explain(error)}`))
      .finally(() => {
        this.#live.delete(claim);
        this.#lookIn(0);
      });
    this.#live.set(claim, { stop, done });
  }
}
