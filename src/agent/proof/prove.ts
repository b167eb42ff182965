import { isAbsolute } from "node:path";
import { displayPath } from "../../actions/paths.ts";
import type { Scope } from "../../actions/scope.ts";
import { type Finding, verify } from "../../actions/verify.ts";
import type { Ending } from "../entries.ts";
import type { Turn } from "../turn.ts";
import { correctClaims } from "./claims.ts";

const MOST_NAMED = 12;

export interface Said {
  /** The model's last words. */
  reply: string;
  /** Why the loop ended early. */
  error?: string;
  /** Claims that were kept from the person while the reply streamed. */
  blocked: string[];
}

/** Holds what was done, and what the reply says was done, against the world as it is now. */
export async function prove({ scope, signal }: Turn, { reply, error, blocked }: Said): Promise<Ending> {
  const findings = await verify(scope.evidence);
  const corrections = correctClaims(reply, scope);
  const failed =
    error || corrections.length > 0 || blocked.length > 0 || findings.some(({ state }) => state === "failed");
  const status = scope.evidence.refused ? "refused" : signal.aborted ? "stopped" : failed ? "failed" : "done";
  return { kind: "end", status, error, corrections, verdict: verdictLine(findings, scope), findings };
}

export function verdictLine(findings: Finding[], scope: Scope): string | undefined {
  if (findings.length === 0) return undefined;
  const checked = findings.filter(({ state }) => state !== "unchecked");
  const failed = checked.filter(({ state }) => state === "failed");
  const tally = `${checked.length - failed.length}/${checked.length}`;
  const skipped = checked.length < findings.length ? ` ${findings.length - checked.length} more went unchecked.` : "";
  if (failed.length === 0) return `✓ Verified: ${tally} changes confirmed on disk.${skipped}`;

  const names = failed
    .slice(0, MOST_NAMED)
    .map(({ subject }) => (isAbsolute(subject) ? displayPath(subject, scope) : subject));
  if (failed.length > MOST_NAMED) names.push(`${failed.length - MOST_NAMED} more`);
  return `⚠️ Verification: ${tally} confirmed — could not verify: ${names.join(", ")}.${skipped}`;
}
