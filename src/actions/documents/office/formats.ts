import { format, isDateFormat, isPercentFormat } from "numfmt";
import { child, children, type Xml } from "./xml.ts";

/** What a number format says that its number is. */
export type Meaning =
  | { kind: "date" | "time" | "duration" | "percent" }
  | { kind: "money"; currency: string }
  /** Digits with leading zeros, as in a postal code. */
  | { kind: "code"; pattern: string };

const DAY_MS = 86_400_000;
/** The serial number of 1970-01-01. */
const UNIX_EPOCH = 25_569;
/** Days between the 1900 and the 1904 date systems. */
export const DAYS_TO_1904 = 1462;

/** Formats under 164 are built in, and the file gives only their number. 27 to 58 are East Asian dates and times. */
function builtIn(id: number): string {
  if (id === 9 || id === 10) return "0%";
  if (id === 46) return "[h]:mm:ss";
  if ([18, 19, 20, 21, 32, 33, 45, 47].includes(id)) return "h:mm";
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? "yyyy-mm-dd" : "General";
}

/** By the index that a cell's `s` attribute gives. */
export function styleMeanings(styles: Xml | undefined): (Meaning | undefined)[] {
  const custom = new Map(
    children(child(styles, "numFmts"), "numFmt").map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]),
  );
  return children(child(styles, "cellXfs"), "xf").map(({ attributes: { numFmtId } }) =>
    meaningOf(custom.get(numFmtId) ?? builtIn(Number(numFmtId))),
  );
}

export function meaningOf(pattern: string): Meaning | undefined {
  if (pattern === "General") return undefined;
  if (isDateFormat(pattern)) {
    if (/\[(h+|m+|s+)\]/i.test(pattern)) return { kind: "duration" };
    const codes = pattern.replace(/"[^"]*"|\[[^\]]*\]|\\./g, "");
    return { kind: /[hs]/i.test(codes) && !/[dy]/i.test(codes) ? "time" : "date" };
  }
  if (isPercentFormat(pattern)) return { kind: "percent" };
  if (/^00[0\\ -]*$/.test(pattern)) return { kind: "code", pattern };
  const [, tagged, bare] = /\[\$([^\]-]+)|(?<!\[)(\p{Sc})/u.exec(pattern) ?? [];
  const currency = tagged ?? bare;
  return currency ? { kind: "money", currency } : undefined;
}

/** Dates, times and codes as text. Other numbers stay numbers. */
export function interpret(number: number, meaning: Meaning | undefined, epoch = 0): string | number {
  switch (meaning?.kind) {
    case "code":
      return format(meaning.pattern, number);
    case "duration":
      return `${number < 0 ? "-" : ""}${format("[h]:mm:ss", Math.abs(number))}`;
    case "time":
    case "date": {
      if (number < 0 || number >= 2_958_466) return number;
      // Excel counts a 29 February 1900, which never was.
      const days = number + epoch + (number + epoch < 60 ? 1 : 0) - UNIX_EPOCH;
      const moment = new Date(Math.round((days * DAY_MS) / 1000) * 1000).toISOString();
      const [date, time] = [moment.slice(0, 10), moment.slice(11, 19)];
      if (number < 1 && (meaning.kind === "time" || epoch === 0)) return time;
      return time === "00:00:00" ? date : `${date} ${time}`;
    }
    default:
      return number;
  }
}

/** To the fifteen digits that a spreadsheet shows, which hides binary rounding. */
export function plainNumber(number: number): string {
  const text = String(number);
  return text.length < 16 || Number.isInteger(number) ? text : String(Number(number.toPrecision(15)));
}
