// One turn at a time in a conversation, across every process that shares the data folder.
import { Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { identify, isAlive } from "../host/identity.ts";
import { saveEntry } from "./entries.ts";

export class Busy extends Failure {}

export function claimTurn(host: Host, session: string, turn: string): void {
  closeInterrupted(host);
  const owner = identify(process.pid) ?? "";
  // This process knows its own live turns, so a row of its own is one that a full disk left behind.
  const sql =
    "INSERT INTO running_turns VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET turn = excluded.turn WHERE owner = excluded.owner";
  if (host.db.run(sql, session, turn, owner).changes === 0) {
    throw new Busy("Another Mori is working in this conversation. Wait for it, or start a new one.");
  }
}

export function releaseTurn({ db }: Host, turn: string): boolean {
  return db.run("DELETE FROM running_turns WHERE turn = ?", turn).changes > 0;
}

export function isRunning({ db }: Host, session: string): boolean {
  const running = db.get<{ owner: string }>("SELECT owner FROM running_turns WHERE session = ?", session);
  return running !== undefined && isAlive(running.owner);
}

/** Gives an ending to each turn whose process died. Nothing of it runs again by itself. */
export function closeInterrupted(host: Host): void {
  for (const { session, turn, owner } of host.db.all<Record<"session" | "turn" | "owner", string>>(
    "SELECT * FROM running_turns",
  )) {
    if (isAlive(owner)) continue;
    const error = 'Mori was closed in the middle of this task. Say "continue" to go on.';
    host.db.transaction(() => {
      if (releaseTurn(host, turn))
        saveEntry(host, session, turn, { kind: "end", status: "failed", error, corrections: [], findings: [] });
    });
  }
}
