import { readdirSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import picomatch from "picomatch";
import { explain, Failure } from "../../host/failure.ts";
import type { Outcome, Plan } from "../action.ts";
import type { Effect } from "../effect.ts";
import { isProtectedRoot } from "../gate/files.ts";
import { entryPath, existingPath, exists, realPath, resolvePath } from "../paths.ts";
import type { Scope } from "../scope.ts";
import { destination } from "./arrange.ts";
import type { Batch } from "./batch.ts";
import { previewBatch } from "./batch-preview.ts";
import { moveEntry } from "./transfer.ts";
import { isRespelling, paced, parentsOf } from "./tree.ts";
import { findUnfinished } from "./unfinished.ts";

const MOST_FILES = 20_000;
const MOST_PROBLEMS = 20;

/** A move or, with no `to`, a deletion. */
export interface Job {
  from: string;
  to?: string;
}

/** Checks the whole batch against the disk and against itself, so that it either cannot start or should finish. */
export async function planBatch(batch: Batch, scope: Scope): Promise<Plan> {
  const problems: string[] = [];
  const { jobs, left } = await expand(batch, scope, problems);
  problems.push(...clashes(jobs));
  if (problems.length > 0) {
    const more = problems.length > MOST_PROBLEMS ? [`${problems.length - MOST_PROBLEMS} more problems.`] : [];
    throw new Failure(["Nothing was done.", ...problems.slice(0, MOST_PROBLEMS), ...more].join("\n"));
  }
  if (jobs.length === 0) throw new Failure(["There is nothing to move or delete.", ...left].join("\n"));

  const effects = jobs.map(
    ({ from, to }): Effect => (to ? { kind: "move", from, to } : { kind: "delete", path: from }),
  );
  if (scope.level() !== "auto") effects.push({ kind: "consent", reason: "it rearranges several files at once" });
  return {
    summary: `Rearrange files: ${tally(jobs, "to move", "to delete")}`,
    preview: previewBatch(jobs, left, scope),
    effects,
    run: ({ signal }) => carryOut(jobs, left, signal),
  };
}

async function expand(batch: Batch, scope: Scope, problems: string[]): Promise<{ jobs: Job[]; left: string[] }> {
  const [jobs, left]: [Job[], string[]] = [[], []];
  const given: Job[] = [...(batch.move ?? []), ...(batch.delete ?? []).map((from) => ({ from }))];
  const tooMany = new Failure(`A batch takes at most ${MOST_FILES} files. Split it.`);
  if (given.length > MOST_FILES) throw tooMany;
  // A pattern takes only what is not named outright, and what no earlier pattern took.
  const taken = new Set(given.map(({ from }) => entryPath(resolvePath(from, scope))));

  for await (const { from: name, to: target } of paced(given)) {
    try {
      const matches = matching(resolvePath(name, scope), taken);
      for (const from of matches ?? [entryPath(existingPath(name, scope))]) {
        taken.add(from);
        const found = !isProtectedRoot(from, scope) && (await findUnfinished(from, { strict: true }));
        if (found) left.push(`Left alone: ${found}.`);
        else jobs.push({ from, to: target && entryPath(destination(from, matches ? `${target}/` : target, scope)) });
      }
    } catch (error) {
      problems.push(explain(error));
    }
    if (jobs.length > MOST_FILES) throw tooMany;
  }
  return { jobs: jobs.filter(({ from, to }) => from !== to), left };
}

/** The files that a last name with * or ? stands for, without folders or, as in a shell, hidden files. */
function matching(path: string, taken: Set<string>): string[] | undefined {
  const [folder, pattern] = [realPath(dirname(path)), basename(path)];
  if (!/[*?]/.test(pattern) || exists(path)) return undefined;
  // Brackets and braces are common in names, so they stand for themselves.
  const fits = picomatch(pattern.normalize().replace(/[^*?\p{L}\p{N}]/gu, "\\$&"), { nocase: true, dot: true });
  const names = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !entry.isDirectory() && (pattern.startsWith(".") || !entry.name.startsWith(".")))
    .filter(({ name }) => fits(name.normalize()));
  return names
    .map(({ name }) => join(folder, name))
    .filter((file) => !taken.has(file))
    .sort();
}

/** One spelling for the names that the system's usual disks take for the same. */
function foldCase(path: string): string {
  return process.platform === "linux" ? path : path.normalize().toLowerCase();
}

function clashes(jobs: Job[]): string[] {
  const problems: string[] = [];
  const moves = jobs.flatMap(({ from, to }) => (to ? [{ from, to }] : []));
  const moved = new Set(moves.flatMap(({ from, to }) => [foldCase(from), foldCase(to)]));
  const deleted = new Set(jobs.flatMap(({ from, to }) => (to ? [] : foldCase(from))));
  const [sources, targets] = [new Set<string>(), new Set<string>()];
  const inside = (path: string, places: Set<string>): string | undefined =>
    parentsOf(path).find((folder) => places.has(foldCase(folder)));

  for (const { from, to } of jobs) {
    if (sources.has(foldCase(from))) problems.push(`${from} is named twice.`);
    const around = inside(from, moved) ?? (to && (inside(to, moved) ?? inside(to, deleted)));
    if (around) problems.push(`${from} depends on ${around}, which this batch also changes. Use two batches.`);
    if (to) {
      const blocking = parentsOf(to).find(exists);
      if (targets.has(foldCase(to))) problems.push(`Two files would go to ${to}.`);
      else if (exists(to) && !sources.has(foldCase(to)) && !isRespelling(from, to))
        problems.push(`${to} already exists, and a batch never overwrites. Give ${from} another name.`);
      else if (blocking && !statSync(blocking).isDirectory()) problems.push(`${blocking} is a file, not a folder.`);
      targets.add(foldCase(to));
    }
    sources.add(foldCase(from));
  }
  return problems;
}

async function carryOut(jobs: Job[], left: string[], signal: AbortSignal): Promise<Outcome> {
  const done: Job[] = [];
  try {
    for await (const { from, to } of paced(jobs, signal)) {
      if (to) await moveEntry(from, to, { signal });
      else await rm(from, { recursive: true, force: true });
      done.push({ from, to });
    }
  } catch (error) {
    signal.throwIfAborted();
    const before = done.length > 0 ? `Before that: ${tally(done, "moved", "deleted")}, which undo can take back.` : "";
    return { failed: true, text: `Stopped at ${jobs[done.length]?.from}. ${explain(error)} ${before}`.trim() };
  }
  return { text: [`Done: ${tally(jobs, "moved", "deleted")}.`, ...left].join("\n") };
}

function tally(jobs: Job[], moved: string, deleted: string): string {
  const moves = jobs.filter(({ to }) => to).length;
  return [moves > 0 && `${moves} ${moved}`, moves < jobs.length && `${jobs.length - moves} ${deleted}`]
    .filter(Boolean)
    .join(", ");
}
