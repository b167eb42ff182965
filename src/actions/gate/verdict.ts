import type { Rung } from "../question.ts";

/** A narrow permission that the person may choose to keep. */
export interface Grant {
  key: string;
  label: string;
}

export type Verdict =
  { kind: "allow" } | { kind: "ask"; reason: string; rung: Rung; grant?: Grant } | { kind: "block"; reason: string };

export const ALLOW: Verdict = { kind: "allow" };

export function ask(rung: Rung, reason: string, grant?: Grant): Verdict {
  return { kind: "ask", rung, reason, grant };
}

export function block(reason: string): Verdict {
  return { kind: "block", reason };
}
