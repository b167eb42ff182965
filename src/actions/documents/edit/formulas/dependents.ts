import { type Area, type Cell, holds, isSingle, type Position } from "./book.ts";
import type { Resolved } from "./resolve.ts";

/** Ranges are filed under the bands of rows that they touch, so that a cell is tried against few of them. */
const BAND = 32;
const MOST_BANDS = 16;

interface Watched {
  area: Area;
  readers: Cell[];
}

/**
 * The formulas among `seeds` and all that depend on the seeds, each after the formulas that it reads.
 * Each range is followed once, so the cost grows with the number of references.
 */
export function downstream(seeds: Cell[], formulas: Map<Cell, Resolved>): Cell[] {
  if (seeds.length === 0) return [];
  const files = new Map<string, Set<Watched>>();
  const ranges = new Map<string, Watched>();
  for (const [cell, { areas }] of formulas) {
    for (const area of areas) {
      const key = `${area.sheet} ${area.top} ${area.left} ${area.bottom} ${area.right}`;
      const watched = ranges.get(key) ?? { area, readers: [] };
      if (watched.readers.push(cell) > 1) continue;
      ranges.set(key, watched);
      for (const file of filesOf(area)) files.set(file, (files.get(file) ?? new Set()).add(watched));
    }
  }

  function* readersOf(cell: Cell): Generator<Cell> {
    for (const position of cell.array ? positionsIn(cell.array) : [cell]) {
      const { sheet, row, column } = position;
      for (const name of [`${sheet} ${row} ${column}`, `${sheet} ${Math.floor(row / BAND)}`, `${sheet}`]) {
        for (const watched of files.get(name) ?? []) {
          if (!holds(watched.area, position)) continue;
          files.get(name)?.delete(watched);
          yield* watched.readers.splice(0);
        }
      }
    }
  }

  // Depth first, on a stack of its own: a running balance is a chain as long as the sheet.
  const seen = new Set<Cell>();
  const finished: Cell[] = [];
  const stack: [Cell | undefined, Iterator<Cell>][] = [[undefined, seeds.values()]];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const { done, value } = top[1].next();
    if (done) {
      stack.pop();
      if (top[0] && formulas.has(top[0])) finished.push(top[0]);
    } else if (!seen.has(value)) {
      seen.add(value);
      stack.push([value, readersOf(value)]);
    }
  }
  return finished.reverse();
}

function filesOf(area: Area): string[] {
  if (isSingle(area)) return [`${area.sheet} ${area.top} ${area.left}`];
  const first = Math.floor(area.top / BAND);
  const length = Math.floor(area.bottom / BAND) - first + 1;
  return length > MOST_BANDS ? [`${area.sheet}`] : Array.from({ length }, (_, i) => `${area.sheet} ${first + i}`);
}

function* positionsIn({ sheet, top, left, bottom, right }: Area): Generator<Position> {
  for (let row = top; row <= bottom; row++)
    for (let column = left; column <= right; column++) yield { sheet, row, column };
}
