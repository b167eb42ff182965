import type { Effect } from "./effect.ts";

/** Something that must be true when the turn ends. */
export interface Check {
  /** An absolute path, or the address of a server. */
  subject: string;
  /** What is confirmed, for the person: "content matches", "is gone". */
  claim: string;
  /** Probes that wait on something are limited in number and time. */
  slow?: boolean;
  confirm(signal: AbortSignal): boolean | Promise<boolean>;
}

/** What a service said when Mori handed it something. */
export interface Receipt {
  via: string;
  to: string;
  state: "accepted" | "refused" | "uncertain";
}

/** What really happened in a turn, its children included. */
export interface Evidence {
  /** The effects of the actions that succeeded. */
  effects: Effect[];
  checks: Map<string, Check>;
  receipts: Receipt[];
  /** Text from outside that has entered the turn. */
  outside: string[];
  /** An action was blocked, or needed an approval that was not given. */
  refused: boolean;
  /** An action did not succeed, for whatever reason. */
  failed: boolean;
}

export function emptyEvidence(): Evidence {
  return { effects: [], checks: new Map(), receipts: [], outside: [], refused: false, failed: false };
}
