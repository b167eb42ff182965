import { NotFound } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { isAlive } from "../../host/identity.ts";
import { setGrants } from "./grants.ts";
import type { Timing } from "./timing.ts";

/** What the person approves, beside the grants. */
export interface Terms {
  name: string;
  prompt: string;
  reminder: boolean;
  folder: string;
  model: string | null;
  timing: Timing;
}

/** The schema explains these. */
export interface Standing {
  next: number | null;
  paused: boolean;
  note: string | null;
  failures: number;
  retries: number;
  capped: string | null;
}

export interface Job extends Terms, Standing {
  id: number;
  runs: number;
  cost: number;
  unpriced: number;
}

type Row = Omit<Job, "timing"> & { timing: string };

function fromRow(row: Row): Job {
  return { ...row, timing: JSON.parse(row.timing), reminder: Boolean(row.reminder), paused: Boolean(row.paused) };
}

export function findJob({ db }: Host, id: number): Job | undefined {
  const row = db.get<Row>("SELECT * FROM schedules WHERE id = ?", id);
  return row && fromRow(row);
}

export function getJob(host: Host, id: number): Job {
  const job = findJob(host, id);
  if (!job) throw new NotFound(`There is no scheduled job ${id}.`);
  return job;
}

export function listJobs({ db }: Host): Job[] {
  return db.all<Row>("SELECT * FROM schedules ORDER BY id").map(fromRow);
}

/** With no id, it makes a job. It will not run until it is given a `next`. */
export function saveTerms({ db }: Host, id: number | undefined, terms: Terms): number {
  const { name, prompt, reminder, folder, model, timing } = terms;
  const saved = db.run(
    `INSERT INTO schedules (id, name, prompt, reminder, folder, model, timing) VALUES (?, ?, ?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET (name, prompt, reminder, folder, model, timing) =
       (excluded.name, excluded.prompt, excluded.reminder, excluded.folder, excluded.model, excluded.timing)`,
    ...[id ?? null, name, prompt, Number(reminder), folder, model, JSON.stringify(timing)],
  );
  return id ?? saved.id;
}

export function setStanding(host: Host, id: number, change: Partial<Standing>): void {
  host.db.transaction(() => {
    const { next, paused, note, failures, retries, capped } = { ...getJob(host, id), ...change };
    host.db.run(
      "UPDATE schedules SET next = ?, paused = ?, note = ?, failures = ?, retries = ?, capped = ? WHERE id = ?",
      ...[next, Number(paused), note, failures, retries, capped, id],
    );
  });
  host.changes.emit("schedules");
}

export function pauseJob(host: Host, id: number, note: string | null = null): void {
  setStanding(host, id, { paused: true, next: null, note });
}

/** Its grants and history go with it. The conversations of its runs stay. */
export function removeJob(host: Host, id: number): void {
  host.db.transaction(() => {
    getJob(host, id);
    setGrants(host, id, []);
    host.db.run("DELETE FROM schedules WHERE id = ?", id);
  });
  host.changes.emit("schedules");
}

/** Whether any process on this data folder carries jobs out. */
export function isAttended({ db }: Host): boolean {
  return db.all<{ owner: string }>("SELECT owner FROM schedulers").some(({ owner }) => isAlive(owner));
}
