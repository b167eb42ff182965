import { Failure } from "../../../host/failure.ts";
import { type Area, columnName, parseArea } from "../office/cells.ts";
import { plainNumber } from "../office/formats.ts";
import type { OfficePackage } from "../office/package.ts";
import { MOST_GRID, selectRange, withinArea } from "../office/ranges.ts";
import { type Cell, openWorkbook, type Sheet } from "../office/workbook.ts";
import { child, children, descendants } from "../office/xml.ts";
import { chartTitle, drawnText, targetsOf, words } from "./drawings.ts";
import { markdownTable } from "./markup.ts";

export function readWorkbook(office: OfficePackage, range?: string): string {
  const book = openWorkbook(office);
  if (range) {
    const { sheet, area } = selectRange(book, range, office.name);
    return readSheet(office, sheet, area);
  }
  return [
    book.sheets.length > 1 ? `Sheets: ${book.sheets.map(({ name }) => name).join(", ")}` : "",
    book.names.length > 0 ? `Names: ${book.names.map(([name, target]) => `${name} = ${target}`).join("; ")}` : "",
    office.related(office.main, "vbaProject").length > 0 ? "The workbook has macros." : "",
    ...book.sheets.map((sheet) => readSheet(office, sheet)),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function readSheet(office: OfficePackage, sheet: Sheet, area?: Area): string {
  const { rows: all, rest } = sheet.read();
  const inArea = (address = ""): boolean => {
    const other = area && parseArea(address);
    return (
      !other ||
      (other.top <= area.bottom && other.bottom >= area.top && other.left <= area.right && other.right >= area.left)
    );
  };
  const rows = withinArea(all, area);

  // "Q2" may have been meant for a sheet, so an empty answer says what was looked at.
  if (area && rows.length === 0) {
    const cells = `${columnName(area.left)}${area.top}:${columnName(area.right)}${area.bottom}`;
    return `Cells ${cells} of sheet ${sheet.name} are empty. Its last row is ${all.at(-1)?.number ?? 0}.`;
  }

  const used = new Set<number>();
  for (const { cells } of rows) for (const { column } of cells) used.add(column);
  if (used.size * rows.length > MOST_GRID)
    throw new Failure(`Sheet ${sheet.name} of ${office.name} is too large to show whole. Give a range.`);
  const columns = [...used].sort((a, b) => a - b);
  const places = new Map(columns.map((column, at) => [column, at + 1]));
  const grid = rows.map(({ number, cells }) => {
    const line = [String(number)];
    for (const cell of cells) line[places.get(cell.column) ?? 0] = show(cell);
    return line;
  });

  const target = targetsOf(office, sheet.part);
  const parts = (type: string, from = sheet.part): string[] => office.related(from, type);
  const merged = children(child(rest, "mergeCells"), "mergeCell").map(({ attributes }) => attributes.ref);
  const links = children(child(rest, "hyperlinks"), "hyperlink")
    .filter(({ attributes }) => inArea(attributes.ref))
    .map(({ attributes }) => `Link at ${attributes.ref}: ${target(attributes["r:id"]) || attributes.location}`);
  const comments = parts("comments")
    .flatMap((part) => descendants(office.xml(part), "comment"))
    .filter(({ attributes }) => inArea(attributes.ref))
    .map((comment) => `Comment at ${comment.attributes.ref}: ${words(comment).replace(/\s+/g, " ").trim()}`);
  const drawn = (area ? [] : parts("drawing")).flatMap((drawing) => [
    ...parts("chart", drawing).map((part) => chartTitle(office.xml(part))),
    drawnText(office.xml(drawing)),
  ]);
  const notes = [
    merged.some(inArea) ? `Merged: ${merged.filter(inArea).join(", ")}` : "",
    ...links,
    ...comments,
    ...drawn,
  ];
  const table = rows.length > 0 ? markdownTable([["", ...columns.map(columnName)], ...grid]) : "";
  const body = [table, notes.filter(Boolean).join("\n")].filter(Boolean).join("\n\n");
  return `## Sheet: ${sheet.name}${sheet.hidden ? " (hidden)" : ""}\n\n${body || "[No cells hold anything.]"}`;
}

function show({ value, formula, meaning }: Cell): string {
  let text = typeof value === "boolean" ? String(value).toUpperCase() : String(value ?? "[not computed]");
  if (typeof value === "number") {
    if (meaning?.kind === "percent") text = `${plainNumber(value * 100)}%`;
    else text = plainNumber(value) + (meaning?.kind === "money" ? ` ${meaning.currency}` : "");
  }
  return formula ? `${text} {=${formula.replace(/_xl(fn|ws|pm)\./g, "")}}` : text;
}
