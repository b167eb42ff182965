import ExcelJS from "exceljs";
import { format as formatted } from "numfmt";
import { Failure } from "../../../host/failure.ts";
import { count, type Draft } from "../draft.ts";
import { address, type Book, type Cell, sameName } from "../edit/formulas/book.ts";
import { calculate } from "../edit/formulas/calculate.ts";
import { repack } from "../edit/pack.ts";
import { openPackage } from "../office/package.ts";
import { checkSheetName, keptAsText, looksComputable, storedText, type Typed, toFormat, toTyped } from "./cells.ts";
import { COLOR, OFFICE_FONT, sum } from "./design.ts";
import type { ColumnInput, SheetInput } from "./specs.ts";

const MOST_CELLS = 1_000_000;
/** In characters. Longer text wraps. */
const WIDEST = 60;

type Entry = Cell & Omit<Typed, "value"> & { role: "header" | "data" | "total" };

interface Sheet {
  name: string;
  columns: ColumnInput[];
  cells: Entry[];
  /** Of data. */
  rows: number;
}

export async function createXlsx({ sheets: given }: { sheets: SheetInput[] }): Promise<Draft> {
  const size = sum(given.flatMap(({ rows, columns }) => rows.map((row) => Math.max(row.length, columns?.length ?? 0))));
  if (size > MOST_CELLS)
    throw new Failure(`A workbook can be made with ${MOST_CELLS} cells at most. Write a CSV file instead.`);
  const sheets = given.map(toSheet);
  const twice = sheets.find(({ name }, i) => sheets.findIndex((other) => sameName(other.name, name)) !== i);
  if (twice) throw new Failure(`Two sheets are named "${twice.name}". Give each its own name.`);
  const book: Book = {
    sheets: sheets.map(({ name, cells }) => ({ name, cells: () => cells, hasFormulas: true })),
    names: [],
    tables: [],
  };
  const cells = sheets.flatMap((sheet) => sheet.cells);
  const doubtful = sheets.flatMap(({ name, cells }) =>
    cells
      .filter((cell) => cell.role === "data" && looksComputable(cell as Typed))
      .map((cell) => `${name}!${address(cell)}`),
  );
  const { results, notes } = calculate(
    book,
    cells.filter(({ formula }) => formula),
  );
  for (const [cell, value] of results) cell.value = value;

  const workbook = new ExcelJS.Workbook();
  workbook.creator = workbook.lastModifiedBy = "Mori";
  workbook.calcProperties.fullCalcOnLoad = results.values().some((value) => value === undefined);
  for (const sheet of sheets) addSheet(workbook, sheet);
  // Its own compression takes several times as long as `repack`'s.
  const stored = new Uint8Array(await workbook.xlsx.writeBuffer({ zip: { compression: "STORE" } as never }));
  return {
    bytes: repack(openPackage(stored, "The workbook"), new Map()),
    about: sheets.map(({ name, rows }) => `${name} with ${count(rows, "row")}`).join(", "),
    texts: cells.flatMap(({ value }) => (typeof value === "string" ? value : [])),
    notes: [...notes, ...keptAsText(doubtful)],
  };
}

function toSheet(given: SheetInput, sheet: number): Sheet {
  const { name = `Sheet${sheet + 1}` } = given;
  // A sheet that is to be filled later gets a blank row, to hold its formats and formulas.
  const rows = given.rows.length > 0 ? given.rows : [[]];
  checkSheetName(name);
  const columns = (given.columns ?? []).map(
    (each): ColumnInput => (typeof each === "string" ? { header: each } : { ...each, format: toFormat(each.format) }),
  );
  const first = columns.length > 0 ? 1 : 0;
  const cells = columns.map(({ header }, column): Entry => ({ sheet, row: 0, column, value: header, role: "header" }));
  rows.forEach((values, i) => {
    const row = first + i;
    if (first && values.length > columns.length)
      throw new Failure(`Row ${row + 1} of ${name} has ${values.length} cells for ${count(columns.length, "column")}.`);
    for (let column = 0; column < Math.max(values.length, columns.length); column++) {
      const { format, formula }: Partial<ColumnInput> = columns[column] ?? {};
      const value = values[column] === "" ? null : values[column];
      const typed = toTyped(
        value ?? (formula ? { formula } : null),
        row,
        `${name}!${address({ row, column })}`,
        format,
      );
      cells.push({ sheet, row, column, ...typed, format: typed.format ?? format, role: "data" });
    }
  });
  if (columns.some((each) => each.total)) {
    const row = first + rows.length;
    columns.forEach(({ total, format }, column) => {
      const formula = total
        ? `SUM(${address({ row: first, column })}:${address({ row: row - 1, column })})`
        : undefined;
      cells.push({
        sheet,
        row,
        column,
        formula,
        format,
        value: !total && column === 0 ? "Total" : undefined,
        role: "total",
      });
    });
  }
  return { name, columns, cells, rows: given.rows.length };
}

