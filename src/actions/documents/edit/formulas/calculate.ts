import { Failure } from "../../../../host/failure.ts";
import { count, some } from "../../draft.ts";
import { type Book, type Cell, isSingle, label, type Value } from "./book.ts";
import { downstream } from "./dependents.ts";
import { evaluate, unknownFunctions } from "./engine.ts";
import { type Resolved, resolve } from "./resolve.ts";

/** The engine joins 0.1+0.2 to text with more digits than Excel does. */
const OVER_PRECISE = /\.\d{13,}/;

export interface Calculation {
  /** The new result of each formula that the change reaches; `undefined` where it is left for Excel. */
  results: Map<Cell, Value | undefined>;
  notes: string[];
}

/**
 * Computes the formulas among the changed cells, those that are `waiting` for a result, and all that depend on either.
 * It marks new array formulas.
 */
export function calculate(book: Book, changed: Cell[], waiting: Cell[] = []): Calculation {
  const formulas = new Map<Cell, Resolved>();
  for (const { cells, hasFormulas } of book.sheets)
    for (const cell of hasFormulas ? cells() : [])
      if (cell.formula) formulas.set(cell, resolve(cell.formula, cell, book));
  const having = (test: (formula: Resolved, cell: Cell) => unknown): Cell[] =>
    [...formulas].filter(([cell, formula]) => test(formula, cell)).map(([cell]) => cell);
  const given = new Set(changed.filter((cell) => cell.formula && cell.value === undefined && !cell.array));
  for (const cell of given) {
    const { sheet, row, column } = cell;
    if (formulas.get(cell)?.needsArray) cell.array = { sheet, top: row, bottom: row, left: column, right: column };
  }

  const opaque = having(({ isOpaque }) => isOpaque);
  const stale = downstream([...changed, ...waiting, ...opaque], formulas);
  if (stale.length === 0) return { results: new Map(), notes: [] };
  // SUBTOTAL skips other subtotals, so it must see them as formulas.
  const unstored = having(({ functions }, cell) => cell.value === undefined || functions.includes("SUBTOTAL"));
  const needed = unstored.every((cell) => given.has(cell)) ? stale : downstream([...stale, ...unstored], formulas);

  const lacking = unknownFunctions([...new Set(needed.flatMap((cell) => formulas.get(cell)?.functions ?? []))]);
  const causes = new Map<Cell, string>();
  const expressions = new Map<Cell, string>();
  for (const cell of needed) {
    const formula = formulas.get(cell) as Resolved;
    const cause = obstacle(formula, cell, book, lacking);
    if (cause) causes.set(cell, cause);
    else expressions.set(cell, formula.expression);
  }

  const evaluated = evaluate(book.sheets.length, inputsOf(book, needed, formulas, opaque.length > 0), expressions);
  for (const [cell, { value, spills }] of evaluated) {
    if (spills && given.has(cell))
      throw new Failure(
        `The formula in ${label(book, cell)} gives a block of values. Give each cell a formula that gives one.`,
      );
    if (spills) causes.set(cell, "gives a block of values");
    // An error may be the engine's own, so none is stored.
    else if (typeof value === "object") causes.set(cell, `gave ${value.error} here; check it`);
    else if (typeof value === "string" && OVER_PRECISE.test(value))
      causes.set(cell, "joins an unrounded number to text");
  }
  const left = new Set(causes.size > 0 ? downstream([...causes.keys(), ...opaque], formulas) : []);
  const results = new Map(stale.map((cell) => [cell, left.has(cell) ? undefined : evaluated.get(cell)?.value]));
  return { results, notes: describe(book, results, causes) };
}

function obstacle(
  { unknown, functions, needsArray, areas }: Resolved,
  cell: Cell,
  book: Book,
  lacking: Set<string>,
): string | undefined {
  const missing = unknown ?? functions.find((name) => lacking.has(name)) ?? book.unusual;
  if (missing) return `uses ${missing}`;
  if (cell.array ? !isSingle(cell.array) : needsArray) return "works on a block of cells";
  if (functions.includes("SUBTOTAL") && areas.some(({ sheet }) => book.sheets[sheet]?.hidesRows?.()))
    return "depends on hidden rows";
  return undefined;
}

/** The stored values in the columns that the formulas read. Loading them is most of the cost. */
function inputsOf(book: Book, needed: Cell[], formulas: Map<Cell, Resolved>, all: boolean): Cell[] {
  const read = book.sheets.map(() => new Uint8Array(16_384));
  for (const cell of needed)
    for (const { sheet, left, right } of formulas.get(cell)?.areas ?? []) read[sheet]?.fill(1, left, right + 1);
  const computed = new Set(needed);
  return book.sheets.flatMap(({ cells }, sheet) =>
    (all || read[sheet]?.includes(1) ? cells() : []).filter(
      (cell) => cell.value !== undefined && !computed.has(cell) && (all || read[sheet]?.[cell.column]),
    ),
  );
}

function describe(book: Book, results: Calculation["results"], causes: Map<Cell, string>): string[] {
  const known = [...results].filter(([, value]) => value !== undefined);
  // The last in the order of dependency are the totals.
  const shown = known
    .slice(-8)
    .map(
      ([cell, value]) =>
        `${label(book, cell)} = ${JSON.stringify(typeof value === "number" ? Number(value.toPrecision(15)) : value).slice(0, 60)}`,
    );
  const reasons = [...causes].map(([cell, cause]) => `${label(book, cell)} ${cause}`);
  const left = results.size - known.length;
  return [
    ...(known.length > 0
      ? [
          `Computed ${count(known.length, "formula")}${known.length > shown.length ? ", ending with" : ":"} ${shown.join(", ")}.`,
        ]
      : []),
    ...(left > 0 ? [`Left ${count(left, "formula")} for Excel to calculate on opening: ${some(reasons, 5)}.`] : []),
  ];
}
