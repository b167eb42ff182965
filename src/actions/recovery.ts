import type { Host } from "../host/host.ts";
import { isAlive } from "../host/identity.ts";
import { concludeAbandoned, thisProcess } from "./journal.ts";

/** Puts in order what a Mori that died left half-recorded. With nothing to do, it costs two small queries. */
export async function recover(host: Host): Promise<void> {
  concludeAbandoned(host);
  const owners = host.db.all<{ owner: string }>(
    "SELECT DISTINCT owner FROM undo_pending WHERE owner != ?",
    host.use(thisProcess),
  );
  if (owners.some(({ owner }) => !isAlive(owner))) await (await import("./undo/snapshot.ts")).settleAbandoned(host);
}
