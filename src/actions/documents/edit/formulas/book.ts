// A workbook as formulas see it. Rows, columns and sheets count from 0.
import { parseA1Range, toCol } from "@borgar/fx/xlsx";

export const LAST_ROW = 1_048_575;
export const LAST_COLUMN = 16_383;

export type Value = number | string | boolean | { error: string };

export interface Position {
  sheet: number;
  row: number;
  column: number;
}

export interface Area {
  sheet: number;
  top: number;
  left: number;
  bottom: number;
  right: number;
}

export interface Cell extends Position {
  /** For a formula, the stored result. */
  value?: Value;
  /** Without the equals sign. */
  formula?: string;
  /** The cells that an array formula fills. */
  array?: Area;
}

export interface Table extends Area {
  name: string;
  columns: string[];
  headerRows: number;
  totalRows: number;
}

export interface Book {
  sheets: { name: string; cells(): Cell[]; hasFormulas: boolean; hidesRows?(): boolean }[];
  names: { name: string; sheet?: number; formula: string }[];
  tables: Table[];
  /** A setting of the workbook that changes every result, and that the engine lacks. */
  unusual?: string;
}

export function address({ row, column }: Pick<Position, "row" | "column">): string {
  return `${toCol(column)}${row + 1}`;
}

export function label(book: Book, cell: Position): string {
  return `${book.sheets[cell.sheet]?.name}!${address(cell)}`;
}

/** An address such as "B2" or "A1:C9". */
export function toArea(text: string, sheet: number): Area | undefined {
  const range = parseA1Range(text);
  if (!range) return undefined;
  const { top, left, bottom, right } = range;
  return { sheet, top: top ?? 0, left: left ?? 0, bottom: bottom ?? LAST_ROW, right: right ?? LAST_COLUMN };
}

export function holds(area: Area, { sheet, row, column }: Position): boolean {
  return area.sheet === sheet && row >= area.top && row <= area.bottom && column >= area.left && column <= area.right;
}

export function isSingle({ top, left, bottom, right }: Area): boolean {
  return top === bottom && left === right;
}

export function sameName(a: string | undefined, b: string | undefined): boolean {
  return a?.toLowerCase() === b?.toLowerCase();
}
