import * as z from "zod";
import { defaultFolder } from "../../actions/paths.ts";
import { JobChange, NewJob, When } from "../../actions/schedules/fields.ts";
import { grantsOf, nameOf } from "../../actions/schedules/grants.ts";
import { getJob, type Job, listJobs, removeJob } from "../../actions/schedules/jobs.ts";
import { listRuns, type Run } from "../../actions/schedules/runs.ts";
import { Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { type Route, route } from "../route.ts";
import { scheduling } from "../scheduler/scheduler.ts";

export interface JobView extends Omit<Job, "retries" | "capped"> {
  /** The timing in words. */
  when: string;
  send_to: string[];
  last?: Run;
}

export interface TimingPreview {
  when: string;
  /** In words, in the job's zone. */
  next: string[];
}

async function view(host: Host, { retries, capped, ...job }: Job): Promise<JobView> {
  const { inWords } = await import("../../actions/schedules/timing.ts");
  const [last] = listRuns(host, job.id, 1);
  return { ...job, when: inWords(job.timing), send_to: grantsOf(host, job.id).map(nameOf), last };
}

async function save(host: Host, given: JobChange, id?: string): Promise<JobView> {
  const { draftJob, saveDraft } = await import("../../actions/schedules/draft.ts");
  await host.secrets.load();
  const before = id === undefined ? undefined : getJob(host, Number(id));
  return view(host, saveDraft(host, await draftJob(host, defaultFolder(host), given, before)));
}

export const scheduleRoutes: Route[] = [
  route({
    method: "GET",
    path: "/schedules",
    summary: "The scheduled jobs, each with its grants, its latest run and the cost of all its runs",
    handle: ({ agent: { host } }) => Promise.all(listJobs(host).map((job) => view(host, job))),
  }),
  route({
    method: "POST",
    path: "/schedules",
    summary: "Schedule a job; `send_to` is its standing grant",
    body: NewJob,
    handle: ({ agent, body }) => save(agent.host, body),
  }),
  route({
    method: "GET",
    path: "/schedules/preview",
    summary: "A timing in words, with its next three runs",
    query: When,
    async handle({ query }): Promise<TimingPreview> {
      const { firstRun, inWords, nextRuns, readTiming, showTime } = await import("../../actions/schedules/timing.ts");
      const timing = readTiming(query, Date.now());
      const first = firstRun(timing, Date.now());
      const next = [first, ...nextRuns(timing, first, 2)].map((time) => showTime(time, timing.zone));
      return { when: inWords(timing), next };
    },
  }),
  route({
    method: "PATCH",
    path: "/schedules/{id}",
    summary: "Change, pause or resume a job",
    body: JobChange,
    handle: ({ agent, params, body }) => save(agent.host, body, params.id),
  }),
  route({
    method: "DELETE",
    path: "/schedules/{id}",
    summary: "Remove a job with its history and grants, and stop it if it is running",
    handle: ({ agent, params }) => removeJob(agent.host, Number(params.id)),
  }),
  route({
    method: "POST",
    path: "/schedules/{id}/run",
    summary: "Run a job now, beside its schedule",
    async handle({ agent: { host }, params }) {
      const { scheduler } = host.use(scheduling);
      if (!scheduler) throw new Failure("The scheduler did not start. The reason is in mori.log, in the data folder.");
      await scheduler.runNow(Number(params.id));
      return listRuns(host, Number(params.id), 1)[0];
    },
  }),
  route({
    method: "GET",
    path: "/schedules/{id}/runs",
    summary: "A job's runs, the latest first; `before` is the id of a run",
    query: z.object({
      limit: z.coerce.number().int().min(1).max(1000).default(50),
      before: z.coerce.number().int().optional(),
    }),
    handle: ({ agent: { host }, params, query }) =>
      listRuns(host, getJob(host, Number(params.id)).id, query.limit, query.before),
  }),
];
