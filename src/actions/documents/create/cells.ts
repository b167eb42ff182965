import { isDateFormat, isTextFormat, isValidFormat } from "numfmt";
import { Failure } from "../../../host/failure.ts";
import { some } from "../draft.ts";
import { toStored } from "../edit/formulas/syntax.ts";
import type { CellInput } from "./specs.ts";

/** Words that are given in place of a format code. */
const FORMATS = new Map(
  Object.entries({ text: "@", integer: "#,##0", number: "#,##0.00", percent: "0.0%", date: "yyyy-mm-dd" }),
);
const DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?)?$/;
/** Without a leading zero, and within the 15 digits that Excel keeps. */
const NUMBER = /^-?(?=[\d.]{1,15}$)(0|[1-9]\d*)(\.\d+)?$/;
const LOOKS_COMPUTABLE = /^(=.|-?\p{Sc}?(0|[1-9][\d,]*)(\.\d+)?%?$)/u;
const DAY_MS = 86_400_000;
const DAYS_TO_1970 = 25_569;

/** A cell as it is stored. A date is its serial number. */
export interface Typed {
  value?: number | string | boolean;
  formula?: string;
  /** Only when it is to differ from `usual`. */
  format?: string;
  link?: string;
  isDate?: boolean;
}

export function checkSheetName(name: string): void {
  if (!/^(?!'|history$)[^\\/?*[\]:\n]{1,31}(?<!')$/i.test(name)) {
    throw new Failure(
      `Excel does not allow the sheet name "${name}". Use up to 31 characters, without \\ / ? * [ ] or :.`,
    );
  }
}

export function toFormat(given: string | undefined): string | undefined {
  const format = FORMATS.get(given?.toLowerCase() ?? "") ?? given;
  if (format && (!isValidFormat(format) || /^(currency|money|decimal|string)$/i.test(format))) {
    throw new Failure(
      `"${given}" is not a number format. Give an Excel code, such as "$#,##0.00", "0.0%" or "yyyy-mm-dd".`,
    );
  }
  return format || undefined;
}

/** `usual` is the format that the cell has anyway, and `row` counts from 0. */
export function toTyped(input: CellInput, row: number, where: string, usual?: string): Typed {
  const { value, formula, link, ...given } = typeof input === "object" && input !== null ? input : { value: input };
  const format = toFormat(given.format);
  if (formula !== undefined) {
    if (link) throw new Failure(`${where} has both a formula and a link. Give one.`);
    return { formula: toStored(formula.replaceAll("{row}", `${row + 1}`), where), format };
  }
  if (link) return { value: value ?? link, format, link };
  const shown = format ?? usual ?? "General";
  if (typeof value !== "string" || isTextFormat(shown)) return { value: value ?? undefined, format };
  const [, day, time, seconds = ""] = DATE.exec(value) ?? [];
  const moment = new Date(`${day}T${time ?? "00:00"}${seconds}Z`);
  // Excel counts a 29 February 1900, and nothing before that year. February 30 would roll over.
  if (day && day >= "1904" && moment.toJSON()?.startsWith(day)) {
    const own = isDateFormat(shown) ? undefined : time ? "yyyy-mm-dd hh:mm" : "yyyy-mm-dd";
    return { value: moment.getTime() / DAY_MS + DAYS_TO_1970, format: format ?? own, isDate: true };
  }
  return { value: shown !== "General" && NUMBER.test(value) ? Number(value) : value || undefined, format };
}

/** Excel reads _x0041_ in text as an escape. */
export function storedText(text: string): string {
  return text.replace(/_(?=x[0-9a-f]{4}_)/gi, "_x005F_");
}

/** Whether text was perhaps meant as a number or a formula. */
export function looksComputable({ value, format }: Typed, usual?: string): boolean {
  return typeof value === "string" && (format ?? usual) !== "@" && LOOKS_COMPUTABLE.test(value);
}

export function keptAsText(cells: string[]): string[] {
  return cells.length > 0
    ? [
        `Kept as text, so sums skip them: ${some(cells, 5)}. Give a number without quotes, and a formula as {"formula":…}.`,
      ]
    : [];
}
