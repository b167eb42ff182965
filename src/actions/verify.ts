import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { sha256 } from "../host/digest.ts";
import type { Effect } from "./effect.ts";
import type { Check, Evidence } from "./evidence.ts";
import { parentsOf } from "./files/tree.ts";
import { exists } from "./paths.ts";

const MOST_PROBES = 12;
const PROBE_MS = 3000;

export interface Finding {
  subject: string;
  claim: string;
  state: "confirmed" | "failed" | "unchecked";
}

/** Confirms that a file holds exactly these bytes. */
export function contentCheck(path: string, bytes: Uint8Array): Check {
  const expected = sha256(bytes);
  return { subject: path, claim: "content matches", confirm: () => sha256(readFileSync(path)) === expected };
}

/** Changes whenever the entry at the path does; "" when there is none. */
export function stamp(path: string): string {
  if (!exists(path)) return "";
  const { ino, size, mtimeMs, ctimeMs } = lstatSync(path);
  return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
}

/**
 * Call before an action runs, and call the result after it. The turn is judged by its final state,
 * so what the action changed replaces what earlier checks expected of the same paths.
 */
export function observe({ checks }: Evidence, effects: Effect[]): (succeeded: boolean, own?: Check[]) => void {
  // A command or a foreign tool may change any file, and may skip a change that its parse shows.
  const opaque = effects.some(({ kind }) => kind === "exec" || kind === "foreign");
  const before = opaque ? [...checks.keys()].map((subject) => [subject, stamp(subject)] as const) : [];

  return (succeeded, own = []) => {
    for (const [subject, was] of before) {
      if (stamp(subject) === was) continue;
      if (exists(subject)) checks.set(subject, presenceCheck(subject));
      else checks.delete(subject);
    }
    const implied = succeeded ? effects.flatMap(impliedChecks) : [];
    const fresh = opaque ? implied.filter(({ subject, claim }) => exists(subject) !== (claim === GONE)) : implied;
    if (succeeded && !opaque) forgetRemoved(checks, effects);
    for (const check of [...fresh, ...own]) {
      for (const folder of parentsOf(check.subject)) if (checks.get(folder)?.claim === GONE) checks.delete(folder);
      checks.set(check.subject, check);
    }
  };
}

/** Runs every check against the world as it is now. */
export async function verify({ checks }: Evidence): Promise<Finding[]> {
  const skipped = new Set([...checks.values()].filter(({ slow }) => slow).slice(MOST_PROBES));
  return Promise.all(
    checks.values().map(async (check): Promise<Finding> => {
      const state = skipped.has(check) ? "unchecked" : (await passes(check)) ? "confirmed" : "failed";
      return { subject: check.subject, claim: check.claim, state };
    }),
  );
}

async function passes(check: Check): Promise<boolean> {
  try {
    return await check.confirm(check.slow ? AbortSignal.timeout(PROBE_MS) : new AbortController().signal);
  } catch {
    return false;
  }
}

const GONE = "is gone";

function presenceCheck(path: string): Check {
  return { subject: path, claim: "exists", confirm: () => exists(path) };
}

function impliedChecks(effect: Effect): Check[] {
  switch (effect.kind) {
    case "write":
      return [presenceCheck(effect.path)];
    case "move":
      return [presenceCheck(effect.to)];
    case "mkdir":
      return [{ subject: effect.path, claim: "is a folder", confirm: () => Array.isArray(readdirSync(effect.path)) }];
    case "delete":
      return [{ subject: effect.path, claim: GONE, confirm: () => !exists(effect.path) }];
    default:
      return [];
  }
}

function forgetRemoved(checks: Map<string, Check>, effects: Effect[]): void {
  const removed = new Set(effects.flatMap((e) => (e.kind === "move" ? [e.from] : e.kind === "delete" ? [e.path] : [])));
  if (removed.size === 0) return;
  for (const subject of checks.keys()) {
    if ([subject, ...parentsOf(subject)].some((path) => removed.has(path))) checks.delete(subject);
  }
}
