// Jobs in words, for the person who approves them and for the model.
import type { Host } from "../../host/host.ts";
import type { Draft } from "./draft.ts";
import { grantsOf, nameOf } from "./grants.ts";
import { isAttended, type Job } from "./jobs.ts";
import { listRuns } from "./runs.ts";
import { inWords, nextRuns, showTime } from "./timing.ts";

const LEVELS = { safe: "Safe", ask: "Ask", auto: "Full Auto" };
const DAY_MS = 86_400_000;
/** Enough runs to tell how often a job really runs. */
const SAMPLE = 25;

/** The prompt comes last, so that nothing in it can pass for one of the lines above. */
export function preview(host: Host, { before, terms, grants, standing }: Draft): string {
  const { name, prompt, reminder, folder, model, timing } = terms;
  const paused = standing.paused ?? before?.paused;
  const runs = nextRuns(timing, Date.now(), SAMPLE);
  const often = runs.length === SAMPLE && (runs.at(-1) ?? 0) - (runs[0] ?? 0) < DAY_MS;
  const held = grants ?? (before ? grantsOf(host, before.id) : []);
  const next = runs.slice(0, 3).map((time) => showTime(time, timing.zone));
  const task = [
    `Folder: ${folder}`,
    `Model: ${model ?? "as in Settings"}${often ? ". It is called, at your cost, more than 24 times a day" : ""}`,
    `Permission level: as in Settings, now ${LEVELS[host.settings.get().level]}`,
    held.length > 0
      ? "On every run, without asking, it may:"
      : "It has no standing grant: any send will ask you first.",
    ...held.map(({ label }) => `  • ${label}`),
  ];
  return [
    `Name: ${name}`,
    `When: ${inWords(timing)}`,
    paused ? "It is paused." : `Next: ${next.join("; ") || "no run is left"}`,
    ...(reminder ? [] : task),
    ...warnings(host),
    "",
    reminder ? "Reminder:" : "Task:",
    prompt,
  ].join("\n");
}

export function summarize(host: Host, job: Job, history = 1): string {
  const { id, name, timing, paused, note, next, runs, cost, unpriced } = job;
  const show = (time: number): string => showTime(time, timing.zone);
  const state = paused ? `Paused. ${note ?? ""}` : next === null ? "No run is left." : `Next run: ${show(next)}.`;
  const grants = grantsOf(host, id).map(nameOf);
  return [
    `Job ${id}, "${name}": ${inWords(timing)}. ${state}`.trim(),
    `${job.reminder ? "Reminder" : "Task"}: ${job.prompt}`,
    grants.length > 0 && `May send without asking to: ${grants.join(", ")}`,
    runs > 0 && `Runs: ${runs}, for $${cost.toFixed(4)}${unpriced > 0 ? " and more of unknown cost" : ""}`,
    ...listRuns(host, id, history).map((run) => `- ${show(run.started)}, ${run.status}. ${run.verdict}`.trim()),
  ]
    .filter(Boolean)
    .join("\n");
}

export function warnings(host: Host): string[] {
  if (isAttended(host)) return [];
  return ["No Mori is running to carry jobs out. Open the app, or start `mori --headless`, and leave it running."];
}
