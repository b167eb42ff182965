import { parse, parseStructRef, stringifyStructRef, tokenize } from "@borgar/fx/xlsx";
import { explain, Failure } from "../../../../host/failure.ts";
import { functionName } from "./resolve.ts";

/** Functions newer than Excel 2007 are stored with a prefix. Without it, Excel shows #NAME?. */
const NEWER = new RegExp(
  `^(${[
    "IFS|IFNA|XOR|SWITCH|MAXIFS|MINIFS|CONCAT|TEXTJOIN|TEXTBEFORE|TEXTAFTER|TEXTSPLIT|XLOOKUP|XMATCH|LET|LAMBDA|DAYS",
    "ISOWEEKNUM|UNIQUE|SORTBY|SEQUENCE|RANDARRAY|[HV]STACK|TAKE|DROP|EXPAND|TO(COL|ROW)|CHOOSE(COLS|ROWS)|WRAP(COLS|ROWS)",
    "BY(COL|ROW)|MAP|REDUCE|SCAN|MAKEARRAY|AGGREGATE|NUMBERVALUE|UNICHAR|UNICODE|ISFORMULA|FORMULATEXT|SHEETS?|ARABIC",
    "BASE|DECIMAL|BIT\\w+|A?COTH?|CSCH?|SECH?|COMBINA|PERMUTATIONA|GAMMA|GAUSS|PHI|RRI|PDURATION|REGEX\\w+|\\w+TOTEXT",
    "(?!ERROR\\.|ISO\\.|NETWORKDAYS\\.|WORKDAY\\.)\\w+\\..+",
  ].join("|")})$`,
  "i",
);

/** A formula as a person types it, in the form that a file stores. Bad syntax would make Excel ask to repair the file. */
export function toStored(typed: string, where: string): string {
  const tokens = tokenize(typed.trim().replace(/^=/, ""));
  try {
    parse(tokens);
  } catch (error) {
    throw new Failure(
      `The formula for ${where} is not valid (${explain(error)}): ${typed.slice(0, 200)}. Use English names, and commas between arguments.`,
    );
  }
  const parameters = /\b(LET|LAMBDA)\(/i.test(typed)
    ? Array.from(typed.matchAll(/[(,]\s*([a-z_]\w*)\s*(?=,)/gi), ([, name]) => name)
    : [];
  return tokens
    .map((token) => {
      const { type, value } = token;
      if (type === "range_named" && parameters.includes(value)) return `_xlpm.${value}`;
      const table = type === "structured" && parseStructRef(value);
      if (table) return stringifyStructRef(table, { thisRow: true });
      if (type !== "func") return value;
      const name = functionName(token);
      return name === "FILTER" || name === "SORT" ? `_xlfn._xlws.${name}` : NEWER.test(name) ? `_xlfn.${name}` : name;
    })
    .join("");
}
