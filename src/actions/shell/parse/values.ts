// What a word or an output is known to hold before anything runs. No argument can hold a NUL, so that marks the gaps.

/** Text that is not known yet. */
export const UNKNOWN = "\0";
/** Unknown text that comes out of the user's files. */
export const CONTENT = "\0\x01";
/** A variable that nothing has set, which will most likely be empty. */
export const UNSET = "\0\x02";

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the marks above
const GAP = /\0[\x01\x02]?/g;

export function isKnown(text: string): boolean {
  return !text.includes(UNKNOWN);
}

export function fillGaps(text: string, filler: string): string {
  return text.replace(GAP, () => filler);
}

/** A word as shell code that yields it again. */
export function quote(word: string): string {
  return `'${word.replaceAll("'", "'\\''").replace(GAP, "'\"$&\"'")}'`;
}

/** The words of a table's cell. */
export function list(words: string): string[] {
  return words.trim().split(/\s+/);
}

/** A lookup table from rows whose first cell lists the names. */
export function table<Value>(rows: [names: string, value: Value][]): Map<string, Value> {
  return new Map(rows.flatMap(([names, value]) => list(names).map((name) => [name, value] as const)));
}
