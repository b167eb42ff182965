import { toCol } from "@borgar/fx/xlsx";
import { Failure } from "../../../../host/failure.ts";
import { largest } from "../../create/design.ts";
import type { CellInput } from "../../create/specs.ts";
import { count, some } from "../../draft.ts";
import { shiftFormula } from "../../office/cells.ts";
import { isSingle } from "../formulas/book.ts";
import type { WorkbookEdit } from "../specs.ts";
import type { Stored } from "./grid.ts";
import { makeRoom } from "./move.ts";
import type { Sheet } from "./open.ts";
import { put, type Work } from "./put.ts";
import { findRoom } from "./room.ts";

export function addRows(sheet: Sheet, rows: CellInput[][], edit: WorkbookEdit, work: Work): string {
  const { book, notes } = work;
  const grid = sheet.grid();
  const room = findRoom(book, sheet, rows.length, edit.after_row === undefined ? undefined : edit.after_row - 1);
  const { after, at, by } = room;
  if (by > 0 && grid.blocks.isProtected)
    throw new Failure(`${sheet.name} is protected, so rows cannot be inserted. Ask the user to unprotect it.`);
  const filled = (row: number): Stored[] =>
    grid.lines.get(row)?.cells.filter(({ value, formula }) => value !== undefined || formula) ?? [];
  refuseShifted(sheet, rows, filled);
  const width = largest([...rows.map(({ length }) => length), ...filled(after).map(({ column }) => column + 1)]);
  const { changed, extended } = makeRoom(book, sheet, {
    ...room,
    last: after + rows.length,
    width,
    extend: edit.extend_ranges ?? true,
  });
  work.moved = changed;

  const isHeader =
    filled(after - 1).length < 2 && filled(after).every(({ value, formula }) => typeof value === "string" && !formula);
  rows.forEach((values, i) => {
    const row = after + 1 + i;
    const model = i === 0 && isHeader ? undefined : grid.lines.get(row - 1);
    grid.lines.set(row, grid.lines.get(row) ?? { row, cells: [], model: model?.element ?? model?.model });
    for (const above of model?.cells ?? []) {
      const cell = grid.at(row, above.column);
      if (!cell.element) cell.style = above.style;
      const formula = cell.formula || (values[above.column] ?? null) !== null ? undefined : filledDown(above);
      if (formula) work.written.push(Object.assign(cell, { formula, changed: "content" }));
    }
    values.forEach((input, column) => {
      if (input !== null) put(grid.at(row, column), input, work);
    });
  });
  const hasMacros = book.revision.file.entries.some(({ name }) => name.endsWith("vbaProject.bin"));
  if (by > 0)
    notes.push(
      `Rows from ${at + 1} on moved down by ${by}, and references followed${hasMacros ? ", except any inside macros" : ""}.`,
    );
  if (extended.length > 0) notes.push(`Extended to take in the new rows: ${some(extended)}.`);
  return `${count(rows.length, "row")} added to ${sheet.name} at row ${after + 2}`;
}

/** Rows are given from column A. Beside an empty margin, one that was meant to start with the data would land askew. */
function refuseShifted(sheet: Sheet, rows: CellInput[][], filled: (row: number) => Stored[]): void {
  const data = [...sheet.grid().lines.keys()].map(filled).filter(({ length }) => length > 1);
  const margin = data.flat().reduce((least, { column }) => Math.min(least, column), Number.POSITIVE_INFINITY);
  if (data.length > 1 && rows.some((row) => row.slice(0, margin).some((input) => input !== null && input !== "")))
    throw new Failure(
      `The data of ${sheet.name} starts in column ${toCol(margin)}, but add_rows starts in A. Begin each row with ${count(margin, "null")}.`,
    );
}

/** The formula for the cell below. One that reads no cell of its row, such as =12+30 or a link, is that row's own. */
function filledDown({ formula, array }: Stored): string | undefined {
  if (!formula || (array && !isSingle(array))) return undefined;
  const next = shiftFormula(formula, 1, 0);
  return next !== formula || /^[^"]*\[/.test(formula) ? next : undefined;
}
