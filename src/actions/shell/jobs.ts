// The commands that are still running after their call has returned. Light, since the gate asks about their ports.
import type { Host } from "../../host/host.ts";
import type { Launched } from "./launch.ts";

const MOST_ENDED = 50;

export interface Job extends Launched {
  /** Counted within its conversation. */
  id: number;
  session: string;
  command: string;
  ports: Set<number>;
  /** Where its output comes from, when it reaches the network. */
  outside?: string;
  /** How it ended, once it has. */
  ending?: string;
}

function createJobs(): { all: Job[] } {
  return { all: [] };
}

export function jobsOf(host: Host, session: string): Job[] {
  return host.use(createJobs).all.filter((job) => job.session === session);
}

export function addJob(host: Host, given: Omit<Job, "id" | "ports">): Job {
  const jobs = host.use(createJobs);
  const job = { ...given, id: (jobsOf(host, given.session).at(-1)?.id ?? 0) + 1, ports: new Set<number>() };
  const stale = new Set(jobs.all.filter(({ ending }) => ending).slice(0, -MOST_ENDED));
  jobs.all = [...jobs.all.filter((each) => !stale.has(each)), job];
  return job;
}

/** Whether a background command of this Mori serves this loopback port. */
export function servesPort(host: Host, port: number): boolean {
  return host.use(createJobs).all.some(({ ports, ending }) => !ending && ports.has(port));
}
