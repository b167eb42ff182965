import { fromCol } from "@borgar/fx/xlsx";
import { storedText } from "../../create/cells.ts";
import { shiftFormula } from "../../office/cells.ts";
import { child, children, type Xml } from "../../office/xml.ts";
import { type Area, address, type Cell, isSingle, toArea, type Value } from "../formulas/book.ts";
import { type Attributes, escapeXml, type Markup, withAttributes } from "../markup.ts";

export interface Stored extends Cell {
  element?: Xml;
  style?: string;
  /** The group whose formula it shares. */
  group?: string;
  /** How much of it is to be written again. Each takes in the ones before it. */
  changed?: "result" | "formula" | "content";
}

export interface Line {
  row: number;
  element?: Xml;
  /** For a new row: the one whose height and format it takes. */
  model?: Xml;
  cells: Stored[];
}

/** The cells of one worksheet, each tied to its XML. */
export interface Grid {
  markup: Markup;
  /** What keeps a cell from being set. */
  blocks: { isProtected: boolean; merges: Area[]; arrays: Area[] };
  /** In no order. */
  lines: Map<number, Line>;
  cells(): Stored[];
  /** The cell at a place, made if it is not there. */
  at(row: number, column: number): Stored;
  /** Puts the changed cells into the markup. */
  commit(): void;
}

export function isSet(flag: string | undefined): boolean {
  return flag === "1" || flag === "true";
}

export function textOf(item: Xml | undefined): string {
  return [item, ...children(item, "r")].map((each) => child(each, "t")?.text ?? "").join("");
}

export function openGrid(markup: Markup, sheet: number, strings: () => string[]): Grid {
  const data = child(markup.root, "sheetData") as Xml;
  const lines = readLines(data, sheet, strings);
  const columns = children(child(markup.root, "cols"), "col").map(({ attributes }) => attributes);
  const cells = (): Stored[] => [...lines.values()].flatMap((line) => line.cells);

  function at(row: number, column: number): Stored {
    const line = lines.get(row) ?? { row, cells: [] };
    lines.set(row, line);
    const found = line.cells.find((cell) => cell.column === column);
    if (found) return found;
    const own = line.element?.attributes;
    const style = isSet(own?.customFormat)
      ? own?.s
      : columns.find(({ min, max }) => Number(min) <= column + 1 && column < Number(max))?.style;
    const made: Stored = { sheet, row, column, style, changed: "content" };
    line.cells.push(made);
    return made;
  }

  function commit(): void {
    const all = cells();
    // A shared formula is stored once for its group, so a change to one member must spell out the others.
    const broken = new Set(all.filter(({ changed }) => changed && changed !== "result").map(({ group }) => group));
    for (const cell of all)
      if (cell.group && broken.has(cell.group) && cell.changed !== "content") cell.changed = "formula";
    const hasMoved = ({ row, element }: Line): boolean => Number(element?.attributes.r ?? row + 1) !== row + 1;
    if (!all.some(({ changed }) => changed) && !lines.values().some(hasMoved)) return;
    const ordered = [...lines.values()].sort((a, b) => a.row - b.row);
    markup.replace(
      data,
      () => markup.open(data) + ordered.map((line) => writeLine(line, markup)).join("") + markup.close(data),
    );
    const dimension = child(markup.root, "dimension");
    const edge = (pick: (a: number, b: number) => number): string =>
      address(
        all.reduce(
          (far, { row, column }) => ({ row: pick(far.row, row), column: pick(far.column, column) }),
          all[0] as Pick<Cell, "row" | "column">,
        ),
      );
    if (dimension) markup.set(dimension, { ref: `${edge(Math.min)}:${edge(Math.max)}` });
  }

  const blocks = {
    isProtected: isSet(child(markup.root, "sheetProtection")?.attributes.sheet),
    merges: children(child(markup.root, "mergeCells"), "mergeCell").flatMap(
      ({ attributes }) => toArea(attributes.ref ?? "", sheet) ?? [],
    ),
    arrays: cells().flatMap(({ array }) => (array && !isSingle(array) ? { ...array } : [])),
  };
  return { markup, blocks, lines, cells, at, commit };
}

