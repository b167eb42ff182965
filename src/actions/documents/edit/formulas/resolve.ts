import { isRange, parseA1Ref, parseStructRef, type Token, toCol, tokenize } from "@borgar/fx/xlsx";
import { type Area, type Book, holds, isSingle, LAST_COLUMN, LAST_ROW, type Position, sameName } from "./book.ts";

const MOST_NAME_DEPTH = 8;
/** These work on a whole range, where others take from it the one cell in their own row. */
const TAKES_RANGE =
  /^(SUM|COUNT|AVE|M(IN|AX|EDIAN|ODE)|[HVX]?LOOKUP|X?MATCH|INDEX|OFFSET|SUBTOTAL|AGGREGATE|STDEV|VAR|LARGE|SMALL|RANK|PERCENT|QUARTILE|PRODUCT|[XM]?(NPV|IRR)|TEXTJOIN|CONCAT$|ROWS|COLUMNS|AND|OR$|CORREL|SLOPE|INTERCEPT|FORECAST|NETWORKDAYS|WORKDAY)/;
const MAKES_ARRAY = /^(FILTER|UNIQUE|SORT|SORTBY|SEQUENCE|TRANSPOSE|TEXTSPLIT|[HV]STACK|TAKE|DROP|LET)$/;

/** A formula with its names and table references replaced by the cells that they stand for. */
export interface Resolved {
  /** For the engine, in which the sheets are called S_0, S_1 and so on. */
  expression: string;
  areas: Area[];
  functions: string[];
  /** It does arithmetic on whole ranges, which Excel does only in a formula that is marked as an array formula. */
  needsArray: boolean;
  /** What in it cannot be followed. */
  unknown?: string;
}

export function functionName(token: Token): string {
  return token.value.replace(/^(_xlfn\.|_xlws\.)+/i, "").toUpperCase();
}

export function resolve(formula: string, at: Position, book: Book): Resolved {
  const resolved: Resolved = { expression: "", areas: [], functions: [], needsArray: false };
  const calls: string[] = [];

  function refer(area: Area | undefined, token: Token, operand: boolean): void {
    if (!area || area.sheet < 0) {
      resolved.unknown = `the reference ${token.value}`;
      return;
    }
    const { sheet, top, left, bottom, right } = area;
    const range =
      top === 0 && bottom === LAST_ROW
        ? `${toCol(left)}:${toCol(right)}`
        : `${toCol(left)}${top + 1}${isSingle(area) ? "" : `:${toCol(right)}${bottom + 1}`}`;
    resolved.expression += `S_${sheet}!${range}`;
    resolved.areas.push(area);
    if (!isSingle(area) && !calls.includes("SUMPRODUCT") && (operand || !TAKES_RANGE.test(calls.at(-1) ?? "")))
      resolved.needsArray = true;
  }

  function expand(text: string, depth: number, within: boolean): void {
    const tokens = tokenize(text, { negativeNumbers: false }).filter(({ type }) => type !== "newline");
    const solid = tokens.filter(({ type }) => type !== "whitespace");
    let i = -1;
    for (const token of tokens) {
      if (token.type !== "whitespace") i++;
      const operand =
        within ||
        [solid[i - 1], solid[i + 1]].some((next) => next?.type === "operator" && !"(),:".includes(next.value));
      if (isRange(token)) {
        // In a name, a relative reference moves with the cell that uses the name.
        const relative = depth > 0 && !token.value.includes("$");
        refer(relative ? undefined : rangeArea(token.value, at, book), token, operand);
      } else if (token.type === "structured") refer(tableArea(token.value, at, book), token, operand);
      else if (token.type === "range_named" && !token.value.startsWith("_xlpm.")) {
        const definition = definitionOf(token.value, at, book);
        if (definition === undefined || depth >= MOST_NAME_DEPTH)
          refer(tableArea(`${token.value}[]`, at, book), token, operand);
        else {
          const bare = tokenize(definition).length === 1;
          resolved.expression += bare ? "" : "(";
          expand(definition, depth + 1, operand);
          resolved.expression += bare ? "" : ")";
        }
      } else if (token.type === "func") {
        const name = functionName(token);
        resolved.functions.push(name);
        resolved.needsArray ||= MAKES_ARRAY.test(name);
        // The engine lacks HYPERLINK, whose value is its second argument.
        resolved.expression += name === "HYPERLINK" ? "CHOOSE" : name;
      } else {
        const called = solid[i - 1]?.type === "func" ? resolved.functions.at(-1) : undefined;
        if (token.value === "(") calls.push(called ?? "");
        if (token.value === ")") calls.pop();
        if (token.value === ":") resolved.functions.push("OFFSET");
        resolved.expression +=
          token.value === "(" && called === "HYPERLINK"
            ? "(2,"
            : token.type === "range_named"
              ? token.value.slice(6)
              : token.value;
      }
    }
  }

  expand(formula, 0, false);
  return resolved;
}

function sheetIndex(name: string | undefined, at: Position, book: Book): number {
  return name ? book.sheets.findIndex((sheet) => sameName(sheet.name, name)) : at.sheet;
}

function rangeArea(text: string, at: Position, book: Book): Area | undefined {
  const reference = parseA1Ref(text);
  if (!reference || !("range" in reference) || reference.workbookName) return undefined;
  const { top, left, bottom, right } = reference.range;
  const sheet = sheetIndex(reference.sheetName, at, book);
  return { sheet, top: top ?? 0, left: left ?? 0, bottom: bottom ?? LAST_ROW, right: right ?? LAST_COLUMN };
}

function definitionOf(text: string, at: Position, book: Book): string | undefined {
  const reference = parseA1Ref(text);
  if (!reference || !("name" in reference) || reference.workbookName) return undefined;
  const named = book.names.filter(({ name }) => sameName(name, reference.name));
  const local = sheetIndex(reference.sheetName, at, book);
  return (named.find(({ sheet }) => sheet === local) ?? named.find(({ sheet }) => sheet === undefined))?.formula;
}

function tableArea(text: string, at: Position, book: Book): Area | undefined {
  const reference = parseStructRef(text);
  if (!reference || reference.workbookName) return undefined;
  const table = book.tables.find((each) => (reference.table ? sameName(each.name, reference.table) : holds(each, at)));
  if (!table) return undefined;
  const columns = (reference.columns ?? []).map((name) => table.columns.findIndex((each) => sameName(each, name)));
  const [first, last] = [table.top + table.headerRows, table.bottom - table.totalRows];
  const spans: Record<string, number[]> = {
    all: [table.top, table.bottom],
    data: [first, last],
    headers: table.headerRows ? [table.top] : [],
    totals: table.totalRows ? [table.bottom] : [],
    "this row": [at.row],
  };
  const rows = (reference.sections?.length ? reference.sections : ["data"]).flatMap((section) => spans[section] ?? []);
  if (rows.length === 0 || columns.includes(-1)) return undefined;
  const [left, right] =
    columns.length > 0 ? [Math.min(...columns), Math.max(...columns)] : [0, table.right - table.left];
  return {
    sheet: table.sheet,
    top: Math.min(...rows),
    bottom: Math.max(...rows),
    left: table.left + left,
    right: table.left + right,
  };
}
