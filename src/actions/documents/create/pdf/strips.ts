import { Failure } from "../../../../host/failure.ts";
import { CELL_PADDING, COLOR, HEADINGS, largest, shareWidth, sum, TEXT } from "../design.ts";
import { type Align, type Block, type Figure, type List, plain, type Run, type Table } from "../markdown.ts";
import { fitted, type Picture, type Pictures } from "../pictures.ts";
import type { Faces } from "./faces.ts";
import { indentOf, type Line, measure } from "./lines.ts";

/** Inter is large for its size, so this matches the Word document's text to the eye. */
const BODY = 10;
const LEADING = 1.5;
const PARAGRAPH_GAP = 8;
/** A row or a listing of more lines than this may break across pages. */
const KEPT_LINES = 12;

/** `y` runs down from the top of the strip; for text it is the baseline. */
export type Mark = { x: number; y: number } & (
  | { line: Line; color: string }
  | { width: number; height: number; fill: string }
  | { width: number; height: number; picture: Picture }
);

/** A slice across the page that is never cut: one line, as a rule. */
export interface Strip {
  height: number;
  marks: Mark[];
  /** Space above and below. Neighbours share theirs, and it is dropped at the top of a page. */
  before?: number;
  after?: number;
  keepWithNext?: boolean;
  breaksPage?: boolean;
  /** What to repeat above it at the top of a page: a table's header. */
  repeats?: Strip[];
  /** The left edges of the quotes that it is in. */
  bars?: number[];
  bookmark?: { title: string; level: number };
}

export interface Column {
  x: number;
  width: number;
  /** The height of the page's text. */
  height: number;
  color: string;
  depth: number;
  faces: Faces;
  pictures: Pictures;
}

export function toStrips(blocks: Block[], column: Column): Strip[] {
  const { x, width } = column;
  return blocks.flatMap((block): Strip[] => {
    switch (block.kind) {
      case "heading":
        return heading(block.runs, block.level, column);
      case "paragraph":
        return spaced(paragraph(block.runs, BODY, column), 0, column.depth > 0 ? 3 : PARAGRAPH_GAP);
      case "quote": {
        const inner = toStrips(block.blocks, { ...column, x: x + 14, width: width - 14, color: COLOR.muted });
        return spaced(
          inner.map((strip) => ({ ...strip, bars: [x, ...(strip.bars ?? [])] })),
          10,
          10,
        );
      }
      case "code":
        return spaced(listing(block.text, column), 6, 12);
      case "rule":
        return spaced([{ height: 1, marks: [{ x, y: 0, width, height: 0.75, fill: COLOR.rule }] }], 12, 12);
      case "pagebreak":
        return [{ height: 0, marks: [], breaksPage: true }];
      case "list":
        return spaced(list(block, column), 0, column.depth > 0 ? 3 : PARAGRAPH_GAP);
      case "table":
        return spaced(table(block, column), 8, 14);
      default:
        return spaced(figure(block, column), 10, 12);
    }
  });
}

export function paragraph(runs: Run[], size: number, column: Column, align?: Align, leading = LEADING): Strip[] {
  const { x, width, color, faces } = column;
  const lines = measure(runs, size, faces).wrap(width);
  const height = size * leading;
  return lines.map((line, i) => ({
    height,
    marks: [{ line, color, x: x + indentOf(line, width, align), y: baseline(height, size) }],
    // Neither the first line nor the last stands alone on a page.
    keepWithNext: i < lines.length - 1 && (i === 0 || i === lines.length - 2),
  }));
}

function baseline(height: number, size: number): number {
  return height / 2 + size * 0.36;
}

function spaced(strips: Strip[], before: number, after: number): Strip[] {
  const [first, last] = [strips[0], strips.at(-1)];
  if (first) first.before = before;
  if (last) last.after = after;
  return strips;
}

function emboldened(runs: Run[]): Run[] {
  return runs.map((run) => ({ ...run, bold: true }));
}

function heading(runs: Run[], level: number, column: Column): Strip[] {
  const color = level < 5 ? COLOR.accent : COLOR.muted;
  const strips = paragraph(emboldened(runs), HEADINGS[level - 1] ?? BODY, { ...column, color }, "left", 1.25);
  const bookmark = { title: plain(runs), level };
  const kept = strips.map((strip, i) => ({ ...strip, keepWithNext: true, bookmark: i === 0 ? bookmark : undefined }));
  return spaced(kept, level < 3 ? 20 : 14, level === 1 ? 10 : 5);
}

