import { Failure } from "../../../host/failure.ts";
import { calculated } from "../office/calculated.ts";
import { type Area, columnName, parseArea } from "../office/cells.ts";
import { plainNumber } from "../office/formats.ts";
import { openPackage } from "../office/package.ts";
import { MOST_GRID, selectRange, withinArea } from "../office/ranges.ts";
import { type Cell, openWorkbook, type Sheet } from "../office/workbook.ts";
import { child, children } from "../office/xml.ts";
import { type Grid, type GridRow, isFilled, tidy, type Value } from "./grids.ts";

export async function readSheets(bytes: Uint8Array, path: string, range: string | undefined): Promise<Grid[]> {
  const book = openWorkbook(await calculated(openPackage(bytes, path), bytes));
  const chosen = range ? [selectRange(book, range, path)] : book.sheets.map((sheet) => ({ sheet, area: undefined }));
  return chosen.map(({ sheet, area }) => ({
    sheet: sheet.name,
    hidden: sheet.hidden,
    rows: gridRows(sheet, area, path),
  }));
}

function gridRows(sheet: Sheet, area: Area | undefined, path: string): GridRow[] {
  const { rows, rest } = sheet.read();
  let size = 0;
  const grid = withinArea(rows, area).map(({ number, cells }) => {
    const values: Value[] = Array(cells.at(-1)?.column ?? 0).fill("");
    size += values.length;
    if (size > MOST_GRID) throw new Failure(`Sheet ${sheet.name} of ${path} is too large to load whole. Give a range.`);
    for (const cell of cells) values[cell.column - 1] = valueIn(cell);
    return { number, cells: values, adds: cells.some((cell) => addsUp(cell, number)) };
  });

  // A label merged down several rows holds for each of them. An amount counts once.
  const byNumber = new Map(grid.map((row) => [row.number, row.cells]));
  for (const { attributes } of children(child(rest, "mergeCells"), "mergeCell")) {
    const { top = 0, bottom = 0, left = 1 } = parseArea(attributes.ref ?? "") ?? {};
    const label = byNumber.get(top)?.[left - 1];
    if (typeof label !== "string") continue;
    for (let number = top + 1; number <= Math.min(bottom, grid.at(-1)?.number ?? 0); number++) {
      const cells = byNumber.get(number);
      if (cells) cells[left - 1] = label;
    }
  }
  return grid.filter(({ cells }) => cells.some(isFilled));
}

function valueIn({ value }: Cell): Value {
  if (value === undefined) return null;
  if (typeof value !== "number") return tidy(String(value));
  return Math.round(value * 100) / 100 === value ? value : Number(plainNumber(value));
}

/** Whether the formula sums its own column from above, as opposed to its row. */
function addsUp({ formula, column }: Cell, row: number): boolean {
  if (!formula) return false;
  const [, from, to, last] = /^(?:SUM\(|SUBTOTAL\(\d+,\s*)\$?([A-Z]+)\$?\d+:\$?([A-Z]+)\$?(\d+)\)$/.exec(formula) ?? [];
  return /^SUBTOTAL\(\d+,\s*\w*\[/.test(formula) || (from === to && from === columnName(column) && Number(last) < row);
}
