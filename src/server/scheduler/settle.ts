// What the end of a run means for its job: its history, another try, or a pause.
import { findJob, type Job, type Standing, setStanding } from "../../actions/schedules/jobs.ts";
import type { Run } from "../../actions/schedules/runs.ts";
import { type Ending, latestEntry } from "../../agent/entries.ts";
import { readMeter, today } from "../../agent/meter.ts";
import { closeInterrupted } from "../../agent/running.ts";
import type { Host } from "../../host/host.ts";
import { notify } from "../../host/notify.ts";
import { tellPhone } from "../phone/tell.ts";
import { type Claim, isDaySpent } from "./claims.ts";

const MOST_FAILURES = 3;
/** A computer that has just woken often has no network yet. */
const RETRY_MINUTES = [1, 5, 30, 120];

const LEADS: Record<Ending["status"], string> = {
  done: "",
  failed: "",
  refused: "A step was blocked or not approved.",
  stopped: "Stopped before it finished.",
};

export function endedEarly(error: string): Ending {
  return { kind: "end", status: "failed", error, corrections: [], findings: [] };
}

/** Ends a run whose process died. It is not run again, since it may have done part of its work. */
export async function settleOrphan(host: Host, run: Pick<Run, "id" | "schedule" | "session" | "due">): Promise<void> {
  const job = findJob(host, run.schedule);
  if (!job) return;
  closeInterrupted(host);
  const ending = run.session && latestEntry(host, run.session, "end");
  await settle(host, { ...run, job }, ending || endedEarly("Mori was closed as this run began."), false);
}

/** `announced` says that the desktop has shown the ending already, as it does for every turn. */
export async function settle(host: Host, claim: Claim, ending: Ending, announced: boolean): Promise<void> {
  const { db } = host;
  const { status, error, corrections } = ending;
  const verdict = host.secrets.mask([LEADS[status], error, ...corrections, ending.verdict].filter(Boolean).join("\n"));
  const { cost, unpriced } = readMeter(host, `session ${claim.session}`);
  const change = db.transaction(() => {
    const { changes } = db.run(
      `UPDATE schedule_runs SET owner = NULL, ended = ?, status = ?, verdict = ?, cost = ?, unpriced = ?
       WHERE id = ? AND owner IS NOT NULL`,
      ...[Date.now(), status, verdict, cost, unpriced, claim.id],
    );
    const job = findJob(host, claim.job.id);
    if (changes === 0 || !job) return undefined;
    const sql = "UPDATE schedules SET runs = runs + 1, cost = cost + ?, unpriced = unpriced + ? WHERE id = ?";
    db.run(sql, cost, unpriced, job.id);
    const change = standingAfter(host, job, claim, ending, verdict);
    setStanding(host, job.id, change);
    return change;
  });

  if (!change || change.retries || status === "done" || status === "stopped") return;
  const text = change.note ?? `A scheduled run did not finish. ${verdict}`;
  await tell(host, claim.job.name, text, change.paused || !announced);
}

function standingAfter(host: Host, job: Job, claim: Claim, ending: Ending, verdict: string): Partial<Standing> {
  const { status, trouble } = ending;
  if (status === "done") return { failures: 0, retries: 0, capped: null };
  if (status === "stopped" || job.paused) return {};
  // The limit is no fault of this job's, and tomorrow it is lifted.
  if (status === "failed" && !trouble && isDaySpent(host)) return { capped: today() };

  const wait = RETRY_MINUTES[job.retries];
  const untouched = !claim.session || !latestEntry(host, claim.session, "assistant");
  if (trouble === "unavailable" && untouched && claim.due !== null && wait)
    return { retries: job.retries + 1, next: Math.min(Date.now() + wait * 60_000, job.next ?? Infinity) };

  const failures = job.failures + 1;
  const hopeless = trouble === "auth" || trouble === "quota";
  if (job.next === null || (!hopeless && failures < MOST_FAILURES)) return { failures, retries: 0 };
  const why = hopeless ? "since no run can work until this is mended" : `after ${failures} failed runs in a row`;
  return { failures, retries: 0, paused: true, next: null, note: `It paused itself, ${why}. ${verdict}`.trim() };
}

/** Tells the paired phone, and the desktop too unless it knows. Says whether the desktop showed it. */
export async function tell(host: Host, title: string, text: string, desktop = true): Promise<boolean> {
  tellPhone(host, `${title}: ${text}`);
  return desktop && notify(host, title, text);
}
