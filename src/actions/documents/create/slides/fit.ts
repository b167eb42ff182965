// PowerPoint clips or spills what does not fit, so text is measured here, made smaller, and then carried over.
import { Failure } from "../../../../host/failure.ts";
import { largest, shareWidth, sum } from "../design.ts";
import { plain, type Run, type Table } from "../markdown.ts";
import type { Faces } from "../pdf/faces.ts";
import { type Measured, measure } from "../pdf/lines.ts";
import type { Box } from "./theme.ts";

const LEADING = 1.2;
/** How far type may shrink before its text goes on to another slide. */
const SMALLEST = { body: 16 / 22, table: 12 / 18 };
export const BULLET_INDENT = 20;
export const CELL_MARGIN = { x: 9, y: 6 };

export interface Bullet {
  runs: Run[];
  level: number;
  number?: number;
}

export interface FittedBullets {
  size: number;
  pages: Bullet[][];
}

export interface FittedTable {
  size: number;
  widths: number[];
  pages: { cells: Run[][]; height: number }[][];
}

export const sizeAt = (size: number, level: number): number => (level > 0 ? size - 2 : size);
export const gapAt = (size: number, level: number): number => Math.round(size * (level > 0 ? 0.3 : 0.7));

/** Inter runs wider than Arial, so what fits in it fits on the slide. A character that it lacks counts as a wide one. */
function gauge(runs: Run[], size: number, faces: Faces, bold = false): Measured {
  const known = runs.map((run) => {
    const face = faces.usual(run);
    return {
      ...run,
      bold: bold || run.bold,
      text: run.text.replace(/[^\n\t -~]/gu, (each) => (face.covers(each) ? each : "W\u200b")),
    };
  });
  return measure(known, size, faces);
}

function heightOf(text: Measured, width: number, size: number): number {
  return text.wrap(width).length * size * LEADING;
}

/** The largest size, down to two thirds of `size` or to 20 points, at which the text fits the box. */
export function fitText(runs: Run[], box: Box, size: number, faces: Faces, bold = false): number {
  for (let tried = size; tried >= Math.max(6, Math.min(20, size * 0.66)); tried--) {
    if (heightOf(gauge(runs, tried, faces, bold), box.w, tried) <= box.h) return tried;
  }
  throw tooLong(runs);
}

export function fitBullets(bullets: Bullet[], box: Box, most: number, faces: Faces): FittedBullets {
  for (let size = most; ; size--) {
    const heights = bullets.map(({ runs, level }) => {
      const own = sizeAt(size, level);
      return gapAt(size, level) + heightOf(gauge(runs, own, faces), box.w - (BULLET_INDENT + 8) * (level + 1), own);
    });
    if (sum(heights) > box.h && size > Math.round(most * SMALLEST.body)) continue;
    const long = bullets[heights.findIndex((height) => height > box.h)];
    if (long) throw tooLong(long.runs);
    return { size, pages: spread(bullets, heights, box.h) };
  }
}

export function fitTable({ rows }: Table, box: Box, most: number, faces: Faces): FittedTable {
  const padding = 2 * CELL_MARGIN.x;
  for (let size = most; ; size--) {
    const cells = rows.map((row, i) => row.map((cell) => gauge(cell, size, faces, i === 0)));
    const widths = shareWidth(cells, box.w, padding);
    const room = (i: number): number => (widths[i] ?? 0) - padding;
    const heights = cells.map(
      (row) => 2 * CELL_MARGIN.y + largest(row.map((cell, i) => heightOf(cell, room(i), size))),
    );
    const cramped = cells.some((row) => row.some(({ least }, i) => Math.min(least, 120) > room(i)));
    if ((cramped || sum(heights) > box.h) && size > Math.round(most * SMALLEST.table)) continue;
    if (cramped)
      throw new Failure(
        `The table that begins "${plain(rows[0]?.[0] ?? [])}" is too wide for its slide. Split its columns.`,
      );
    const slack = Math.max(0, Math.min(14, (box.h - sum(heights)) / rows.length));
    const [header, ...body] = rows.map((cells, i) => ({ cells, height: (heights[i] ?? 0) + slack }));
    const left = box.h - (header?.height ?? 0) + 0.01;
    const long = body.find(({ height }) => height > left);
    if (long || !header || left < 0) throw tooLong((long ?? header)?.cells.flat() ?? []);
    return {
      size,
      widths,
      pages: spread(
        body,
        body.map(({ height }) => height),
        left,
      ).map((page) => [header, ...page]),
    };
  }
}

/** On as few slides as can be, and evenly, so that the last is not nearly empty. */
function spread<Item>(items: Item[], heights: number[], room: number): Item[][] {
  const fill = (limit: number): Item[][] => {
    const pages: Item[][] = [[]];
    let used = 0;
    items.forEach((item, i) => {
      const height = heights[i] ?? 0;
      if (used > 0 && used + height > limit) [pages[pages.length], used] = [[], 0];
      pages.at(-1)?.push(item);
      used += height;
    });
    return pages;
  };
  const fewest = fill(room).length;
  let limit = room;
  while (fewest > 1 && limit > 8 && fill(limit - 8).length === fewest) limit -= 8;
  return fill(limit);
}

function tooLong(runs: Run[]): Failure {
  return new Failure(
    `This is too long for its place on a slide: "${plain(runs).slice(0, 60)}…". Shorten it, or move it to the notes.`,
  );
}
