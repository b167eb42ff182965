// When rows are added, everything that points at or below them has to follow.
import { isRange, tokenize } from "@borgar/fx/xlsx";
import { Failure } from "../../../../host/failure.ts";
import { child, type Xml } from "../../office/xml.ts";
import { type Area, isSingle, LAST_ROW, label, type Position, sameName, toArea } from "../formulas/book.ts";
import { escapeXml, type Markup } from "../markup.ts";
import { chartsOf } from "./charts.ts";
import type { Stored } from "./grid.ts";
import type { Editing, Sheet } from "./open.ts";
import type { Room } from "./room.ts";

const FORMULAS = /^(f|formula[12]?|calculatedColumnFormula|totalsRowFormula|sqref)$/;
/** These cover the data by their nature, so they always take in new rows. */
const COVERS = /^(table|autoFilter|sortState|sortCondition|conditionalFormatting|dataValidation|worksheetSource)$/;

export interface Move extends Room {
  /** The last new row, and how many columns the new rows fill. */
  last: number;
  width: number;
  /** Whether formulas, names and charts whose ranges ended with the data take in the new rows. */
  extend: boolean;
}

/** Returns the formulas that changed, and what was extended. */
export function makeRoom(book: Editing, sheet: Sheet, move: Move): { changed: Stored[]; extended: string[] } {
  const { revision } = book;
  const { file } = revision;
  const changed: Stored[] = [];
  const extended = new Set<string>();
  const shifted = (row: number): number => (row >= move.at ? Math.min(LAST_ROW, row + move.by) : row);
  const endsWithData = ({ top, left, bottom }: Area): boolean =>
    bottom >= move.after && bottom < move.at && top <= Math.max(move.after, move.at - 1) && left < move.width;
  const withRows = (range: string, top: number, bottom: number): string => {
    const [from = "", to = from] = range.split(":");
    const first = from.replace(/\d+/, `${top + 1}`);
    return range.includes(":") || bottom > top ? `${first}:${to.replace(/\d+/, `${bottom + 1}`)}` : first;
  };

  function movedRange(range: string, grows: (area: Area) => boolean): string {
    const area = toArea(range, sheet.index);
    if (!area || !/\d/.test(range)) return range;
    return withRows(range, shifted(area.top), endsWithData(area) && grows(area) ? move.last : shifted(area.bottom));
  }

  /** `home` is the sheet that a bare reference means. */
  function movedFormula(formula: string, home: number | undefined, name?: string, at?: Position): string {
    const pieces = tokenize(formula).map((token) => {
      const cut = token.value.lastIndexOf("!");
      const [owner, range] = [token.value.slice(0, Math.max(0, cut)), token.value.slice(cut + 1)];
      const isOurs = owner
        ? sameName(owner.replace(/^'|'$/g, "").replaceAll("''", "'"), sheet.name)
        : home === sheet.index;
      if (!isRange(token) || !isOurs) return token.value;
      const grows = (area: Area): boolean => {
        const isColumn = range.includes(":") && (area.top < area.bottom || area.left === area.right);
        // A running total ends at its own row on purpose.
        const isRunning = at?.sheet === sheet.index && at.row === area.bottom && !/\$\d+$/.test(range);
        if (!move.extend || !isColumn || isRunning) return false;
        if (name) extended.add(name);
        return true;
      };
      return token.value.slice(0, cut + 1) + movedRange(range, grows);
    });
    return pieces.join("");
  }

  function visit(markup: Markup, element: Xml, home: number | undefined, name?: string): void {
    if (element.name === "sheetData") return;
    const own =
      element.name === "worksheetSource" ? sameName(element.attributes.sheet, sheet.name) : home === sheet.index;
    const movedRanges = (list: string, covers: boolean): string =>
      list
        .split(" ")
        .map((range) => movedRange(range, (area) => covers && (area.bottom > 0 || !isSingle(area))))
        .join(" ");
    for (const key of own ? ["ref", "sqref"] : []) {
      const old = element.name === "selection" ? undefined : element.attributes[key];
      const fresh = old && movedRanges(old, COVERS.test(element.name));
      if (fresh !== old) markup.set(element, { [key]: fresh });
    }
    const { text, children } = element;
    let fresh = text;
    if (element.name === "sqref") fresh = own ? movedRanges(text, true) : text;
    else if (FORMULAS.test(element.name)) fresh = movedFormula(text, home, name);
    // A chart's, picture's or note's anchor.
    else if (own && /^row$/i.test(element.name)) fresh = `${shifted(Number(text))}`;
    if (children.length === 0 && fresh !== text)
      markup.replace(element, () => markup.open(element) + escapeXml(fresh) + markup.close(element));
    for (const each of children) visit(markup, each, home, name);
  }

  const grid = sheet.grid();
  refuseSplit(book, sheet, move);
  const mentions = (part: string): boolean =>
    file
      .text(part)
      .toLowerCase()
      .includes(sheet.name.toLowerCase().split(/['&<>"]/)[0] ?? "");
  for (const chart of chartsOf(book)) visit(chart, chart.root, undefined, "a chart");
  for (const other of book.sheets) {
    const related = (type: string): string[] => file.related(other.part, type);
    if (!other.isWorksheet || (other !== sheet && !mentions(other.part))) continue;
    const attached =
      other === sheet ? ["table", "drawing", "comments", "threadedComment", "pivotTable"].flatMap(related) : [];
    for (const part of [other.part, ...attached]) visit(revision.part(part), revision.part(part).root, other.index);
    for (const cell of other.grid().cells()) {
      const formula =
        cell.formula &&
        movedFormula(
          cell.formula,
          other.index,
          label(book, { ...cell, row: other === sheet ? shifted(cell.row) : cell.row }),
          cell,
        );
      if (!formula || (formula === cell.formula && (other !== sheet || cell.row < move.at))) continue;
      Object.assign(cell, { formula, changed: cell.changed === "content" ? "content" : "formula" });
      changed.push(cell);
    }
  }
  for (const part of file.related(file.main, "pivotCacheDefinition"))
    visit(revision.part(part), revision.part(part).root, undefined);
  // Excel writes the shapes of notes in a looser XML than the rest, so they are not parsed.
  for (const part of move.by > 0 ? file.related(sheet.part, "vmlDrawing") : []) {
    revision.write(
      part,
      file.text(part).replace(/(?<=:Row>)\d+/g, (row) => `${shifted(Number(row))}`),
    );
  }
  const workbook = revision.part(file.main);
  for (const name of book.names) {
    const formula = movedFormula(
      name.formula,
      undefined,
      name.name.startsWith("_xlnm") ? undefined : `the name ${name.name}`,
    );
    if (formula === name.formula) continue;
    name.formula = formula;
    workbook.replace(
      name.element,
      () => workbook.open(name.element) + escapeXml(formula) + workbook.close(name.element),
    );
  }
  for (const table of book.tables.filter((each) => each.sheet === sheet.index)) {
    Object.assign(table, { top: shifted(table.top), bottom: endsWithData(table) ? move.last : shifted(table.bottom) });
  }

  for (const area of [...grid.blocks.merges, ...grid.blocks.arrays])
    Object.assign(area, { top: shifted(area.top), bottom: shifted(area.bottom) });
  const lines = [...grid.lines.values()];
  grid.lines.clear();
  for (const line of lines) {
    line.row = shifted(line.row);
    grid.lines.set(line.row, line);
    for (const cell of line.cells) {
      cell.row = line.row;
      if (cell.array) cell.array = { ...cell.array, top: shifted(cell.array.top), bottom: shifted(cell.array.bottom) };
    }
  }
  return { changed, extended: [...extended] };
}

/** What Excel itself would refuse, and what Mori cannot move. */
function refuseSplit(book: Editing, sheet: Sheet, { at, by }: Move): void {
  if (by === 0) return;
  const { cells } = sheet.grid();
  const split = cells().find(
    ({ array, element }) =>
      (array && array.top < at && array.bottom >= at) || child(element, "f")?.attributes.t === "dataTable",
  );
  if (split)
    throw new Failure(`Rows cannot be inserted across the block of cells at ${label(book, split)}. Set cells instead.`);
}
