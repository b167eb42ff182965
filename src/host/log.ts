import { appendFileSync, renameSync, statSync } from "node:fs";

const MOST_BYTES = 2_000_000;

export type Log = (line: string) => void;

/** Keeps the current file and the one before it. */
export function createLog(path: string, mask: (text: string) => string): Log {
  return (line) => {
    try {
      if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MOST_BYTES) renameSync(path, `${path}.old`);
      appendFileSync(path, `${new Date().toISOString()} ${mask(line)}\n`, { mode: 0o600 });
    } catch {
      // A log that cannot be written must not fail the work that it describes.
    }
  };
}
