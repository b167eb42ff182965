import { isAbsolute } from "node:path";
import { displayPath } from "../../actions/paths.ts";
import type { Scope } from "../../actions/scope.ts";
import { type Finding, verify } from "../../actions/verify.ts";
import { type Correction, correctClaims, doubtfulSends, type Occasion } from "./honesty.ts";
import { unmetOrders } from "./orders.ts";

const MOST_NAMED = 12;

export interface Proof {
  findings: Finding[];
  corrections: Correction[];
  verdict?: string;
  holds: boolean;
}

/** Holds what was done, and what the replies say was done, against the world as it is now. */
export async function prove(replies: string[], occasion: Occasion): Promise<Proof> {
  const findings = await verify(occasion.scope.evidence);
  const claimed = replies.flatMap((reply) => correctClaims(reply, occasion));
  const all = claimed.length > 0 || replies.length === 0 ? claimed : unmetOrders(replies.at(-1) ?? "", occasion);
  const corrections = [
    ...new Map([...all, ...doubtfulSends(occasion.scope)].map((correction) => [correction.text, correction])).values(),
  ];
  const holds = corrections.length === 0 && findings.every(({ state }) => state !== "failed");
  return { findings, corrections, verdict: verdictLine(findings, occasion.scope), holds };
}

function verdictLine(findings: Finding[], scope: Scope): string | undefined {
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
