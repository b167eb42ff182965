import { Failure } from "../../../../host/failure.ts";
import type { Given } from "../../draft.ts";
import { asksForCalculation } from "../../office/calculated.ts";
import { child, children, type Xml } from "../../office/xml.ts";
import { type Area, type Book, type Table, toArea } from "../formulas/book.ts";
import { openRevision, type Revision } from "../revision.ts";
import { type Grid, isSet, openGrid, textOf } from "./grid.ts";
import { openStyles, type Styles } from "./styles.ts";

export type Sheet = Book["sheets"][number] & {
  index: number;
  part: string;
  /** Chart sheets have no cells. */
  isWorksheet: boolean;
  hidden: boolean;
  /** Parsed on first use. */
  grid(): Grid;
};

/** A workbook that is being edited. */
export interface Editing extends Book {
  revision: Revision;
  sheets: Sheet[];
  names: (Book["names"][number] & { element: Xml })[];
  tables: (Table & { part: string })[];
  /** Those that have been opened. */
  grids: Map<number, Grid>;
  styles: Styles;
  /** What to take from a date's usual serial number. */
  epoch: number;
}

export function openEditing(given: Given): Editing {
  const revision = openRevision(given);
  const { file } = revision;
  const { root } = revision.part(file.main);
  if (root.name !== "workbook") throw new Failure(`${given.name} is not a workbook.`);
  const links = new Map(file.relationships(file.main).map((link) => [link.id, link]));
  const grids = new Map<number, Grid>();
  const hasPlaceholders = asksForCalculation(file);
  let shared: string[] | undefined;
  function strings(): string[] {
    shared ??= file.related(file.main, "sharedStrings").flatMap((part) => children(file.xml(part), "si").map(textOf));
    return shared;
  }

  const sheets = children(child(root, "sheets"), "sheet").map(({ attributes }, index): Sheet => {
    const { type, target: part = "" } = links.get(attributes["r:id"] ?? "") ?? {};
    const isWorksheet = type === "worksheet";
    function grid(): Grid {
      if (!grids.has(index)) {
        const opened = openGrid(revision.part(part), index, strings);
        for (const cell of hasPlaceholders ? opened.cells() : [])
          if (cell.formula && cell.value === 0) cell.value = undefined;
        grids.set(index, opened);
      }
      return grids.get(index) as Grid;
    }
    let hides: boolean | undefined;
    return {
      name: attributes.name ?? "",
      hidden: (attributes.state ?? "visible") !== "visible",
      hasFormulas: isWorksheet && /<(\w+:)?f[\s>]/.test(file.text(part)),
      cells: () => (isWorksheet ? grid().cells() : []),
      hidesRows() {
        hides ??= grid()
          .lines.values()
          .some(({ element }) => isSet(element?.attributes.hidden));
        return hides;
      },
      index,
      part,
      isWorksheet,
      grid,
    };
  });

  const tables = sheets.flatMap(({ part, index }) =>
    file.related(part, "table").map((part) => {
      const table = revision.part(part).root;
      const { displayName: name = "", ref = "", headerRowCount = 1, totalsRowCount = 0 } = table.attributes;
      const columns = children(child(table, "tableColumns"), "tableColumn").map(
        ({ attributes }) => attributes.name ?? "",
      );
      return {
        ...(toArea(ref, index) as Area),
        name,
        part,
        columns,
        headerRows: Number(headerRowCount),
        totalRows: Number(totalsRowCount),
      };
    }),
  );
  const names = children(child(root, "definedNames"), "definedName").map((element) => {
    const { name = "", localSheetId } = element.attributes;
    return { name, element, formula: element.text, sheet: localSheetId ? Number(localSheetId) : undefined };
  });
  const from1904 = isSet(child(root, "workbookPr")?.attributes.date1904);
  const { fullPrecision = "1", iterate } = child(root, "calcPr")?.attributes ?? {};
  const unusual = from1904
    ? "the 1904 date system"
    : !isSet(fullPrecision)
      ? "precision as displayed"
      : isSet(iterate)
        ? "iterative calculation"
        : undefined;
  return { revision, sheets, names, tables, grids, unusual, styles: openStyles(revision), epoch: from1904 ? 1462 : 0 };
}
