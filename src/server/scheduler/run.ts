import { grantsOf, nameOf } from "../../actions/schedules/grants.ts";
import { showTime } from "../../actions/schedules/timing.ts";
import type { Agent } from "../../agent/agent.ts";
import { type Ending, latestEntry, saveEntry } from "../../agent/entries.ts";
import { createSession } from "../../agent/sessions.ts";
import { explain } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import type { Claim } from "./claims.ts";
import { endedEarly, settle, tell } from "./settle.ts";

export { claimDue, claimRun } from "./claims.ts";
export { settleOrphan } from "./settle.ts";

/** A run that starts later than this says that it is late. */
const LATE_MS = 5 * 60_000;

/** Carries out a claimed run in a conversation of its own, and records how it ended. */
export async function carryOut(agent: Agent, claim: Claim, signal: AbortSignal): Promise<void> {
  const { host } = agent;
  const { job } = claim;
  let ending: Ending;
  let announced = false;
  try {
    const { id } = createSession(host, {
      title: job.name,
      model: job.model,
      cwd: job.reminder ? undefined : job.folder,
    });
    claim.session = id;
    host.db.run("UPDATE schedule_runs SET session = ? WHERE id = ?", id, claim.id);
    host.changes.emit("schedules");
    ending = await (job.reminder ? remind(host, claim, id) : work(agent, claim, id, signal));
    const unsent = ending.status === "done" && failedSend(host, id);
    if (unsent) ending = { ...ending, status: "failed", error: unsent };
    announced = !unsent;
  } catch (error) {
    ending = endedEarly(explain(error));
  }
  await settle(host, claim, ending, announced);
}

async function work(agent: Agent, claim: Claim, session: string, signal: AbortSignal): Promise<Ending> {
  const { done } = await agent.send(session, { text: briefing(agent.host, claim) }, { job: String(claim.job.id) });
  const stop = (): Promise<void> => agent.stop(session);
  if (signal.aborted) void stop();
  signal.addEventListener("abort", stop);
  return done;
}

/** A turn that owns up to a failed send ends as done, but nobody reads its reply, and the job has not done its work. */
function failedSend(host: Host, session: string): string | undefined {
  const latest = host.db.all<{ status: string; detail: string }>(
    "SELECT max(id), status, detail FROM journal WHERE turn = ? AND action GLOB 'send_*' GROUP BY action",
    latestEntry(host, session, "end")?.turn ?? "",
  );
  return latest.find(({ status }) => status === "failed")?.detail;
}

async function remind(host: Host, claim: Claim, session: string): Promise<Ending> {
  const text = `${claim.job.prompt}${lateness(claim)}`;
  saveEntry(host, session, crypto.randomUUID(), { kind: "notice", text });
  const shown = await tell(host, "Reminder", text);
  const verdict = shown
    ? "Shown as a notification."
    : "This computer showed no notification; it is in the conversation.";
  return { kind: "end", status: "done", verdict, corrections: [], findings: [] };
}

function briefing(host: Host, claim: Claim): string {
  const { id, prompt } = claim.job;
  const grants = grantsOf(host, id).map(nameOf);
  const allowed = grants.length > 0 ? ` Sending to ${grants.join(", ")} is approved.` : "";
  // A prompt that begins with a slash is not to be taken as a command.
  return `${prompt.startsWith("/") ? "Task: " : ""}${prompt}

(A run of scheduled job ${id}: do the work now, and do not schedule it again. Nobody is here to reply.${allowed})${lateness(claim)}`;
}

function lateness({ due, job }: Claim): string {
  return due !== null && Date.now() - due > LATE_MS ? `\n(This was due on ${showTime(due, job.timing.zone)}.)` : "";
}
