import { readingJobs } from "../read/jobs.ts";
import { writingJobs } from "../writing-jobs.ts";

/** Each job loads its own code. Its input and result must survive `structuredClone`. */
const JOBS = { ...readingJobs, ...writingJobs };

export type JobName = keyof typeof JOBS;
type Job<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;
export type JobInput<Name extends JobName> = Parameters<Job<Name>>[0];
export type JobResult<Name extends JobName> = Awaited<ReturnType<Job<Name>>>;

/** Runs a job on the calling thread. */
export async function perform<Name extends JobName>(name: Name, input: JobInput<Name>): Promise<JobResult<Name>> {
  const job = (await JOBS[name]()) as (input: unknown) => unknown;
  return (await job(input)) as JobResult<Name>;
}
