// Gives each column its type, from all of its values.
import { type Day, ISO_DATE, type Order, readDay } from "./dates.ts";
import type { Grid, GridRow, Value } from "./grids.ts";
import type { TableFile } from "./index.ts";
import { type Figure, isCode, type Mark, PLAIN_NUMBER, readFigure } from "./numbers.ts";
import type { Shape } from "./shape.ts";

const SAMPLE = 200;
/** What stands for "no value" among numbers or dates. Among words it is a word: NA is Namibia. */
const MISSING = /^(n\/?a|#n\/a|n\.a\.|null|none|nan|nil|\\N|[-–—?.]+|\p{Sc} ?-)$/iu;

export interface Column {
  name: string;
  type: "INTEGER" | "REAL" | "DATE" | "TEXT" | "TEXT COLLATE NOCASE";
  values: Value[];
  /** Why it cannot be read for certain. A query that uses the column fails with this. */
  doubt?: string;
  /** Told with every answer that uses the column. */
  note?: string;
}

interface Draft {
  name: string;
  values: Value[];
  figures?: (Figure | undefined)[];
  days?: (Day | undefined)[];
  /** Set when the values are final already. */
  type?: Column["type"];
}

export function typeColumns({ columns, rows }: Shape, { delimiter }: Grid, file: TableFile): Column[] {
  const drafts = columns.map(({ name, at }) => {
    const values = rows.map(({ cells }) => (cells[at] === undefined ? "" : cells[at]));
    return cleanDraft(name, values) ?? draft(name, values);
  });
  // A column that does not show how it is written follows the others.
  const marks = drafts.map(({ figures }) => marksOf(figures));
  const orders = drafts.map(({ days }) => marksOf(days));
  return drafts.map((each, at) => {
    if (each.type) return { name: each.name, type: each.type, values: each.values };
    let column: Column;
    if (each.figures) {
      // Between commas, a bare 1.234 is how every program writes a fraction.
      const pointed =
        delimiter === "," && !each.values.some((value) => typeof value === "string" && value.includes(","));
      const mark = file.decimal ?? agreed(marks[at], marks) ?? (pointed ? "." : undefined);
      column = numeric(each, each.figures, mark, rows);
    } else column = each.days ? dated(each, each.days, file.dates ?? agreed(orders[at], orders), rows) : textual(each);
    const uncomputed = rows[each.values.indexOf(null)];
    if (uncomputed)
      column.doubt = `row ${uncomputed.number} has a formula without a stored value. Open the workbook and save it, or compute the column in SQL.`;
    return column;
  });
}

/** Most columns that a program wrote need no interpreting. */
function cleanDraft(name: string, values: Value[]): Draft | undefined {
  const all = (form: RegExp): boolean =>
    values.length > 0 && values.every((value) => typeof value === "string" && form.test(value));
  if (all(ISO_DATE)) return { name, values, type: "DATE" };
  if (!all(PLAIN_NUMBER)) return undefined;
  const fraction = values.find((value) => String(value).includes("."));
  return {
    name,
    values: values.map(Number),
    type: fraction ? "REAL" : "INTEGER",
    figures: [readFigure(String(fraction))],
  };
}

function draft(name: string, values: Value[]): Draft {
  const sample: Value[] = [];
  for (const value of values) if (!isMissing(value) && sample.push(value) === SAMPLE) break;
  const mostly = (test: (value: Value) => unknown): boolean =>
    sample.length > 0 && sample.filter(test).length >= sample.length / 2;
  const each = <T>(read: (text: string) => T): (T | undefined)[] =>
    values.map((value) => (typeof value === "string" && value ? read(value) : undefined));
  if (mostly((value) => typeof value === "string" && readDay(value))) {
    // The same days come again and again.
    const days = new Map(Array.from(new Set(values), (value) => [value, readDay(String(value))]));
    return { name, values, days: each((text) => days.get(text)) };
  }
  const numbers = mostly((value) => typeof value === "number" || readFigure(String(value)));
  if (numbers && !values.some((value) => typeof value === "string" && isCode(value)))
    return { name, values, figures: each(readFigure) };
  return { name, values };
}

function numeric(
  { name, values }: Draft,
  figures: (Figure | undefined)[],
  mark: Mark | undefined,
  rows: GridRow[],
): Column {
  const typed = values.map((value, at) => figures[at]?.[mark ?? "."] ?? (isMissing(value) ? null : value));
  const whole = typed.every(
    (value, at) => typeof value !== "number" || (Number.isSafeInteger(value) && !figures[at]?.mark),
  );
  const units = [...new Set(figures.map((figure) => figure?.unit))].filter(Boolean);
  if (units.length > 1)
    return { ...textual({ name, values }), note: `it mixes ${units.join(" and ")}, so it is kept as text.` };
  const unclear = mark ? -1 : figures.findIndex((figure) => figure && figure["."] !== figure[","]);
  const { ".": point, ",": comma } = figures[unclear] ?? {};
  return {
    name,
    type: whole ? "INTEGER" : "REAL",
    values: typed,
    doubt:
      unclear < 0
        ? undefined
        : `"${values[unclear]}" in row ${rows[unclear]?.number} may be ${point} or ${comma}. Give the file as {"path": …, "decimal": "."} or with ",".`,
    note: strays(values, (at) => typeof typed[at] === "string", "numbers", rows),
  };
}

function dated({ name, values }: Draft, days: (Day | undefined)[], order: Order | undefined, rows: GridRow[]): Column {
  const mixed = marksOf(days).size > 1;
  const unclear = order ? -1 : days.findIndex((day) => day && day.dmy !== day.mdy);
  const { dmy, mdy } = days[unclear] ?? {};
  return {
    name,
    type: "DATE",
    values: values.map((value, at) => days[at]?.[order ?? "dmy"] ?? (isMissing(value) ? null : value)),
    doubt:
      unclear < 0
        ? undefined
        : `"${values[unclear]}" in row ${rows[unclear]?.number} may be ${dmy} or ${mdy}${mixed ? ", and other rows use both orders" : ""}. Give the file as {"path": …, "dates": "dmy"} or with "mdy".`,
    note: strays(values, (at) => !days[at] && !isMissing(values[at] ?? null), "dates", rows),
  };
}

function textual({ name, values }: Draft): Column {
  const texts = values.map((value) => (value === "" || value === null ? null : String(value)));
  if (texts.every((text) => text === null || /^(true|false)$/i.test(text)) && texts.some(Boolean))
    return { name, type: "TEXT COLLATE NOCASE", values: texts.map((text) => text?.toLowerCase() ?? null) };
  return { name, type: "TEXT", values: texts };
}

function strays(values: Value[], isStray: (at: number) => boolean, kind: string, rows: GridRow[]): string | undefined {
  const found = [...values.keys()].filter(isStray);
  const [first = -1] = found;
  return first < 0
    ? undefined
    : `${found.length} of its values are not ${kind}, such as "${String(values[first]).slice(0, 50)}" in row ${rows[first]?.number}.`;
}

function isMissing(value: Value): boolean {
  return value === null || value === "" || (typeof value === "string" && MISSING.test(value));
}

function marksOf<T>(readings: ({ mark?: T } | undefined)[] = []): Set<T> {
  const marks = new Set<T>();
  for (const reading of readings) if (reading?.mark) marks.add(reading.mark);
  return marks;
}

function agreed<T>(own: Set<T> | undefined, all: Set<T>[]): T | undefined {
  const [only, another] = own?.size ? own : new Set(all.flatMap((each) => [...each]));
  return another ? undefined : only;
}
