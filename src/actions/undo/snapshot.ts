import { lstatSync, statfsSync } from "node:fs";
import { dirname } from "node:path";
import { sweepDrafts } from "../../host/atomic.ts";
import { explain, Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { isAlive } from "../../host/identity.ts";
import type { Intent } from "../action.ts";
import { formatSize } from "../files/bytes.ts";
import { entryAt, hashFile, paced, SMALL_FILE } from "../files/tree.ts";
import { PLACEHOLDER, unfinished } from "../files/unfinished.ts";
import { thisProcess } from "../journal.ts";
import type { Scope } from "../scope.ts";
import { Copies } from "./copies.ts";
import { isMove, stepsTaken, survey, type Watch, watchesFor } from "./watches.ts";

/** What the copies must leave free on the disk, for the change itself and for the database. */
const SPARE_BYTES = 16 * 2 ** 20;
/** A running action notes the time this often, so that the time of a crash is roughly known. */
const HEARTBEAT_MS = 2000;
/** After a crash, a file that changed this long after the last heartbeat is taken for someone else's work. */
const CRASH_WINDOW_MS = 5000;

interface Pending {
  id: number;
  turn: number;
  watches: Watch[];
}

/** Makes one call undoable: `cover` its effects before they happen, and `settle` however it ends. */
export class Snapshot {
  readonly #scope: Scope;
  #pending?: Pending;
  #heartbeat?: ReturnType<typeof setInterval>;

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  /** Throws when the copy cannot be made. */
  async cover({ summary, effects }: Intent, signal: AbortSignal): Promise<void> {
    const { host } = this.#scope;
    const held = this.#pending?.watches ?? [];
    const watches = [...held, ...watchesFor(effects, held)];
    const found = await survey(watches, new Set(watches.filter(isMove).map(({ path }) => path)), signal);
    const fresh = [...found].filter(([place]) => !held.includes(place));
    const files = fresh.flatMap(([, states]) =>
      [...states].flatMap(([path, state]) => (state.kind === "file" ? [{ path, state }] : [])),
    );

    const hollow = files.find(({ path }) => unfinished(path, lstatSync(path), false) === PLACEHOLDER);
    if (hollow) throw new Failure(`${hollow.path} is ${PLACEHOLDER}`);

    const turn = this.#turn(summary);
    const copies = new Copies(host, turn);
    const bytes = files.reduce((sum, { state }) => sum + state.size, 0);
    checkRoom(host, copies, bytes);
    try {
      for await (const { path, state } of paced(files, signal))
        state.hash = await copies.keep(path, state.size, signal);
    } finally {
      copies.count();
    }
    for (const [place, states] of fresh) place.before = [...states];
    const { id } = host.db.run(
      "INSERT OR REPLACE INTO undo_pending (id, turn, owner, watches, at) VALUES (?, ?, ?, ?, ?)",
      ...[this.#pending?.id ?? null, turn, host.use(thisProcess), JSON.stringify(watches), Date.now()],
    );
    this.#pending = { id, turn, watches };
    this.#heartbeat ??= setInterval(() => beat(host, id), HEARTBEAT_MS);
  }

  async settle(): Promise<void> {
    clearInterval(this.#heartbeat);
    if (this.#pending) await settle(this.#scope.host, this.#pending);
  }

  #turn(summary: string): number {
    const { host, turn, session } = this.#scope;
    const known = host.db.get<{ id: number; state: string }>("SELECT id, state FROM undo_turns WHERE turn = ?", turn);
    if (known && known.state !== "expired") return known.id;
    // A turn that outlived its own copies starts afresh.
    const sql = "INSERT OR REPLACE INTO undo_turns (turn, session, title, at) VALUES (?, ?, ?, ?)";
    return host.db.run(sql, turn, session, host.secrets.mask(summary).slice(0, 200).toWellFormed(), Date.now()).id;
  }
}

function beat({ db }: Host, id: number): void {
  try {
    db.run("UPDATE undo_pending SET at = ? WHERE id = ?", Date.now(), id);
  } catch {
    // A missed beat only makes undo more careful after a crash.
  }
}

function checkRoom(host: Host, copies: Copies, bytes: number): void {
  if (bytes === 0) return;
  const size = `the copy would take ${formatSize(bytes)}`;
  if (bytes > copies.room) {
    const limit = `${host.settings.get().undoMegabytes} MB ("undoMegabytes" in Settings)`;
    throw new Failure(`${size}, and undo keeps at most ${limit}`);
  }
  if (bytes <= SMALL_FILE) return;
  const { bavail, bsize } = statfsSync(host.home);
  if (bytes + SPARE_BYTES > bavail * bsize) throw new Failure(`${size}, and the disk is too full for that`);
}

async function settle(host: Host, { id, turn, watches }: Pending, trustedUntil?: number): Promise<void> {
  const { db } = host;
  const copies = new Copies(host, turn);
  const steps = await stepsTaken(watches, async (path, state, named) => {
    if (state.kind !== "file") return;
    // A small file is copied now, for its diff. A large one is copied only if it is undone.
    const kept = named && state.size <= Math.min(SMALL_FILE, copies.room);
    const hash = kept ? await copies.keep(path, state.size).catch(() => undefined) : undefined;
    state.hash = hash ?? (await hashFile(path, state.size).catch(() => ""));
  });
  for (const { path, after, target } of trustedUntil ? steps : [])
    if (!target && after?.kind === "file" && (entryAt(path)?.ctimeMs ?? 0) > (trustedUntil ?? 0)) after.hash = "";

  db.transaction(() => {
    if (db.run("DELETE FROM undo_pending WHERE id = ?", id).changes === 0 || steps.length === 0) return;
    for (const { path, target, before, after } of steps) {
      db.run(
        "INSERT INTO undo_steps (turn, path, target, before, after) VALUES (?, ?, ?, ?, ?)",
        ...[turn, path, target ?? null, JSON.stringify(before) ?? null, JSON.stringify(after) ?? null],
      );
    }
    db.run("UPDATE undo_turns SET state = 'applied', at = ? WHERE id = ?", Date.now(), turn);
  });
  copies.count();
  if (steps.length > 0) host.changes.emit("undo");
}

/** Works out what the actions of processes that died had changed, and removes their drafts. */
export async function settleAbandoned(host: Host): Promise<void> {
  const rows = host.db.all<{ id: number; turn: number; owner: string; watches: string; at: number }>(
    "SELECT * FROM undo_pending ORDER BY id",
  );
  for (const { id, turn, owner, at, ...row } of rows) {
    if (isAlive(owner)) continue;
    const watches: Watch[] = JSON.parse(row.watches);
    for (const folder of new Set(watches.map(({ path }) => dirname(path)))) sweepDrafts(folder);
    sweepDrafts(new Copies(host, turn).folder);
    try {
      await settle(host, { id, turn, watches }, at + CRASH_WINDOW_MS);
    } catch (error) {
      host.log(`An interrupted change cannot be undone: ${explain(error)}`);
      host.db.run("DELETE FROM undo_pending WHERE id = ?", id);
    }
  }
}