function addSheet(workbook: ExcelJS.Workbook, { name, columns, cells, rows }: Sheet): void {
  const sheet = workbook.addWorksheet(name, {
    views: columns.length > 0 ? [{ state: "frozen", ySplit: 1, showGridLines: false }] : [{}],
  });
  const widths: number[] = [];
  const numeric: boolean[] = [];
  for (const { column, value, format, role, formula, isDate } of cells) {
    // A number that does not fit shows as ####.
    const shown =
      typeof value === "number"
        ? formatted(format ?? "General", value).length * 1.1
        : formula && value === undefined
          ? 12
          : lengthOf(`${value ?? ""}`);
    widths[column] = Math.max(widths[column] ?? 9, Math.min(WIDEST, Math.ceil(shown) + 5));
    if (role === "data" && value !== undefined) numeric[column] ??= typeof value === "number" && !isDate;
  }
  sheet.columns = Array.from(widths, (width, i) => ({ width: columns[i]?.width ?? width }));

  // The library recognises a style that it has seen by its identity, which is far quicker than by its content.
  const styles = new Map<string, Partial<ExcelJS.Style>>();
  for (const entry of cells) {
    const { row, column, value, role, format, link } = entry;
    const cell = sheet.getCell(row + 1, column + 1);
    const wrapText =
      typeof value === "string" && (value.includes("\n") || lengthOf(value) > (columns[column]?.width ?? WIDEST - 5));
    const right =
      role === "header"
        ? numeric[column]
        : typeof value === "number"
          ? !entry.isDate
          : entry.formula && value === undefined;
    const horizontal = right ? "right" : "left";
    const key = [role, format, wrapText, horizontal, !link].join();
    if (!styles.has(key)) styles.set(key, styleOf(entry, { wrapText, horizontal }, columns.length > 0));
    cell.value = contentOf(entry);
    cell.style = styles.get(key) ?? {};
  }
  if (columns.length > 0) {
    sheet.getRow(1).height = columns.some(({ header, width = WIDEST }) => lengthOf(header) > width - 3) ? 36 : 22;
    sheet.autoFilter = `A1:${address({ row: Math.max(1, rows), column: columns.length - 1 })}`;
    // The library does not escape an apostrophe here.
    if (!name.includes("'")) sheet.pageSetup.printTitlesRow = "1:1";
  }
  Object.assign(sheet.pageSetup, {
    fitToPage: true,
    fitToHeight: 0,
    orientation: sum(widths) > 95 ? "landscape" : "portrait",
  });
}

function lengthOf(text: string): number {
  return text
    .split("\n")
    .reduce((most, line) => Math.max(most, line.replace(/[\u1100-\u11ff\u2e80-\ud7ff\uff00-\uff60]/g, "xx").length), 0);
}

function contentOf({ value, formula, array, link, ...at }: Entry): ExcelJS.CellValue {
  const stored = typeof value === "string" ? storedText(value) : (value as number | boolean | undefined);
  if (formula) return { formula, result: stored, ...(array && { shareType: "array", ref: address(at) }) };
  return link ? { text: `${stored}`, hyperlink: link.replace(/[ "<>]/g, encodeURIComponent) } : stored;
}

function styleOf(
  { role, format, link }: Entry,
  alignment: Partial<ExcelJS.Alignment>,
  ruled: boolean,
): Partial<ExcelJS.Style> {
  const color = (hex: string): { argb: string } => ({ argb: `FF${hex}` });
  const ink = role === "header" ? COLOR.paper : link ? COLOR.link : COLOR.ink;
  const fill = { header: COLOR.accent, total: COLOR.tint, data: undefined }[role];
  // Amounts line up under their header, clear of its filter button.
  const indent = ruled ? (alignment.horizontal === "right" ? 2 : 1) : undefined;
  return {
    numFmt: format,
    font: { name: OFFICE_FONT, size: 10, bold: role !== "data", underline: Boolean(link), color: color(ink) },
    alignment: { ...alignment, indent, vertical: "middle" },
    fill: fill ? { type: "pattern", pattern: "solid", fgColor: color(fill) } : undefined,
    border:
      role === "total"
        ? { top: { style: "thin", color: color(COLOR.accent) } }
        : ruled
          ? { bottom: { style: "hair", color: color(COLOR.rule) } }
          : {},
  };
}
