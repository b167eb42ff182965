import type { Intent } from "./action.ts";
import type { Effect } from "./effect.ts";

/**
 * The approval ladder: `click` may be remembered as a grant, `each` takes a click every time,
 * and `typed` takes a typed word.
 */
export type Rung = "click" | "each" | "typed";

/** Something that only the person can answer. */
export interface Question {
  kind: "approval" | "limit" | "form" | "handover";
  title: string;
  /** Why Mori asks. */
  reason: string;
  /** The exact command, message or file list. It is always shown whole. */
  detail?: string;
  picture?: Intent["picture"];
  effects?: Effect["kind"][];
  rung: Rung;
  /** The word to type on the `typed` rung. */
  word?: string;
  /** What "remember this" would allow, when that is on offer. */
  grant?: string;
  /** A JSON Schema of flat fields, for a `form`. */
  form?: Record<string, unknown>;
}

export interface Answer {
  approved: boolean;
  remember?: boolean;
  word?: string;
  /** What to do instead, after a no. */
  feedback?: string;
  values?: Record<string, unknown>;
  /** Nobody answered. */
  unattended?: boolean;
}
