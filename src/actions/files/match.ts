import { Failure } from "../../host/failure.ts";

export interface Span {
  start: number;
  end: number;
}

/** Where `wanted` occurs. With `all` the places do not overlap; without, overlapping ones show an ambiguity too. */
export function occurrences(text: string, wanted: string, all = false): Span[] {
  const spans: Span[] = [];
  for (let start = text.indexOf(wanted); start >= 0; ) {
    spans.push({ start, end: start + wanted.length });
    start = text.indexOf(wanted, start + (all || spans.length > 1 ? wanted.length : 1));
  }
  return spans;
}

/** An edit goes ahead with exactly one match, or with any number when all were asked for. */
export function requireMatches(count: number, all: boolean | undefined, path: string): void {
  if (count === 0)
    throw new Failure(
      `old_text is not in ${path}. Read the file${/\.(csv|tsv|html?)$/i.test(path) ? " with raw: true" : ""}, and copy the text exactly.`,
    );
  if (count > 1 && !all) {
    throw new Failure(`old_text occurs ${count} times in ${path}. Add nearby text, or set replace_all.`);
  }
}

/** The same as `occurrences`, with either line end matching either. */
export function lineBlindOccurrences(text: string, wanted: string, all?: boolean): Span[] {
  const spans = occurrences(text.replaceAll("\r\n", "\n"), wanted.replaceAll("\r\n", "\n"), all);
  let dropped = 0;
  let next = text.indexOf("\r\n");
  const original = (position: number): number => {
    for (; next >= 0 && next - dropped < position; next = text.indexOf("\r\n", next + 2)) dropped++;
    return position + dropped;
  };
  return spans.map(({ start, end }) => ({ start: original(start), end: original(end) }));
}
