// A new or changed job, worked out in full before anything is saved, so that what is approved is what is stored.
import { mkdirSync, statSync } from "node:fs";
import { Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import type { Grant } from "../gate/verdict.ts";
import { defaultFolder, resolvePath } from "../paths.ts";
import type { JobChange } from "./fields.ts";
import { readGrants, setGrants } from "./grants.ts";
import { getJob, type Job, type Standing, saveTerms, setStanding, type Terms } from "./jobs.ts";
import { firstRun, readTiming } from "./timing.ts";

export interface Draft {
  /** The job as it was, unless this is a new one. */
  before?: Job;
  terms: Terms;
  /** Left out when they stay as they are. */
  grants?: Grant[];
  standing: Partial<Standing>;
}

const MOST_JOBS = 1000;
const NAME_LENGTH = 60;

export async function draftJob(host: Host, cwd: string, given: JobChange, before?: Job): Promise<Draft> {
  const { mask } = host.secrets;
  const now = Date.now();
  if (!before && host.db.get("SELECT 1 FROM schedules LIMIT 1 OFFSET ?", MOST_JOBS - 1))
    throw new Failure(`There are ${MOST_JOBS} scheduled jobs, which is the limit. Remove some first.`);

  const prompt = mask(given.prompt ?? before?.prompt ?? "");
  const terms: Terms = {
    name: mask(given.name ?? before?.name ?? nameFrom(prompt)).replace(/\s+/g, " "),
    prompt,
    reminder: given.reminder ?? before?.reminder ?? false,
    folder: given.folder ? readFolder(given.folder, host, cwd) : (given.folder ?? before?.folder) || cwd,
    model: (given.model ?? before?.model) || null,
    timing: readTiming(given, now, before?.timing),
  };
  const grants = given.send_to === undefined ? undefined : await readGrants(given.send_to);
  if (terms.reminder && grants?.length)
    throw new Failure("A reminder only notifies you. To send it to someone, make it a task that says so.");

  const retimed = JSON.stringify(terms.timing) !== JSON.stringify(before?.timing);
  const resumed = before?.paused && given.paused === false;
  const next = retimed || resumed ? firstRun(terms.timing, now) : undefined;
  let standing: Partial<Standing> = {};
  if (given.paused) standing = { paused: true, next: null };
  else if (resumed || (retimed && !before?.paused))
    standing = { paused: false, next, note: null, failures: 0, retries: 0 };
  return { before, terms, grants: terms.reminder ? [] : grants, standing };
}

export function saveDraft(host: Host, { before, terms, grants, standing }: Draft): Job {
  if (terms.folder === defaultFolder(host)) mkdirSync(terms.folder, { recursive: true });
  return host.db.transaction(() => {
    const current = before && getJob(host, before.id);
    const same = (field: keyof Job): boolean => JSON.stringify(current?.[field]) === JSON.stringify(before?.[field]);
    if (!(Object.keys(terms) as (keyof Terms)[]).every(same) || !same("paused"))
      throw new Failure("The job changed while the approval was pending, so nothing was done. Look again.");
    const id = saveTerms(host, before?.id, terms);
    if (grants) setGrants(host, id, grants);
    setStanding(host, id, standing);
    return getJob(host, id);
  });
}

function readFolder(given: string, host: Host, cwd: string): string {
  const folder = resolvePath(given, { host, cwd });
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  throw new Failure(`The folder ${folder} does not exist. Create it, or choose another.`);
}

function nameFrom(prompt: string): string {
  const line = prompt.replace(/\s+/g, " ");
  return line.length <= NAME_LENGTH ? line : `${line.slice(0, NAME_LENGTH).replace(/ \S*$/, "").toWellFormed()}…`;
}
