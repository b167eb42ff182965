import { isRange, type Token, tokenize } from "@borgar/fx/xlsx";
import type { Area, Book, Position } from "./book.ts";
import { definitionOf, rangeArea, spannedAreas, tableArea } from "./references.ts";
import { type Term, type Translation, translate } from "./translate.ts";

const MOST_NAME_DEPTH = 8;
/** Names that use one another can multiply. */
const MOST_TERMS = 20_000;

/** A formula with its names and table references replaced by the cells that they stand for. */
export interface Resolved extends Translation {
  areas: Area[];
  functions: string[];
  /** What it reads is not known until it runs, so any change may reach it. */
  isOpaque: boolean;
}

export function functionName(token: Token): string {
  return token.value.replace(/^(_xlfn\.|_xlws\.)+/i, "").toUpperCase();
}

export function resolve(formula: string, at: Position, book: Book): Resolved {
  const terms: Term[] = [];
  let lost: string | undefined;
  let isOpaque = false;

  function refer(area: Area | undefined, { type, value }: Token, mayBeOurs = false): void {
    const fixed = value.match(/\$?\d+(?=:|$)/g)?.map((row) => row[0] === "$") ?? [area?.top !== at.row];
    if (area && area.sheet >= 0) terms.push({ type, value: "", area, fixed });
    else [lost, isOpaque] = [`the reference ${value}`, isOpaque || mayBeOurs];
  }

  function expand(tokens: Token[], depth: number): void {
    for (const token of tokens) {
      const { type, value } = token;
      // In a name, a relative reference moves with the cell that uses the name.
      const moves = depth > 0 && !/(^|!)(\$[A-Z]+|\$\d+|:)+$/i.test(value);
      const spanned = isRange(token) && !moves ? spannedAreas(value, at, book) : [];
      if (spanned.length > 0)
        terms.push(
          ...spanned
            .flatMap((area) => [
              { type: "operator", value: "," },
              { type, value: "", area },
            ])
            .slice(1),
        );
      else if (isRange(token)) refer(moves ? undefined : rangeArea(value, at, book), token, !value.includes("["));
      else if (type === "structured") refer(tableArea(value, at, book), token, true);
      else if (type === "func") terms.push({ type, value: functionName(token) });
      else if (type === "range_named" && !value.startsWith("_xlpm.")) {
        const definition = definitionOf(value, at, book);
        if (definition === undefined || depth >= MOST_NAME_DEPTH || terms.length > MOST_TERMS)
          refer(tableArea(`${value}[]`, at, book), token, definition !== undefined);
        else expand(tokensOf(tokensOf(definition).length > 1 ? `(${definition})` : definition), depth + 1);
      } else if (type !== "whitespace" && type !== "newline")
        terms.push({ type, value: type === "range_named" ? value.slice(6) : value });
    }
  }

  expand(tokensOf(formula), 0);
  const functions = terms.filter(({ type }) => type === "func").map(({ value }) => value);
  const translation = translate(terms);
  return {
    ...translation,
    unknown: lost ?? translation.unknown,
    areas: terms.flatMap(({ area }) => area ?? []),
    functions,
    isOpaque:
      isOpaque ||
      functions.some((name) => name === "INDIRECT" || name === "OFFSET") ||
      terms.some(({ value }) => value === ":"),
  };
}

function tokensOf(formula: string): Token[] {
  return tokenize(formula, { negativeNumbers: false });
}
