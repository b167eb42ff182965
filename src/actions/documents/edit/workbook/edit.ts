import { Failure } from "../../../../host/failure.ts";
import { keptAsText } from "../../create/cells.ts";
import { count, type Draft, type Given, some } from "../../draft.ts";
import { child } from "../../office/xml.ts";
import { isSingle, label, type Position, sameName, toArea } from "../formulas/book.ts";
import { calculate } from "../formulas/calculate.ts";
import { resolve } from "../formulas/resolve.ts";
import type { WorkbookEdit } from "../specs.ts";
import { refreshCharts } from "./charts.ts";
import type { Stored } from "./grid.ts";
import { withNewSheet } from "./new-sheet.ts";
import { type Editing, openEditing, type Sheet } from "./open.ts";
import { put, type Work } from "./put.ts";
import { storeResults } from "./results.ts";
import { addRows } from "./rows.ts";

/** What may come before the calculation settings in the workbook part, the nearest last. */
const BEFORE_CALC = ["sheets", "functionGroups", "externalReferences", "definedNames"];

export function editXlsx({ cells = {}, add_rows: rows = [], add_sheet: fresh, ...given }: Given & WorkbookEdit): Draft {
  const edit = fresh ? { ...given, sheet: given.sheet ?? fresh, bytes: withNewSheet(given, fresh) } : given;
  const book = openEditing(edit);
  const work: Work = { book, written: [], moved: [], doubtful: [], notes: [] };
  const before = new Map<Stored, string>();
  for (const [where, input] of Object.entries(cells)) {
    const { sheet, row, column } = locate(where, edit.sheet, book);
    const cell = (book.sheets[sheet] as Sheet).grid().at(row, column);
    before.set(cell, shown(cell));
    put(cell, input, work);
  }
  const added = rows.length > 0 ? addRows(chooseSheet(edit.sheet, book), rows, edit, work) : undefined;

  const { written, moved, doubtful, notes } = work;
  for (const { sheet, formula } of written) if (formula) (book.sheets[sheet] as Sheet).hasFormulas = true;
  const calculation = calculate(book, [...written, ...moved]);
  storeResults(book, calculation.results);
  refreshCharts(book);
  const { revision } = book;
  // The chain lists the cells with formulas. Excel rebuilds a missing one, but calls a wrong one damage.
  if (moved.length > 0 || written.some(({ element }) => child(element, "f")))
    revision.file.related(revision.file.main, "calcChain").forEach(revision.remove);
  if (calculation.results.values().some((value) => value === undefined)) calculateOnOpening(book);
  if (revision.file.entries.some(({ name }) => name.includes("pivotCache")))
    notes.push("Pivot tables show the change once they are refreshed.");

  const listed = (text: (cell: Stored) => string): string =>
    written
      .slice(0, 200)
      .map((cell) => text(cell) && `${label(book, cell)}: ${text(cell)}\n`)
      .join("");
  return {
    bytes: revision.save(),
    about: [fresh && `sheet ${fresh} added`, before.size > 0 && `${count(before.size, "cell")} set`, added]
      .filter(Boolean)
      .join(", "),
    texts: written.flatMap(({ value }) => (typeof value === "string" ? value : [])),
    notes: [...notes, ...calculation.notes, ...keptAsText(doubtful.map((cell) => label(book, cell)))],
    change: { before: listed((cell) => before.get(cell) ?? ""), after: listed(shown) },
  };
}

function shown({ formula, value }: Stored): string {
  return formula ? `=${formula}` : (JSON.stringify(value) ?? "");
}

function chooseSheet(name: string | undefined, book: Editing): Sheet {
  const sheets = book.sheets.filter(({ isWorksheet }) => isWorksheet);
  const [sheet, another] = sheets.filter((each) => (name === undefined ? !each.hidden : sameName(each.name, name)));
  if (sheet && !another) return sheet;
  const problem = name === undefined ? "Say which sheet" : `There is no sheet "${name}"`;
  throw new Failure(
    `${problem}. The workbook has: ${some(
      sheets.map((each) => each.name),
      30,
    )}.`,
  );
}

/** An address, with or without its sheet, or the name of one cell. */
function locate(where: string, usual: string | undefined, book: Editing): Position {
  const cut = where.lastIndexOf("!");
  const named = cut < 0 ? book.names.find(({ name }) => sameName(name, where)) : undefined;
  const sheet = (): number =>
    chooseSheet(cut < 0 ? usual : where.slice(0, cut).replace(/^'|'$/g, "").replaceAll("''", "'"), book).index;
  const area = named
    ? resolve(named.formula, { sheet: -1, row: 0, column: 0 }, book).areas[0]
    : toArea(where.slice(cut + 1), sheet());
  if (!area || !isSingle(area))
    throw new Failure(`"${where}" is not one cell. Give an address such as "B2" or "Budget!B2".`);
  return { sheet: area.sheet, row: area.top, column: area.left };
}

function calculateOnOpening({ revision }: Editing): void {
  const markup = revision.part(revision.file.main);
  const settings = child(markup.root, "calcPr");
  const previous = markup.root.children.findLast(({ name }) => BEFORE_CALC.includes(name));
  if (settings) markup.set(settings, { fullCalcOnLoad: 1 });
  else if (previous)
    markup.replace(
      previous,
      () =>
        `${markup.open(previous)}${markup.inner(previous)}${markup.close(previous)}<${markup.prefix}calcPr fullCalcOnLoad="1"/>`,
    );
}
