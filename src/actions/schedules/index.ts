import * as z from "zod";
import { type Action, defineAction, type Plan } from "../action.ts";
import type { Scope } from "../scope.ts";
import { JobChange, NewJob } from "./fields.ts";
import { getJob, type Job, listJobs, pauseJob, removeJob } from "./jobs.ts";

const id = z.coerce.number().int();
const RUNS_SHOWN = 20;

async function planSaving(given: JobChange, { host, cwd }: Scope, before?: Job): Promise<Plan> {
  const { draftJob, saveDraft } = await import("./draft.ts");
  const { preview, summarize, warnings } = await import("./words.ts");
  const draft = await draftJob(host, cwd, given, before);
  return {
    summary: `${before ? "Change the scheduled job" : "Schedule"} "${draft.terms.name}"`,
    preview: preview(host, draft),
    effects: [{ kind: "consent", reason: "a scheduled job runs while you are away" }],
    run: () => ({ text: [summarize(host, saveDraft(host, draft), 0), ...warnings(host)].join("\n") }),
  };
}

const create = defineAction({
  name: "create_schedule",
  description:
    "Schedule a job or set a reminder (remind me): once at a later time, or recurring every hour, day, morning, week " +
    "or month (hourly, daily, weekly, monthly, cron). If the job will send mail or messages, list them in send_to.",
  input: NewJob,
  plan: (given, scope) => planSaving(given, scope),
});

const list = defineAction({
  name: "list_schedules",
  description: "List the scheduled jobs and reminders, with next run and cost. With an id, that job's run history.",
  input: z.strictObject({ id: id.optional() }),
  plan: ({ id }, { host }) => ({
    summary: "List the scheduled jobs",
    effects: [],
    async run() {
      const { summarize, warnings } = await import("./words.ts");
      const jobs = id === undefined ? listJobs(host) : [getJob(host, id)];
      if (jobs.length === 0) return { text: "Nothing is scheduled." };
      const texts = jobs.map((job) => summarize(host, job, id === undefined ? 1 : RUNS_SHOWN));
      return { text: [...warnings(host), ...texts].join("\n\n") };
    },
  }),
});

const change = defineAction({
  name: "change_schedule",
  description:
    "Change or reschedule a scheduled job or reminder, or resume it with paused: false. " +
    "Give only what changes; a new time or send_to replaces the old one whole.",
  input: JobChange.extend({ id }),
  plan: ({ id, ...given }, scope) => planSaving(given, scope, getJob(scope.host, id)),
});

const pause = defineAction({
  name: "pause_schedule",
  description: "Pause a scheduled job or reminder, so that it stops running until it is resumed.",
  input: z.strictObject({ id }),
  plan: ({ id }, { host, job }) => ({
    summary: `Pause the scheduled job "${getJob(host, id).name}"`,
    // A job that has found what it was waiting for may end itself.
    effects: job === String(id) ? [] : [{ kind: "consent", reason: "the job will not run until you resume it" }],
    run() {
      pauseJob(host, id, job === String(id) ? "It paused itself in its latest run." : null);
      return { text: `Job ${id} is paused.` };
    },
  }),
});

const remove = defineAction({
  name: "remove_schedule",
  description: "Remove (cancel, delete) a scheduled job or reminder, with its history and grants.",
  input: z.strictObject({ id }),
  plan({ id }, { host }) {
    const { name, prompt } = getJob(host, id);
    return {
      summary: `Remove the scheduled job "${name}"`,
      preview: prompt,
      effects: [{ kind: "consent", reason: "it deletes the job, with its history and its grants" }],
      run() {
        removeJob(host, id);
        return { text: `Job ${id} is removed.` };
      },
    };
  },
});

export const scheduleActions: Action[] = [create, list, change, pause, remove];
