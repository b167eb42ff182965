// How long Mori keeps what it records. Conversations stay until the person deletes them.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { sweepDrafts } from "../host/atomic.ts";
import type { Host } from "../host/host.ts";
import { recover } from "./recovery.ts";
import { expireCopies } from "./undo/copies.ts";

const DAY_MS = 86_400_000;
const JOURNAL = { days: 90, rows: 200_000 };
const OUTPUTS = { days: 7, bytes: 100 * 2 ** 20 };

export async function trim(host: Host): Promise<void> {
  const { db } = host;
  const daysAgo = (days: number): number => Date.now() - days * DAY_MS;
  await recover(host);
  expireCopies(host);

  const forgotten = daysAgo(Math.max(JOURNAL.days, host.settings.get().undoDays));
  db.run("DELETE FROM undo_turns WHERE state = 'expired' AND at < ?", forgotten);
  db.run(
    "DELETE FROM journal WHERE owner IS NULL AND (at < ? OR id <= (SELECT max(id) FROM journal) - ?)",
    ...[forgotten, JOURNAL.rows],
  );
  db.run(
    `DELETE FROM outputs WHERE at < ? OR id IN (
       SELECT id FROM (SELECT id, sum(octet_length(text)) OVER (ORDER BY id DESC) AS bytes FROM outputs) WHERE bytes > ?)`,
    ...[daysAgo(OUTPUTS.days), OUTPUTS.bytes],
  );
  sweepCopies(host);
  sweepDrafts(host.home);
  // Overwriting what was deleted fills the log.
  db.get("PRAGMA wal_checkpoint(TRUNCATE)");
}

/** A crash can part a turn's copies from its row. */
function sweepCopies({ db, home }: Host): void {
  const root = join(home, "undo");
  const folders = existsSync(root) ? readdirSync(root) : [];
  const kept = new Set(
    db.all<{ id: number }>("SELECT id FROM undo_turns WHERE state != 'expired'").map(({ id }) => String(id)),
  );
  for (const name of folders) if (!kept.has(name)) rmSync(join(root, name), { recursive: true, force: true });
}
