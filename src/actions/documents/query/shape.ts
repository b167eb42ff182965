// Tells a table's header and data from what people put around them.
import { Failure } from "../../../host/failure.ts";
import { columnName } from "../office/cells.ts";
import { readDay } from "./dates.ts";
import { type Grid, type GridRow, isFilled, type Value } from "./grids.ts";
import { readFigure } from "./numbers.ts";

const SAMPLE = 200;
const MOST_COLUMNS = 2000;
const TOTAL =
  /(?<!\p{L})((sub|zwischen|gesamt)?(totals?|summe)|sum|gesamt|totaa?le?|totalt|somme|suma|razem|итого|всего)(?!\p{L})|[合总總小][计計]/iu;

export interface Shape {
  /** `at` is the column's place in a row's cells. */
  columns: { name: string; at: number }[];
  rows: GridRow[];
  /** What was left out, to be told with every answer. */
  notes: string[];
}

export function findShape(grid: Grid, headerRow: number | undefined): Shape {
  const start =
    headerRow === undefined ? findHeader(grid.rows) : grid.rows.findIndex(({ number }) => number >= headerRow);
  if (start < 0) throw new Failure(headerRow ? `it has no row ${headerRow}.` : "it is empty.");
  const header = headerRow === 0 ? undefined : grid.rows[start];
  const left: Record<string, GridRow[]> = {
    "above the header": grid.rows.slice(0, start),
    "as units": [],
    "as a repeated header": [],
    "as a total": [],
    "as a remark": [],
  };
  const body = grid.rows.slice(header ? start + 1 : start);
  const names = header?.cells ?? [];
  const wide = filled(header ?? body[0]) > 1;

  const rows: GridRow[] = [];
  const end = wide ? endOfData(body, grid) : body.length;
  let group = 0;
  for (const [at, row] of body.entries()) {
    const { cells } = row;
    const last = at >= end - 1;
    if (at >= end || (wide && grid.delimiter && cells.length < names.length && isComment(row)))
      left["as a remark"]?.push(row);
    else if (wide && header && cells[0] === names[0] && names.every((name, column) => name === (cells[column] ?? "")))
      left["as a repeated header"]?.push(row);
    else if (at === 0 && wide && header && givesUnits(row, body[1])) left["as units"]?.push(row);
    else if (row.adds || mayBeTotal(row, last)) {
      const total = row.adds || addsUp(row, rows.slice(group)) || (at >= end - 3 && addsUp(row, rows));
      (total ? left["as a total"] : rows)?.push(row);
      group = rows.length;
    } else rows.push(row);
  }

  const spilt =
    header && grid.delimiter && rows.find(({ cells }) => cells.length > names.length && extent(cells) > names.length);
  if (spilt) {
    throw new Failure(
      `row ${spilt.number} has ${extent(spilt.cells)} cells where the header has ${names.length}. A value that holds "${grid.delimiter}" must be in quotes: mend that row.`,
    );
  }
  const notes = Object.entries(left).flatMap(([why, some]) =>
    some.length > 0 ? `Left out ${why}: ${listed(some)}.` : [],
  );
  const doubtful = rows.slice(-1).filter(({ cells }) => TOTAL.test(String(cells.find(isFilled))));
  if (doubtful.length > 0)
    notes.push(`Counted as data, since it is not the sum of the rows above: ${listed(doubtful)}.`);
  return { columns: nameColumns(names, rows), rows, notes };
}

/** The first row that is as wide as the table. */
function findHeader(rows: GridRow[]): number {
  const sample = rows
    .slice(0, SAMPLE)
    .filter((row) => !isComment(row) || row.cells.length === rows.at(-1)?.cells.length);
  const usual = (measure: (row: GridRow) => number): number => {
    const groups = [...Map.groupBy(sample, measure)].filter(([value]) => value > 1);
    const [value = 1, some = []] = groups.sort((a, b) => b[1].length - a[1].length || b[0] - a[0])[0] ?? [];
    return some.length > 1 || groups.length > 1 || sample.length < 3 ? value : 1;
  };
  const [cells, reach] = [usual(filled), usual((row) => extent(row.cells))];
  const wide = sample.filter(
    (row) => filled(row) > cells / 2 && (extent(row.cells) >= reach || (filled(row) > 2 && namesColumns(row, rows))),
  );
  // Facts such as "Account, 1234" may stand above a narrow table, with an empty line after them.
  const afterGap = wide
    .slice(1, 20)
    .find(
      (row) =>
        rows[rows.indexOf(row) - 1]?.number !== row.number - 1 && row.cells.every((cell) => kindOf(cell) === "text"),
    );
  const [first = rows[0]] = wide;
  if (!first) return -1;
  const facts = !namesColumns(first, rows) || (filled(first) === 2 && String(first.cells[0]).endsWith(":"));
  if (facts && afterGap) return rows.indexOf(afterGap);
  if (namesColumns(first, rows)) return rows.indexOf(first);
  throw new Failure(
    `${listed([first])} may be data or column names. Give the file as {"path": …, "header": N}, where N is the row of names, or 0 if there is none.`,
  );
}

