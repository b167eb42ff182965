import { Failure } from "../../../host/failure.ts";
import { type Area, parseArea } from "./cells.ts";
import type { Row, Sheet, Workbook } from "./workbook.ts";

/** Rows times columns in use, which a few far-flung cells can make far more than the file holds. */
export const MOST_GRID = 50_000_000;

/** `range` is a sheet, a defined name, cells of the first sheet, or "Sheet!cells". */
export function selectRange({ sheets, names }: Workbook, range: string, file: string): { sheet: Sheet; area?: Area } {
  const same = (a: string, b: string): boolean => a.trim().toLowerCase() === b.trim().toLowerCase();
  const named = (name: string): Sheet | undefined =>
    sheets.find((sheet) => same(sheet.name, name.replace(/^'(.*)'$/, "$1").replaceAll("''", "'")));
  const whole = named(range);
  if (whole) return { sheet: whole };
  const address = names.find(([name]) => same(name, range))?.[1] ?? range;
  const mark = address.lastIndexOf("!");
  const first = sheets.find(({ part, hidden }) => !hidden && !part.includes("chartsheets/"));
  const sheet = mark < 0 ? first : named(address.slice(0, mark));
  const area = parseArea(address.slice(mark + 1));
  if (sheet && area) return { sheet, area };
  const all = sheets.map(({ name }) => name).join(", ");
  throw new Failure(`${file} has no "${range}". Give a sheet (${all}), or cells such as "${first?.name}!A1:F40".`);
}

export function withinArea(rows: Row[], area: Area | undefined): Row[] {
  if (!area) return rows;
  return rows
    .filter(({ number }) => number >= area.top && number <= area.bottom)
    .map((row) => ({ ...row, cells: row.cells.filter(({ column }) => column >= area.left && column <= area.right) }))
    .filter(({ cells }) => cells.length > 0);
}
