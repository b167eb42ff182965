import { decodeXML } from "entities/decode";
import { Failure } from "../../../host/failure.ts";
import { columnNumber, LAST_COLUMN, shiftFormula } from "./cells.ts";
import { DAYS_TO_1904, interpret, type Meaning, styleMeanings } from "./formats.ts";
import type { OfficePackage } from "./package.ts";
import { child, children, parseXml, type Xml } from "./xml.ts";
import { damaged } from "./zip.ts";

const MOST_CELLS = 10_000_000;

export interface Cell {
  column: number;
  /** Dates and times are ISO text. It is missing for a formula that was never computed. */
  value?: string | number | boolean;
  /** Without its equals sign. */
  formula?: string;
  meaning?: Meaning;
}

export interface Row {
  number: number;
  /** Only those that hold something. */
  cells: Cell[];
}

export interface Sheet {
  name: string;
  part: string;
  hidden: boolean;
  /** `rest` is the sheet's XML without its cells: merges, links and so on. */
  read(): { rows: Row[]; rest: Xml };
}

export interface Workbook {
  sheets: Sheet[];
  /** Each defined name, with what it refers to. */
  names: [string, string][];
}

export function openWorkbook(office: OfficePackage): Workbook {
  const book = office.xml(office.main);
  if (book.name !== "workbook") throw new Failure(`${office.name} is not a workbook.`);
  const [stylesPart] = office.related(office.main, "styles");
  const [stringsPart] = office.related(office.main, "sharedStrings");
  const targets = new Map(office.relationships(office.main).map(({ id, target }) => [id, target]));
  const shared: Shared = {
    strings: stringsPart ? sharedStrings(office.text(stringsPart)) : [],
    meanings: styleMeanings(stylesPart ? office.xml(stylesPart) : undefined),
    epoch: /^(1|true)$/.test(child(book, "workbookPr")?.attributes.date1904 ?? "") ? DAYS_TO_1904 : 0,
  };
  return {
    sheets: children(child(book, "sheets"), "sheet").flatMap(({ attributes }) => {
      const { name = "", state = "visible" } = attributes;
      const part = targets.get(attributes["r:id"] ?? "");
      return part ? { name, part, hidden: state !== "visible", read: () => readSheet(office, part, shared) } : [];
    }),
    names: children(child(book, "definedNames"), "definedName")
      .filter(({ attributes }) => !attributes.hidden?.match(/1|true/) && !attributes.name?.startsWith("_xl"))
      .map(({ attributes, text }) => [attributes.name ?? "", text]),
  };
}

interface Shared {
  strings: string[];
  meanings: (Meaning | undefined)[];
  epoch: number;
}

// Cells and strings are scanned, not parsed into a tree, which for a million rows would take gigabytes.
const TAG = /<(\/?)(?:\w+:)?(\w+)([^<>]*)>/g;
/** Nearly every cell has this form, and takes one match in place of four. */
const USUAL_CELL = /<c r="([A-Z]+)\d+"(?: s="(\d+)")?(?: t="(\w+)")?><v>([^<&_]*)<\/v><\/c>/;

function sharedStrings(source: string): string[] {
  const strings: string[] = [];
  let text = "";
  let phonetic = false;
  for (const { 0: tag, 1: closing, 2: name, index } of source.matchAll(TAG)) {
    const ends = closing !== "" || tag.endsWith("/>");
    if (name === "rPh") phonetic = !ends;
    else if (name === "t" && !ends && !phonetic) text += textAt(source, index + tag.length);
    else if (name === "si" && ends) {
      strings.push(text);
      text = "";
    }
  }
  return strings;
}

