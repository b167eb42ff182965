// The bytes that undo and redo put back: a folder for each turn, and in it a file for each content.

import * as fs from "node:fs";
import { join } from "node:path";
import { draftPath } from "../../host/atomic.ts";
import { sha256 } from "../../host/digest.ts";
import type { Host } from "../../host/host.ts";
import { cloneFile } from "../files/transfer.ts";
import { hashFile, SMALL_FILE } from "../files/tree.ts";

const DAY_MS = 86_400_000;

export function copiesFolder({ home }: Host, turn: number): string {
  return join(home, "undo", String(turn));
}

export class Copies {
  readonly folder: string;
  readonly #host: Host;
  readonly #turn: number;
  #uncounted = 0;

  constructor(host: Host, turn: number) {
    this.folder = copiesFolder(host, turn);
    this.#host = host;
    this.#turn = turn;
  }

  path(hash: string): string {
    return join(this.folder, hash);
  }

  /** How many more bytes this turn may keep. */
  get room(): number {
    const kept = this.#host.db.get<{ bytes: number }>("SELECT bytes FROM undo_turns WHERE id = ?", this.#turn);
    return mostBytes(this.#host) - (kept?.bytes ?? 0) - this.#uncounted;
  }

  /** Copies a file, and returns the hash of the bytes that were copied. */
  async keep(path: string, size: number, signal?: AbortSignal): Promise<string> {
    const bytes = size <= SMALL_FILE ? fs.readFileSync(path) : undefined;
    let name = bytes && sha256(bytes);
    if (name && fs.existsSync(this.path(name))) return name;
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const draft = draftPath(this.path("copy"));
    try {
      if (bytes) fs.writeFileSync(draft, bytes, { mode: 0o600 });
      else await cloneFile(path, draft, size);
      name ??= await hashFile(draft, size, signal);
      if (!fs.existsSync(this.path(name))) this.#uncounted += size;
      fs.renameSync(draft, this.path(name));
      return name;
    } catch (error) {
      fs.rmSync(draft, { force: true });
      throw error;
    }
  }

  /** Adds what was kept to the turn's size, and makes room for it. */
  count(): void {
    if (this.#uncounted === 0) return;
    this.#host.db.run("UPDATE undo_turns SET bytes = bytes + ? WHERE id = ?", this.#uncounted, this.#turn);
    this.#uncounted = 0;
    expireCopies(this.#host, this.#turn);
  }
}

function mostBytes({ settings }: Host): number {
  return settings.get().undoMegabytes * 2 ** 20;
}

/** Gives up the turns that are too old, and then the oldest until the rest fit. */
export function expireCopies(host: Host, spared = 0): void {
  const { db, settings } = host;
  const oldest = Date.now() - settings.get().undoDays * DAY_MS;
  const kept = db.get<{ at: number | null; bytes: number }>(
    "SELECT min(at) AS at, total(bytes) AS bytes FROM undo_turns WHERE state != 'expired'",
  );
  let excess = (kept?.bytes ?? 0) - mostBytes(host);
  if (excess <= 0 && (kept?.at ?? oldest) >= oldest) return;

  const turns = db.all<{ id: number; at: number; bytes: number }>(
    `SELECT id, at, bytes FROM undo_turns
     WHERE state != 'expired' AND id != ? AND id NOT IN (SELECT turn FROM undo_pending) ORDER BY at`,
    spared,
  );
  for (const { id, at, bytes } of turns) {
    if (at >= oldest && (excess <= 0 || bytes === 0)) continue;
    db.run("UPDATE undo_turns SET state = 'expired', bytes = 0 WHERE id = ?", id);
    fs.rmSync(copiesFolder(host, id), { recursive: true, force: true });
    excess -= bytes;
  }
  host.changes.emit("undo");
}
