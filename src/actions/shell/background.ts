// Watches, lists, reads and stops the commands that go on running.
import { setTimeout as sleep } from "node:timers/promises";
import { explain, Failure } from "../../host/failure.ts";
import type { Outcome, Plan } from "../action.ts";
import type { Scope } from "../scope.ts";
import type { BackgroundInput } from "./index.ts";
import { addJob, type Job, jobsOf } from "./jobs.ts";
import { describeExit, type Launched, oneLine } from "./launch.ts";
import { accepts, announcedPorts, listeningPorts } from "./ports.ts";

const MOST_RUNNING = 20;
const LOOK_MS = 50;
const SLOWEST_LOOK_MS = 5000;
/** A server may take this long to open its port. */
const WATCH_MS = 120_000;

export function assertRoom({ host, session }: Scope): void {
  if (jobsOf(host, session).filter(({ ending }) => !ending).length < MOST_RUNNING) return;
  throw new Failure(`${MOST_RUNNING} commands already run in the background. Stop some with background_commands.`);
}

/** Keeps a command as a job, and gives it until `waitMs` to end or to open a port. */
export async function keep(
  launched: Launched,
  given: Pick<Job, "command" | "outside"> & { waitMs: number },
  scope: Scope,
): Promise<Job> {
  const job = addJob(scope.host, { ...launched, ...given, session: scope.session });
  const began = Date.now();
  do {
    await sleep(LOOK_MS);
    await refresh(job, scope);
  } while (!job.ending && job.ports.size === 0 && Date.now() - began < given.waitMs);
  void watch(job, scope).catch((error) => scope.host.log(`While watching a command: ${explain(error)}`));
  return job;
}

async function watch(job: Job, scope: Scope): Promise<void> {
  const began = Date.now();
  for (let pause = LOOK_MS; !job.ending; pause = Math.min(pause * 1.5, SLOWEST_LOOK_MS)) {
    await sleep(pause, undefined, { ref: false });
    await refresh(job, Date.now() - began < WATCH_MS && job.ports.size === 0 ? scope : undefined);
  }
}

/** Notes whether a job has ended and, for a turn that is to prove them, which ports it has opened. */
async function refresh(job: Job, scope?: Scope): Promise<void> {
  const { exit } = job.state;
  if (job.ending || (!exit && !scope)) return;
  const pids = await job.child.pids();
  if (exit && pids.length === 0) job.ending ??= describeExit(exit);
  else if (scope) expectPorts(job, await listeningPorts(pids), scope);
}

function expectPorts(job: Job, ports: number[], { evidence }: Scope): void {
  for (const port of ports) {
    job.ports.add(port);
    const subject = addressOf(port);
    evidence.checks.set(subject, { subject, claim: "is listening", slow: true, confirm: (s) => accepts(port, s) });
  }
}

const addressOf = (port: number): string => `http://localhost:${port}`;

/** What a job has printed since it was last read, and how it stands. */
export async function report(job: Job, scope: Scope): Promise<Outcome> {
  job.drain();
  const printed = await job.output.take();
  // Where the system does not show a process's ports, its own word is what the turn checks.
  if (job.ports.size === 0 && !job.ending) expectPorts(job, announcedPorts(printed), scope);
  return { text: `${printed.replace(/(?<=[^\n])$/, "\n")}[${standing(job)}]`, outside: job.outside };
}

function standing({ id, ending, ports }: Job): string {
  const serving = ports.size > 0 ? `, listening on ${[...ports].map(addressOf).join(", ")}` : "";
  return `background command ${id}: ${ending ?? `running${serving}`}`;
}

/** A server that was stopped on purpose is no longer expected to answer. */
export async function forgetEnded(scope: Scope): Promise<void> {
  const jobs = jobsOf(scope.host, scope.session);
  for (const job of jobs) await refresh(job);
  const served = new Set(jobs.flatMap(({ ending, ports }) => (ending ? [] : [...ports])));
  for (const port of jobs.flatMap(({ ports }) => [...ports])) {
    if (!served.has(port)) scope.evidence.checks.delete(addressOf(port));
  }
}

export function planBackground({ id, stop }: BackgroundInput, scope: Scope): Plan {
  const jobs = jobsOf(scope.host, scope.session);
  if (id === undefined && !stop) {
    return {
      summary: "List the background commands",
      effects: [],
      async run() {
        for (const job of jobs) await refresh(job);
        const lines = jobs.map((job) => `${standing(job)}: ${oneLine(job.command)}`);
        return { text: lines.join("\n") || "No command runs in the background." };
      },
    };
  }
  const job = jobs.find((each) => each.id === id);
  if (!job)
    throw new Failure("Give the id of one of this conversation's background commands. With no id, they are listed.");
  return {
    summary: `${stop ? "Stop" : "Read the output of"} ${oneLine(job.command)}`,
    // Ending what the conversation itself started needs no permission, whatever the level.
    effects: [],
    async run() {
      await refresh(job, stop ? undefined : scope);
      if (stop) {
        job.ending ??= "stopped";
        await job.child.end();
        await forgetEnded(scope);
      }
      return report(job, scope);
    },
  };
}