/** A number above numbers, or a date above dates, is data. Years are the exception. */
function namesColumns(row: GridRow, rows: GridRow[]): boolean {
  const below = rows[rows.indexOf(row) + 1]?.cells ?? [];
  const isYear = (cell: Value | undefined): boolean => /^(19|20)\d\d$/.test(String(cell));
  return !row.cells.some(
    (cell, at) =>
      kindOf(cell) !== "text" && kindOf(cell) === kindOf(below[at] ?? "") && (!isYear(cell) || isYear(below[at])),
  );
}

/** Such as "kg" and "EUR" under the names of columns of numbers, with nothing under the others. */
function givesUnits({ cells }: GridRow, below: GridRow | undefined): boolean {
  const isUnit = (cell: Value, at: number): boolean =>
    /^[[(].*[\])]$/.test(String(cell)) || kindOf(below?.cells[at] ?? "") !== "text";
  return cells.every((cell, at) => cell === "" || (kindOf(cell) === "text" && isUnit(cell, at)));
}

function kindOf(cell: Value): "number" | "date" | "text" {
  return typeof cell !== "string" || readFigure(cell) ? "number" : readDay(cell) ? "date" : "text";
}

/** Remarks under a table are lone texts after an empty line or a total, or lines without any delimiter. */
function endOfData(body: GridRow[], { delimiter }: Grid): number {
  let end = body.length;
  for (let at = body.length - 1; at > 0; at--) {
    const [row, above] = [body[at] as GridRow, body[at - 1] as GridRow];
    if (filled(row) > 1 || kindOf(row.cells.find(isFilled) ?? "") !== "text") break;
    if (
      row.number > above.number + 1 ||
      above.adds ||
      mayBeTotal(above, false) ||
      (delimiter && row.cells.length === 1)
    )
      end = at;
  }
  return end;
}

function mayBeTotal({ cells }: GridRow, last: boolean): boolean {
  const label = cells.find(isFilled);
  if (last && cells.every((cell) => cell === "" || kindOf(cell) === "number") && cells[0] === "") return true;
  return typeof label === "string" && label.length < 40 && TOTAL.test(label);
}

/** A label is not enough, since a firm may be called Total. */
function addsUp({ cells }: GridRow, rows: GridRow[]): boolean {
  // Equalling a single row says little, unless the row also looks like a total.
  const label = String(cells.find(isFilled));
  const plain = TOTAL.test(label) && (cells.includes("") || !/\p{L}/u.test(label.replace(TOTAL, "")));
  if (rows.length < (plain ? 1 : 2)) return false;
  return cells.some((cell, at) =>
    ([".", ","] as const).some((mark) => {
      const amount = (value: Value = ""): number =>
        (typeof value === "string" ? readFigure(value)?.[mark] : value) ?? 0;
      return (
        amount(cell) !== 0 && Math.abs(rows.reduce((sum, row) => sum + amount(row.cells[at]), -amount(cell))) < 0.005
      );
    }),
  );
}

function nameColumns(names: Value[], rows: GridRow[]): Shape["columns"] {
  const width = rows.reduce((widest, { cells }) => Math.max(widest, cells.length), names.length);
  const taken = new Set<string>();
  const used = Array.from({ length: width }, (_, at) => at).filter(
    (at) => isFilled(names[at]) || rows.some(({ cells }) => isFilled(cells[at])),
  );
  if (used.length > MOST_COLUMNS)
    throw new Failure(`it has ${used.length} columns, over the limit of ${MOST_COLUMNS}.`);
  return used.map((at) => ({
    at,
    name: unique(String(names[at] ?? "").replace(/\s+/g, " ") || columnName(at + 1), taken),
  }));
}

/** SQL does not tell names apart by their case. */
export function unique(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${wanted}_${count}`;
  taken.add(name.toLowerCase());
  return name;
}

function isComment({ cells }: GridRow): boolean {
  return typeof cells[0] === "string" && /^#( |#|\p{L})/u.test(cells[0]) && !cells[0].startsWith("#N/A");
}

function filled(row: GridRow | undefined): number {
  return row?.cells.filter(isFilled).length ?? 0;
}

function extent(cells: Value[]): number {
  return cells.findLastIndex(isFilled) + 1;
}

function listed(rows: GridRow[]): string {
  const shown = rows
    .slice(0, 3)
    .map(({ number, cells }) => `row ${number} ("${cells.filter(isFilled).join(", ").slice(0, 50)}")`);
  return shown.join(", ") + (rows.length > 3 ? ` and ${rows.length - 3} more` : "");
}
