import type { Given } from "../../draft.ts";
import { holds, isSingle } from "../formulas/book.ts";
import { type Calculation, calculate } from "../formulas/calculate.ts";
import type { Stored } from "./grid.ts";
import { type Editing, openEditing } from "./open.ts";

/** Puts the results into their cells, and all changed cells into the markup. */
export function storeResults(book: Editing, results: Calculation["results"]): void {
  for (const [cell, value] of results as Map<Stored, Stored["value"]>) {
    // A cell without a value may still have a placeholder in its XML.
    if (value !== undefined && value === cell.value) continue;
    Object.assign(cell, { value, changed: cell.changed ?? "result" });
    const { array } = cell;
    if (!array || isSingle(array)) continue;
    for (const other of book.grids.get(cell.sheet)?.cells() ?? []) {
      if (holds(array, other)) Object.assign(other, { value: undefined, changed: other.changed ?? "result" });
    }
  }
  for (const grid of book.grids.values()) grid.commit();
}

/** A copy to read from, in which each formula that had no result has one, or else no placeholder. */
export function withResults(given: Given): Uint8Array {
  const book = openEditing(given);
  const waiting = book.sheets
    .flatMap(({ cells, hasFormulas }) => (hasFormulas ? cells() : []))
    .filter(({ formula, value }) => formula && value === undefined);
  const { results } = calculate(book, [], waiting);
  storeResults(book, new Map(waiting.map((cell) => [cell, results.get(cell)])));
  return book.revision.save();
}
