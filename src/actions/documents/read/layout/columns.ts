import { type Line, type Phrase, quantile, toLines } from "./phrases.ts";

const MOST_GUTTERS = 8;
const MOST_SPLITS = 8;

/** Splits a page into stretches that are each read from top to bottom, in reading order. */
export function toStretches(phrases: Phrase[], splits = 0): Line[][] {
  const lines = toLines(phrases);
  for (const gutter of splits < MOST_SPLITS ? gutters(phrases) : []) {
    const crosses = (line: Line): boolean => line.some(({ left, right }) => left < gutter && right > gutter);
    for (let start = 0, end = 0; start < lines.length; start = end + 1) {
      for (end = start; end < lines.length && !crosses(lines[end] as Line); ) end++;
      const [top, last] = withoutMargins(lines, start, end);
      const first = top + leftOver(lines.slice(top, last), gutter);
      const band = lines.slice(first, last).flat();
      const sides = [band.filter(({ left }) => left < gutter), band.filter(({ left }) => left >= gutter)] as const;
      if (!areColumns(...sides)) continue;
      const ordered = /[\u0590-\u08ff]{2}/.test(sides[1][0]?.text ?? "") ? sides.toReversed() : sides;
      return [lines.slice(0, first).flat(), ...ordered, lines.slice(last).flat()].flatMap((part) =>
        toStretches(part, splits + 1),
      );
    }
  }
  return lines.length > 0 ? [lines] : [];
}

/** Just left of each place where several phrases start. */
function gutters(phrases: Phrase[]): number[] {
  const edges = Map.groupBy(
    phrases,
    ({ left, size }) => Math.round(left / Math.max(2, Math.round(size / 4))) * Math.max(2, Math.round(size / 4)),
  );
  return [...edges.values()]
    .filter((group) => group.length >= 3)
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_GUTTERS)
    .map((group) => Math.min(...group.map(({ left, size }) => left - size / 4)))
    .sort((a, b) => a - b);
}

/** A running head or foot stands apart from the columns, and belongs to neither. */
function withoutMargins(lines: Line[], start: number, end: number): [number, number] {
  const apart = (at: number): boolean => {
    const [above, below] = [lines[at - 1]?.[0], lines[at]?.[0]];
    return !!above && !!below && below.y - above.y > 2.5 * Math.max(above.size, below.size);
  };
  return [start === 0 && apart(1) ? 1 : start, end === lines.length && apart(end - 1) ? end - 1 : end];
}

/** How many lines at the top belong to what came before, such as a table: a few drawn ahead of the left column. */
function leftOver(lines: Line[], gutter: number): number {
  const phrases = lines.flat();
  const middle = quantile(
    phrases.filter(({ left }) => left < gutter).map(({ order }) => order),
    0.5,
  );
  const right = phrases.filter(({ left }) => left >= gutter);
  const early = new Set(right.filter(({ order }) => order < middle));
  const count = lines.findLastIndex((line) => line.some((phrase) => early.has(phrase))) + 1;
  return early.size <= right.length / 5 && count < lines.length / 3 ? count : 0;
}

/** Two sides of a gutter may also be the cells of a table, which is read across. */
function areColumns(left: Phrase[], right: Phrase[]): boolean {
  const [leftLines, rightLines] = [toLines(left), toLines(right)];
  if (leftLines.length < 3 || rightLines.length < 3) return false;
  const drawn = [...left, ...right].sort((a, b) => a.order - b.order);
  const onLeft = new Set(left);
  const switches = drawn.filter(
    (phrase, at) => at > 0 && onLeft.has(phrase) !== onLeft.has(drawn[at - 1] as Phrase),
  ).length;
  const shorter = Math.min(leftLines.length, rightLines.length);
  const level = rightLines.filter(([a]) => leftLines.some(([b]) => Math.abs(a.y - b.y) < a.size / 4)).length;
  // Drawn one side after the other: columns, unless short entries pair off line by line.
  if (switches <= Math.max(2, shorter / 5))
    return level < shorter * 0.6 || Math.min(proseShare(leftLines), proseShare(rightLines)) >= 0.35;
  // Drawn across: a table, unless sentences run down both sides.
  return (
    shorter >= 5 &&
    switches > shorter &&
    [leftLines, rightLines].every((lines) => proseShare(lines) >= 0.65 && runsOn(lines))
  );
}

/** The share of lines that are long and reach the edge of their column. */
function proseShare(lines: Line[]): number {
  const edge = quantile(
    lines.map(([{ right }]) => right),
    0.8,
  );
  const full = lines.filter(([{ left, right, size }]) => right - left > 9 * size && edge - right < (right - left) / 4);
  return full.length / lines.length;
}

function runsOn(lines: Line[]): boolean {
  return lines.filter(([{ text }]) => /^[\p{Ll}\p{Lo}]/u.test(text)).length >= lines.length / 2;
}