/** Puts padding above and below some lines, and one fill behind them all. */
function boxed(lines: Strip[], padding: number, { x, width }: Column, fill?: string): Strip[] {
  const strips: Strip[] = [{ height: padding, marks: [] }, ...lines, { height: padding, marks: [] }];
  return strips.map(({ height, marks }, i) => ({
    height,
    // The fills overlap a little, or viewers would show seams between them.
    marks: fill ? [{ x, y: -0.5, width, height: height + 0.5, fill }, ...marks] : marks,
    keepWithNext: i <= lines.length && (lines.length <= KEPT_LINES || i < 2 || i >= lines.length - 1),
  }));
}

function listing(text: string, column: Column): Strip[] {
  const inner = { ...column, x: column.x + 8, width: column.width - 16 };
  return boxed(paragraph([{ text, code: true }], TEXT.code, inner), 6, column, COLOR.tint);
}

function list({ start, items }: List, column: Column): Strip[] {
  const labels = items.map(({ checked }, i) => {
    const box = checked === undefined ? undefined : checked ? "☑" : "☐";
    const text = start === undefined ? (box ?? (column.depth % 2 ? "–" : "•")) : `${start + i}.${box ? ` ${box}` : ""}`;
    return measure([{ text }], BODY, column.faces).wrap(column.width)[0] as Line;
  });
  const indent = Math.max(18, largest(labels.map(({ width }) => width)) + 9);
  return items.flatMap(({ blocks }, i) => {
    const [first] = blocks;
    const mirrored = first?.kind === "paragraph" && /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}]/u.test(plain(first.runs));
    const inner = {
      ...column,
      x: column.x + (mirrored ? 0 : indent),
      width: column.width - indent,
      depth: column.depth + 1,
    };
    const strips = toStrips(blocks.length > 0 ? blocks : [{ kind: "paragraph", runs: [] }], inner);
    const line = labels[i] as Line;
    const x = mirrored ? inner.x + inner.width + 7 : inner.x - 7 - line.width;
    strips[0]?.marks.unshift({ line, color: column.color, x, y: baseline(BODY * LEADING, BODY) });
    return strips;
  });
}

function table({ rows, align }: Table, column: Column): Strip[] {
  const padding = 2 * CELL_PADDING.x;
  const measured = (size: number) =>
    rows.map((row, i) => row.map((cell) => measure(i === 0 ? emboldened(cell) : cell, size, column.faces)));
  let [size, cells] = [9, measured(9)];
  const cramped = (): boolean =>
    sum(align.map((_, i) => Math.min(90, largest(cells.map((row) => row[i]?.least ?? 0))) + padding + 1)) >
    column.width;
  // Smaller type is better than numbers that break in the middle.
  while (cramped() && size > 7) cells = measured(--size);
  if (cramped())
    throw new Failure(
      `The table that begins "${plain(rows[0]?.[0] ?? [])}" is too wide for the page. Set landscape, or split its ${align.length} columns.`,
    );
  const widths = shareWidth(cells, column.width, padding);
  const height = size * 1.4;

  const [header = [], ...body] = cells.map((row, r) => {
    const strips: Strip[] = [];
    let x = column.x + CELL_PADDING.x;
    row.forEach((cell, i) => {
      const room = (widths[i] ?? 0) - padding;
      cell.wrap(room).forEach((line, k) => {
        strips[k] ??= { height, marks: [] };
        const color = r === 0 ? COLOR.paper : COLOR.ink;
        strips[k].marks.push({ line, color, x: x + indentOf(line, room, align[i]), y: baseline(height, size) });
      });
      x += room + padding;
    });
    const box = boxed(strips, CELL_PADDING.y, column, r === 0 ? COLOR.accent : undefined);
    if (r > 0)
      box
        .at(-1)
        ?.marks.push({ x: column.x, y: CELL_PADDING.y - 0.5, width: column.width, height: 0.5, fill: COLOR.rule });
    return box;
  });
  const repeats = header.length <= KEPT_LINES ? header : undefined;
  return [
    ...header.map((strip) => ({ ...strip, keepWithNext: body.length > 0 })),
    ...body.flat().map((strip) => ({ ...strip, repeats })),
  ];
}

function figure({ source, caption }: Figure, column: Column): Strip[] {
  const picture = column.pictures(source);
  const size = fitted(picture, column.width, column.height * 0.8);
  const marks = [{ picture, ...size, x: column.x + (column.width - size.width) / 2, y: 0 }];
  const below = caption ? paragraph([{ text: caption }], TEXT.margin, { ...column, color: COLOR.muted }, "center") : [];
  return [{ height: size.height, marks, keepWithNext: below.length > 0, after: 4 }, ...below];
}
