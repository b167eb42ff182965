import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "../host/host.ts";
import { recover } from "./recovery.ts";

export const UPKEEP_MS = 3_600_000;

/** Trims what Mori keeps, unless some Mori did so within the hour. When nothing is due it costs one `stat`. */
export async function keepUp(host: Host): Promise<void> {
  const marker = join(host.home, "upkeep");
  const last = statSync(marker, { throwIfNoEntry: false })?.mtimeMs;
  if (last !== undefined && Math.abs(Date.now() - last) < UPKEEP_MS) return;
  writeFileSync(marker, "Mori last trimmed this folder when this file was written.\n");
  // A folder that has no marker yet is new.
  if (last !== undefined) await (await import("./trim.ts")).trim(host);
}

/** For `host.use`: whoever only runs commands gets upkeep as each one ends, after its output. */
export function upkeepOnClose(host: Host): { close(): Promise<void> } {
  return { close: () => recover(host).then(() => keepUp(host)) };
}
