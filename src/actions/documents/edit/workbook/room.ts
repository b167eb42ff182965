import { Failure } from "../../../../host/failure.ts";
import { some } from "../../draft.ts";
import { type Area, LAST_ROW } from "../formulas/book.ts";
import { resolve } from "../formulas/resolve.ts";
import type { Line, Stored } from "./grid.ts";
import type { Editing, Sheet } from "./open.ts";

/** Where new rows go. They fill the blank rows after `after`, and `by` more are inserted at `at`. */
export interface Room {
  after: number;
  at: number;
  by: number;
}

/** Finds the end of the data, above its total if there is one. */
export function findRoom(book: Editing, sheet: Sheet, rows: number, given?: number): Room {
  const { lines, cells } = sheet.grid();
  const totals = cells().flatMap((cell) => summedBy(cell, book).map((area) => ({ row: cell.row, area })));
  // A total of totals, or a line such as an average, belongs with the first one.
  const blocks = totals.filter(({ area }) => !totals.some(({ row }) => row >= area.top && row <= area.bottom));
  const tables = book.tables.filter((table) => table.sheet === sheet.index);
  const ends = [
    ...new Set(
      blocks.length > 0
        ? blocks.map(({ area }) => area.bottom)
        : tables.map(({ bottom, totalRows }) => bottom - totalRows),
    ),
  ];
  if (given === undefined && ends.length > 1) {
    throw new Failure(
      `${sheet.name} has several blocks of rows, ending in rows ${some(ends.map((row) => `${row + 1}`))}. Set after_row.`,
    );
  }
  // Within a block, a row of nothing but formulas is waiting to be filled.
  const isWaiting = (row: number): boolean =>
    [...blocks.map(({ area }) => area), ...tables].some(({ top, bottom }) => row >= top && row <= bottom);
  const isFree = (line: Line | undefined): boolean =>
    !line?.cells.some(({ row, value, formula }) => (formula ? !isWaiting(row) : value !== undefined && value !== ""));
  const end = Math.min(ends[0] ?? LAST_ROW, ...blocks.slice(0, 1).map(({ row }) => row - 1));
  const last = lines
    .values()
    .reduce((most, line) => (line.row <= end && !isFree(line) ? Math.max(most, line.row) : most), -1);
  const after = given ?? last;
  if (
    given === undefined &&
    lines.get(last)?.cells.some(({ value }) => /^(grand |sub)?totals?:?$/i.test(`${value}`.trim()))
  ) {
    throw new Failure(
      `Row ${last + 1} of ${sheet.name} is a total that sums no range. Set after_row, then set the total's cells.`,
    );
  }
  // A blank row that sets the data apart from what follows stays blank.
  const isLast = !lines.values().some((line) => line.row > after && !isFree(line));
  let at = after + 1;
  while (at <= after + rows && (isLast || isWaiting(at)) && isFree(lines.get(at))) at++;
  const by = after + rows + 1 - at;
  if (lines.keys().reduce((most, row) => Math.max(most, row), 0) + by > LAST_ROW || after + rows > LAST_ROW) {
    throw new Failure(`${sheet.name} has no room for ${rows} more rows: a sheet ends at row ${LAST_ROW + 1}.`);
  }
  return { after, at, by };
}

/** The ranges above it in its own column that a formula adds up. */
function summedBy(cell: Stored, book: Editing): Area[] {
  if (!cell.formula || !/\b(SUM|SUBTOTAL)\(.*[:[]/i.test(cell.formula)) return [];
  return resolve(cell.formula, cell, book).areas.filter(
    ({ sheet, left, right, bottom }) =>
      sheet === cell.sheet && left === cell.column && right === left && bottom < cell.row,
  );
}