function readSheet(office: OfficePackage, part: string, shared: Shared): ReturnType<Sheet["read"]> {
  const source = office.text(part);
  const [start, end] = [source.indexOf("sheetData>"), source.lastIndexOf("sheetData>")];
  const rest = parseXml(
    start < end ? source.slice(0, start + 10) + source.slice(source.lastIndexOf("<", end)) : source,
  );
  if (!rest) throw damaged(office.name, `its part ${part} is not well-formed`);

  const rows: Row[] = [];
  const masters = new Map<string, { formula: string; row: number; column: number }>();
  let row: Row = { number: 0, cells: [] };
  let [column, count, phonetic, traits] = [0, 0, false, ""];
  let stored: string | undefined;
  let formula: string | undefined;

  function keep(style = "0", type: string | undefined): void {
    const meaning = shared.meanings[Number(style)];
    const value = typed(stored, type, meaning, shared);
    if ((value === "" || value === undefined) && !formula) return;
    if (row.cells.push({ column, value, formula, meaning }) === 1) rows.push(row);
    if (column > LAST_COLUMN) throw damaged(office.name, "a cell lies past the last column");
    if (++count > MOST_CELLS)
      throw new Failure(`${office.name} has a sheet of over 10 million cells, which is the limit. Split the sheet.`);
  }

  const scanner = new RegExp(`${USUAL_CELL.source}|${TAG.source}`, "g");
  const inside = (): string => (source[scanner.lastIndex - 2] === "/" ? "" : textAt(source, scanner.lastIndex));
  scanner.lastIndex = start;
  for (let match = scanner.exec(source); match && match.index < end; match = scanner.exec(source)) {
    const { 1: letters, 5: closing, 6: name, 7: attributes = "" } = match;
    if (letters) {
      column = columnNumber(letters);
      stored = match[4];
      formula = undefined;
      keep(match[2], match[3]);
    } else if (closing) {
      if (name === "rPh") phonetic = false;
      if (name === "c") keep(attribute(traits, " s="), attribute(traits, " t="));
    } else if (name === "c") {
      traits = attributes;
      column = columnNumber(attribute(attributes, " r=") ?? "") || column + 1;
      stored = formula = undefined;
    } else if (name === "v") stored = inside();
    else if (name === "t" && !phonetic) stored = (stored ?? "") + inside();
    else if (name === "rPh") phonetic = true;
    else if (name === "row") {
      row = { number: Number(attribute(attributes, " r=") ?? row.number + 1), cells: [] };
      column = 0;
    } else if (name === "f") {
      formula = inside();
      const group = attribute(attributes, " si=");
      const master = group && masters.get(group);
      if (group && formula) masters.set(group, { formula, row: row.number, column });
      else if (master) formula = shiftFormula(master.formula, row.number - master.row, column - master.column);
    }
  }
  return { rows, rest };
}

function typed(stored: string | undefined, type = "n", meaning: Meaning | undefined, shared: Shared): Cell["value"] {
  if (type === "str" || type === "inlineStr" || type === "e") return stored;
  if (!stored) return undefined;
  if (type === "s") return shared.strings[Number(stored)] ?? "";
  if (type === "b") return stored === "1" || stored === "true";
  if (type === "d") return stored.replace(/T00:00:00(\.0+)?Z?$/, "").replace("T", " ");
  return Number.isNaN(Number(stored)) ? stored : interpret(Number(stored), meaning, shared.epoch);
}

/** `start` is the space, the name and the equals sign. */
function attribute(attributes: string, start: string): string | undefined {
  const quote = attributes.indexOf(start) + start.length;
  if (quote < start.length) return undefined;
  return attributes.slice(quote + 1, attributes.indexOf(attributes.charAt(quote), quote + 1));
}

function textAt(source: string, at: number): string {
  if (source.startsWith("<![CDATA[", at)) return source.slice(at + 9, source.indexOf("]]>", at));
  const raw = source.slice(at, source.indexOf("<", at));
  const text = raw.includes("&") ? decodeXML(raw) : raw;
  // Excel's own escape for the characters that XML forbids.
  return text.includes("_x")
    ? text.replace(/_x([\dA-F]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    : text;
}
