import { stripVTControlCharacters } from "node:util";

/** A document that a job has made and that is not on disk yet. */
export interface Draft {
  bytes: Uint8Array;
  /** What it is, for the result: "3 pages". */
  about: string;
  /** What must be found when it is read back. */
  texts: string[];
  /** What the caller should know, a sentence each. */
  notes?: string[];
  /** The passages that an edit changed, as they were and as they are. */
  change?: { before: string; after: string };
}

/** A file that a job is given. `name` is for messages. */
export interface Given {
  bytes: Uint8Array;
  name: string;
}

/** Without the control characters that XML forbids: one of them makes a whole Office file unreadable. */
export function printable(text: string): string {
  return stripVTControlCharacters(text)
    .toWellFormed()
    .replace(/\r\n?|[\v\f]/g, "\n")
    .replace(/(?![\t\n])\p{Cc}|[\ufffe\uffff]/gu, "");
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** The first few of a list, for a message. */
export function some(names: string[], most = 8): string {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}