function readLines(data: Xml, sheet: number, strings: () => string[]): Map<number, Line> {
  const lines = new Map<number, Line>();
  const masters = new Map<string, Stored>();
  let row = -1;
  for (const element of children(data, "row")) {
    // Both a row and a cell may leave out their address.
    row = element.attributes.r ? Number(element.attributes.r) - 1 : row + 1;
    let column = -1;
    const cells = children(element, "c").map((element) => {
      const { r, s: style } = element.attributes;
      column = r ? fromCol(r.replace(/\d+/, "")) : column + 1;
      const cell: Stored = { sheet, row, column, element, style, value: storedValue(element, strings) };
      const formula = child(element, "f");
      if (!formula) return cell;
      const { t: kind, si: group, ref = "" } = formula.attributes;
      const master = kind === "shared" && group ? masters.get(group) : undefined;
      cell.formula =
        formula.text || (master?.formula && shiftFormula(master.formula, row - master.row, column - master.column));
      if (kind === "array" || kind === "dataTable") cell.array = toArea(ref, sheet);
      // A what-if table may depend on anything, as INDIRECT may.
      if (kind === "dataTable") cell.formula = "INDIRECT(TABLE())";
      if (kind === "shared" && group) cell.group = group;
      if (cell.group && formula.text) masters.set(cell.group, cell);
      return cell;
    });
    lines.set(row, { row, element, cells });
  }
  return lines;
}

function storedValue(cell: Xml, strings: () => string[]): Value | undefined {
  const [type, text] = [cell.attributes.t, child(cell, "v")?.text];
  if (type === "inlineStr") return textOf(child(cell, "is"));
  if (type === "str" || !text) return type === "str" ? text : undefined;
  if (type === "s") return strings()[Number(text)];
  if (type === "d") return Date.parse(text.replace(/(T[\d:.]+)$/, "$1Z")) / 86_400_000 + 25_569;
  return type === "b" ? isSet(text) : type === "e" ? { error: text } : Number(text);
}

function writeLine({ row, element, model, cells }: Line, markup: Markup): string {
  const r = `${row + 1}`;
  if (element?.attributes.r === r && !cells.some(({ changed }) => changed)) return markup.outer(element);
  const source = element ?? model;
  const attributes = { r, spans: undefined, ...(!element && { hidden: undefined, collapsed: undefined }) };
  const tag = withAttributes(source ? markup.open(source) : `<${markup.prefix}row>`, attributes);
  const content = cells.toSorted((a, b) => a.column - b.column).map((cell) => writeCell(cell, markup));
  return `${tag}${content.join("")}</${markup.prefix}row>`;
}

function writeCell(cell: Stored, markup: Markup): string {
  const { element, value, formula, array, changed } = cell;
  const x = markup.prefix;
  const r = address(cell);
  if (element && !changed)
    return element.attributes.r === r
      ? markup.outer(element)
      : withAttributes(markup.open(element), { r }) + markup.inner(element) + markup.close(element);

  const old = child(element, "f");
  const ref =
    array &&
    `${address({ row: array.top, column: array.left })}:${address({ row: array.bottom, column: array.right })}`;
  const spelled = formula ? `<${x}f${ref ? ` t="array" ref="${ref}"` : ""}>${escapeXml(formula)}</${x}f>` : "";
  const isText = typeof value === "string";
  const t = isText
    ? formula
      ? "str"
      : "inlineStr"
    : typeof value === "boolean"
      ? "b"
      : typeof value === "object"
        ? "e"
        : undefined;
  const stored = isText ? escapeXml(storedText(value)) : typeof value === "object" ? value.error : Number(value);
  // Inline text leaves the table of shared strings untouched.
  const content =
    value === undefined
      ? ""
      : t === "inlineStr"
        ? `<${x}is><${x}t xml:space="preserve">${stored}</${x}t></${x}is>`
        : `<${x}v>${stored}</${x}v>`;
  const attributes: Attributes = {
    r,
    s: cell.style,
    t,
    vm: undefined,
    ...(changed === "content" && { cm: undefined }),
  };
  return `${withAttributes(element ? markup.open(element) : `<${x}c>`, attributes)}${changed === "result" ? markup.outer(old) : spelled}${content}</${x}c>`;
}
