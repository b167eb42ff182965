// What the ranges, names and table columns in a formula stand for.
import { parseA1Ref, parseStructRef } from "@borgar/fx/xlsx";
import { type Area, type Book, holds, LAST_COLUMN, LAST_ROW, type Position, sameName, toArea } from "./book.ts";

function sheetIndex(name: string | undefined, at: Position, book: Book): number {
  return name ? book.sheets.findIndex((sheet) => sameName(sheet.name, name)) : at.sheet;
}

export function rangeArea(text: string, at: Position, book: Book): Area | undefined {
  const reference = parseA1Ref(text);
  if (!reference || !("range" in reference) || reference.workbookName) return undefined;
  const { top, left, bottom, right } = reference.range;
  const sheet = sheetIndex(reference.sheetName, at, book);
  return { sheet, top: top ?? 0, left: left ?? 0, bottom: bottom ?? LAST_ROW, right: right ?? LAST_COLUMN };
}

/** The same cells on each sheet of a span such as Jan:Dec!B2. */
export function spannedAreas(text: string, at: Position, book: Book): Area[] {
  const [, first, last, range = ""] = /^'?([^:[]+):(.+?)'?!([^!]+)$/.exec(text) ?? [];
  const [from = -1, to = -1] = [first, last].map((name) =>
    name ? sheetIndex(name.replaceAll("''", "'"), at, book) : -1,
  );
  const area = toArea(range, from);
  return area && from >= 0 ? Array.from({ length: to - from + 1 }, (_, i) => ({ ...area, sheet: from + i })) : [];
}

export function definitionOf(text: string, at: Position, book: Book): string | undefined {
  const reference = parseA1Ref(text);
  if (!reference || !("name" in reference) || reference.workbookName) return undefined;
  const named = book.names.filter(({ name }) => sameName(name, reference.name));
  const local = sheetIndex(reference.sheetName, at, book);
  return (named.find(({ sheet }) => sheet === local) ?? named.find(({ sheet }) => sheet === undefined))?.formula;
}

export function tableArea(text: string, at: Position, book: Book): Area | undefined {
  const reference = parseStructRef(text);
  if (!reference || reference.workbookName) return undefined;
  const table = book.tables.find((each) => (reference.table ? sameName(each.name, reference.table) : holds(each, at)));
  if (!table) return undefined;
  const columns = (reference.columns ?? []).map((name) => table.columns.findIndex((each) => sameName(each, name)));
  const [first, last] = [table.top + table.headerRows, table.bottom - table.totalRows];
  const spans: Record<string, number[]> = {
    all: [table.top, table.bottom],
    data: [first, last],
    headers: table.headerRows ? [table.top] : [],
    totals: table.totalRows ? [table.bottom] : [],
    "this row": [at.row],
  };
  const rows = (reference.sections?.length ? reference.sections : ["data"]).flatMap((section) => spans[section] ?? []);
  if (rows.length === 0 || columns.includes(-1)) return undefined;
  const [left, right] =
    columns.length > 0 ? [Math.min(...columns), Math.max(...columns)] : [0, table.right - table.left];
  return {
    sheet: table.sheet,
    top: Math.min(...rows),
    bottom: Math.max(...rows),
    left: table.left + left,
    right: table.left + right,
  };
}
