import { AMOUNT, type Line, type Phrase, quantile } from "./phrases.ts";

const MOST_COLUMNS = 100;
/** A balance sheet has long runs of items without a figure. */
const MOST_LONE_LINES = 12;
const FIGURE = /^[^\p{L}]*\d[^\p{L}]*$/u;

/** How many lines from `start` on may be one table. A lone phrase between its rows is a wrapped cell or a label. */
export function tableLength(lines: Line[], start: number): number {
  let end = start;
  for (let at = start; at < lines.length && at - end < MOST_LONE_LINES; at++) {
    const [line, above, full] = [lines[at] as Line, lines[at - 1], lines[end - 1]];
    if (at === start && line.length < 2) break;
    if (at > start && above && line[0].y - above[0].y > 4 * line[0].size) break;
    if (line.length > 1 || (end === at && above?.some((cell) => wraps(cell, line[0])))) end = at + 1;
    else if (
      full &&
      (full.filter((cell) => overlap(cell, line[0]) > 0).length > 1 || line[0].size > full[0].size * 1.15)
    )
      break;
    else if (above && end === at) {
      const indented = line[0].left > (lines[start]?.[0].right ?? 0);
      if (line[0].y - above[0].y < (indented ? 1.4 : 0.95) * line[0].size) end = at + 1;
    }
  }
  return end - start;
}

/** The cells of lines that line up in columns; `undefined` for text that merely has wide spaces. */
export function toGrid(printed: Line[]): string[][] | undefined {
  if (printed.filter((line) => line.length > 1).length < 2 || !linesUp(printed)) return undefined;
  const drawn = drawnRows(printed);
  const lines = drawn ?? printed;
  // The fullest lines go first, so that a heading over two columns does not make them one.
  const columns: { left: number; right: number }[] = [];
  for (const phrase of lines.toSorted((a, b) => b.length - a.length).flat()) {
    const [only, another] = columns.filter((column) => overlap(column, phrase) > 0);
    if (!only && columns.push({ left: phrase.left, right: phrase.right }) > MOST_COLUMNS) return undefined;
    if (only && !another)
      [only.left, only.right] = [Math.min(only.left, phrase.left), Math.max(only.right, phrase.right)];
  }
  columns.sort((a, b) => a.left - b.left);

  const pitches = lines.map(([{ y }], at) => y - (lines[at - 1]?.[0].y ?? Number.NEGATIVE_INFINITY));
  const rowPitch = quantile(pitches.slice(1), 0.85);
  const rows: string[][] = [];
  for (const [at, line] of lines.entries()) {
    const cells = columns.map(() => "");
    for (const phrase of line) {
      const index = Math.max(
        0,
        columns.findIndex((column) => overlap(column, phrase) > 0),
      );
      cells[index] = `${cells[index]} ${phrase.text}`.trim();
    }
    // A cell's own lines are closer together than rows are. Two figures are never joined.
    const above = rows.at(-1);
    const close = (pitches[at] ?? 0) < Math.max(Math.min(rowPitch * 0.9, line[0].size * 1.5), line[0].size * 0.95);
    const clash =
      [cells, above].every((row) => row?.some((cell) => AMOUNT.test(cell))) ||
      cells.some((cell, index) => FIGURE.test(cell) && FIGURE.test(above?.[index] ?? ""));
    if (above && !drawn && close && !clash)
      rows[rows.length - 1] = cells.map((cell, index) => `${above[index]} ${cell}`.trim());
    else rows.push(cells);
  }
  return rows.length > 1 && columns.length > 1 ? underHeadings(rows) : undefined;
}

/** A heading at the left of a wide column does not overlap the figures at its right, but is theirs. */
function underHeadings([headings = [], ...body]: string[][]): string[][] {
  const adrift = headings.map(
    (heading, at) => heading !== "" && headings[at + 1] === "" && body.every((row) => !row[at]),
  );
  return [headings.filter((_, at) => !adrift[at - 1]), ...body.map((row) => row.filter((_, at) => !adrift[at]))];
}

/** Word processors draw a table cell by cell, which shows exactly which lines belong to one cell. */
function drawnRows(lines: Line[]): Line[] | undefined {
  const phrases = lines.flat().sort((a, b) => a.order - b.order);
  const rows: Line[] = [];
  for (const [at, phrase] of phrases.entries()) {
    const [before, row] = [phrases[at - 1], rows.at(-1)];
    const cell = row?.at(-1);
    if (cell && before && wraps(before, phrase)) {
      cell.text += ` ${phrase.text}`;
      [cell.left, cell.right] = [Math.min(cell.left, phrase.left), Math.max(cell.right, phrase.right)];
    } else if (
      row &&
      cell &&
      before &&
      phrase.left >= cell.right &&
      phrase.y < before.y + phrase.size * (row.length > 1 ? 0.5 : 1)
    )
      row.push({ ...phrase });
    else rows.push([{ ...phrase }]);
  }
  const downward = rows.filter(([{ y }], at) => y <= (rows[at - 1]?.[0].y ?? y - 1)).length <= rows.length / 5;
  return downward && rows.flat().length < phrases.length && rows.filter((row) => row.length > 1).length > 1
    ? rows
    : undefined;
}

/** Whether the second is the next line of the first's cell. */
function wraps(first: Phrase, second: Phrase): boolean {
  const drop = second.y - first.y;
  if (second.order !== first.order + 1 || drop < second.size / 2 || drop > second.size * 1.6) return false;
  const aligned = [
    first.left - second.left,
    first.right - second.right,
    (first.left + first.right - second.left - second.right) / 2,
  ];
  return aligned.some((offset) => Math.abs(offset) < 2) && !(FIGURE.test(first.text) && FIGURE.test(second.text));
}

/** Whether a gap runs down through neighbouring lines, as the wide spaces of justified text seldom do. */
function linesUp(lines: Line[]): boolean {
  const split = lines.filter((line) => line.length > 1);
  const gaps = (line: Line): Pick<Phrase, "left" | "right">[] =>
    line.slice(1).map(({ left }, at) => ({ left: line[at]?.right ?? 0, right: left }));
  const shared = split.slice(1).filter((line, at) => {
    const above = gaps(split[at] as Line);
    return gaps(line).some((gap) => above.some((other) => overlap(gap, other) > line[0].size * 0.7));
  });
  return shared.length >= (split.length - 1) / 2;
}

function overlap(a: Pick<Phrase, "left" | "right">, b: Pick<Phrase, "left" | "right">): number {
  return Math.min(a.right, b.right) - Math.max(a.left, b.left);
}
