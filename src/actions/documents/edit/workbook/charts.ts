// A chart keeps a copy of its data, which previews and other programs show without looking at the cells.
import { format } from "numfmt";
import { child, descendants, parseXml, type Xml } from "../../office/xml.ts";
import { type Area, holds, type Position } from "../formulas/book.ts";
import { resolve } from "../formulas/resolve.ts";
import { escapeXml, type Markup } from "../markup.ts";
import type { Stored } from "./grid.ts";
import type { Editing } from "./open.ts";

const NOWHERE: Position = { sheet: -1, row: 0, column: 0 };

export function chartsOf({ revision, sheets }: Editing): Markup[] {
  const { related } = revision.file;
  return sheets
    .flatMap(({ part }) => related(part, "drawing"))
    .flatMap((drawing) => related(drawing, "chart"))
    .map(revision.part);
}

/** Renews each copy that the edit has outdated. Other charts keep their bytes. */
export function refreshCharts(book: Editing): void {
  const changed = [...book.grids.values()].flatMap((grid) => grid.cells().filter((cell) => cell.changed));
  for (const chart of chartsOf(book)) {
    for (const reference of ["numRef", "strRef", "multiLvlStrRef"].flatMap((name) => descendants(chart.root, name))) {
      const source = child(reference, "f");
      const copy = reference.children.find(({ name }) => name.endsWith("Cache"));
      if (!source || !copy) continue;
      // Added rows may have moved the range since the part was parsed.
      const formula = parseXml(chart.outer(source))?.text ?? "";
      const { areas, functions } = resolve(formula, NOWHERE, book);
      const isComputed = functions.length > 0;
      const reached = changed.some((cell) =>
        areas.some((area) => (isComputed ? area.sheet === cell.sheet : holds(area, cell))),
      );
      if (!reached && formula === source.text) continue;
      const isList = areas.every(({ top, left, bottom, right }) => top === bottom || left === right);
      // The copy is optional, and none is better than a wrong one.
      const fresh =
        isComputed || !isList || copy.name === "multiLvlStrCache" ? "" : writeCopy(chart, copy, areas, book);
      chart.replace(copy, () => fresh);
    }
  }
}

function writeCopy(chart: Markup, copy: Xml, areas: Area[], book: Editing): string {
  const c = chart.prefix;
  let [points, length] = ["", 0];
  for (const area of areas) {
    const cells = (book.sheets[area.sheet]?.cells() ?? []).filter((cell) => holds(area, cell)) as Stored[];
    for (const { row, column, value, style } of cells.sort((a, b) => a.row - b.row || a.column - b.column)) {
      if (value === undefined || (copy.name === "numCache" && typeof value !== "number")) continue;
      const shown = typeof value === "object" ? value.error : value;
      const text =
        copy.name === "numCache" || typeof shown === "string"
          ? `${shown}`
          : format(book.styles.formatOf(style), shown, { throws: false });
      const index = length + row - area.top + column - area.left;
      points += `<${c}pt idx="${index}"><${c}v>${escapeXml(text)}</${c}v></${c}pt>`;
    }
    length += area.bottom - area.top + area.right - area.left + 1;
  }
  const count = `<${c}ptCount val="${length}"/>`;
  return chart.open(copy) + chart.outer(child(copy, "formatCode")) + count + points + chart.close(copy);
}
