// The engine differs from Excel in places, at times with a wrong number rather than an error. Each difference that
// a comparison with LibreOffice showed is either worked around here, or makes the formula one that is left for Excel.
import { type Token, toCol } from "@borgar/fx/xlsx";
import { type Area, isSingle, LAST_ROW } from "./book.ts";

/** These work on a whole range, where others take from it the one cell in their own row. */
const TAKES_RANGE =
  /^(SUM|COUNT|AVE|M(IN|AX|EDIAN|ODE)|[HVX]?LOOKUP|X?MATCH|INDEX|OFFSET|SUBTOTAL|AGGREGATE|STDEV|VAR|LARGE|SMALL|RANK|PERCENT|QUARTILE|PRODUCT|[XM]?(NPV|IRR)|TEXTJOIN|CONCAT$|ROWS|COLUMNS|AND|OR$|CORREL|SLOPE|INTERCEPT|FORECAST|NETWORKDAYS|WORKDAY)/;
/** The engine is right about arithmetic on whole ranges only through these functions and into those. */
const PASSES_ARRAY = /^(|IF|ABS|YEAR|MONTH|DAY)$/;
const TAKES_ARRAY = /^(SUMPRODUCT|SUM|MAX|MIN|MATCH)$/;
/** The arguments, from 0, in which a function that takes ranges takes one value. */
const TAKES_VALUE: [RegExp, (argument: number) => boolean][] = [
  [/LOOKUP$|MATCH$|^RANK/, (argument) => argument === 0],
  [/^(SUM|AVERAGE)IF$|^COUNTIFS?$|^LARGE$|^SMALL$|^INDEX$/, (argument) => argument % 2 === 1],
  [/^(SUM|AVERAGE|MAX|MIN)IFS$/, (argument) => argument > 0 && argument % 2 === 0],
];
const MAKES_ARRAY = /^(FILTER|UNIQUE|SORT|SORTBY|SEQUENCE|TRANSPOSE|TEXTSPLIT|[HV]STACK|TAKE|DROP|LET)$/;

const UNSURE = /^(INDIRECT|FIXED|DOLLAR)$/;
/** It rounds 1.005 down, as binary fractions do, but is right about whole numbers. So the number is scaled first. */
const ROUNDS = /^(ROUND|ROUNDUP|ROUNDDOWN|TRUNC)$/;

/** A token, or the cells that a reference stands for. */
export type Term = Pick<Token, "type" | "value"> & {
  area?: Area;
  /** Whether its top and bottom rows stay when it is filled down. The engine is quick only with formulas that are alike. */
  fixed?: boolean[];
};

export interface Translation {
  /** For the engine, in which the sheets are called S_0, S_1 and so on. */
  expression: string;
  /** It does arithmetic on whole ranges, which Excel does only in a formula that is marked as an array formula. */
  needsArray: boolean;
  /** What in it cannot be computed. */
  unknown?: string;
}

export function translate(terms: Term[]): Translation {
  const result: Translation = { expression: "", needsArray: false };
  const calls: { name: string; argument: number }[] = [];
  let [computesRanges, negates] = [false, false];
  const isOperator = (term: Term | undefined, except: string): boolean =>
    term?.type === "operator" && !except.includes(term.value);

  function judgeRange(i: number): void {
    const { name = "", argument = 0 } = calls.at(-1) ?? {};
    const isOperand = isOperator(terms[i - 1], "(,:") || isOperator(terms[i + 1], "),:");
    if (
      !isOperand &&
      TAKES_RANGE.test(name) &&
      !TAKES_VALUE.some(([names, test]) => names.test(name) && test(argument))
    )
      return;
    computesRanges = true;
    result.needsArray ||= !calls.some((call) => call.name === "SUMPRODUCT");
    const outer = calls.findLast((call) => !PASSES_ARRAY.test(call.name));
    if (outer && (!TAKES_ARRAY.test(outer.name) || (outer.name === "MATCH" && outer.argument === 0)))
      result.unknown = `${outer.name} on a whole range`;
  }

  for (let i = 0; i < terms.length; i++) {
    const { type, value, area, fixed } = terms[i] as Term;
    const [previous, next, call] = [terms[i - 1], terms[i + 1], calls.at(-1)];
    const isSign = value === "-" && (!previous || isOperator(previous, ")%"));
    let text = value;
    if (area) {
      text = spell(area, fixed);
      if (!isSingle(area)) judgeRange(i);
    } else if (type === "func" || value === "(") {
      const name = type === "func" ? value : "";
      calls.push({ name, argument: 0 });
      // A link's value is its second argument.
      text = name === "HYPERLINK" ? "CHOOSE(2," : ROUNDS.test(name) ? "LET(m_x," : `${name}(`;
      if (name) i++;
      result.needsArray ||= MAKES_ARRAY.test(name);
      if (UNSURE.test(name)) result.unknown = name;
    } else if (value === ")") {
      const { name = "", argument } = calls.pop() ?? {};
      if (ROUNDS.test(name))
        text = `${argument ? "" : ",m_n,0"},ROUND(${name === "TRUNC" ? "ROUNDDOWN" : name}(m_x*10^m_n,0)/10^m_n,m_n))`;
    } else if (value === "," && call) {
      if (ROUNDS.test(call.name)) text = ",m_n,";
      if (call.name === "TEXT" && !/^"[^0#?]*"$/.test(next?.value ?? "")) result.unknown = "TEXT with a number format";
      call.argument++;
    } else if (value === "{") result.unknown = "an array constant";
    else if (value.startsWith('"<>') && /IFS?$/.test(call?.name ?? "") && (value.length > 4 || next?.value === "&"))
      result.unknown = 'a "<>" condition';
    else if (isSign && next?.value === "-" && (!previous || "(,*".includes(previous.value))) {
      // It turns a negated range into one number, but multiplies one well.
      text = "1*";
      i++;
    } else negates ||= isSign && next?.type !== "number";
    result.expression += text;
  }
  if (computesRanges && negates) result.unknown = "a minus sign on a whole range";
  return result;
}

function spell(area: Area, fixed: boolean[] = []): string {
  const [top, bottom] = [area.top, area.bottom].map((row, i) => `${fixed.at(-i) ? "$" : ""}${row + 1}`);
  const [left, right] = [toCol(area.left), toCol(area.right)];
  if (area.top === 0 && area.bottom === LAST_ROW) return `S_${area.sheet}!${left}:${right}`;
  return `S_${area.sheet}!${left}${top}${isSingle(area) ? "" : `:${right}${bottom}`}`;
}
