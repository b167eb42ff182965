// A run is claimed in the database before it starts, so that no second engine and no restart runs it again.
import { findJob, type Job, setStanding } from "../../actions/schedules/jobs.ts";
import type { Run } from "../../actions/schedules/runs.ts";
import { nextRun } from "../../actions/schedules/timing.ts";
import { today } from "../../agent/meter.ts";
import { readSpending } from "../../agent/spending.ts";
import type { Host } from "../../host/host.ts";
import { identify } from "../../host/identity.ts";

export interface Claim extends Pick<Run, "id" | "due" | "session"> {
  job: Job;
}

/** Claims the job if it is still due. Its next run is counted from now, so all that were missed make one. */
export function claimDue(host: Host, id: number): Claim | undefined {
  return host.db.transaction(() => {
    const now = Date.now();
    const job = findJob(host, id);
    if (!job || job.next === null || job.next > now) return undefined;
    // The person has been asked about today's limit once for this job, which is enough.
    const skipped = job.capped === today() && isDaySpent(host);
    const claim = skipped ? undefined : claimRun(host, job, job.next);
    if (claim || skipped) setStanding(host, id, { next: nextRun(job.timing, now) });
    return claim;
  });
}

/** Gives nothing while the job is running, here or in another process. */
export function claimRun({ db }: Host, job: Job, due: number | null): Claim | undefined {
  const sql = "INSERT OR IGNORE INTO schedule_runs (schedule, due, started, owner) VALUES (?, ?, ?, ?)";
  const { id, changes } = db.run(sql, job.id, due, Date.now(), identify(process.pid) ?? "");
  return changes > 0 ? { id, job, due, session: null } : undefined;
}

export function isDaySpent(host: Host): boolean {
  const { cost, limitDollars, unpriced, limitTokens } = readSpending(host, today());
  return cost >= limitDollars || unpriced >= limitTokens;
}
