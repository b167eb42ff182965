export type Order = "dmy" | "mdy";

/** A date as it was written, in ISO form. "01/02/2024" has a value for each order; others, the same for both. */
export interface Day {
  dmy: string;
  mdy: string;
  /** The order that it shows its writer to use. */
  mark?: Order;
}

const MONTHS = "january february march april may june july august september october november december".split(" ");
export const ISO_DATE = /^\d{4}-\d\d-\d\d$/;
const TIME = /(?:T|,? +)(\d\d?):(\d\d)(?::(\d\d)(\.\d+)?)? ?([ap]m)? ?(Z|[-+]\d\d:?\d\d)?$/i;
/** Two-digit years under this are of this century. */
const CENTURY_TURN = 50;

export function readDay(text: string): Day | undefined {
  if (ISO_DATE.test(text)) return { dmy: text, mdy: text };
  if (text.length > 45) return undefined;
  const clock = TIME.exec(text);
  const date = text.slice(0, clock?.index).replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i, "");
  const [dmy, mdy] = readings(date).map((parts) => iso(...parts)?.concat(clock ? time(clock) : ""));
  if (dmy && mdy) return { dmy, mdy };
  const only = dmy ?? mdy;
  return only ? { dmy: only, mdy: only, mark: dmy ? "dmy" : "mdy" } : undefined;
}

type Parts = [year?: string, month?: string, day?: string];

/** Day first, then month first. */
function readings(date: string): Parts[] {
  const both = (...parts: Parts): Parts[] => [parts, parts];
  let match = /^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?$/.exec(date);
  if (match) return both(match[1], match[2], match[3]);
  // Nobody puts the month first between dots. "1.2.10" is more likely a version.
  match = /^(\d\d?)\. ?(\d\d?)\. ?(\d{4})$/.exec(date) ?? /^(\d\d)\.(\d\d)\.(\d\d)$/.exec(date);
  if (match) return both(match[3], match[2], match[1]);
  match = /^(\d\d?)[-/](\d\d?)[-/](\d{4}|\d\d)$/.exec(date);
  if (match)
    return [
      [match[3], match[2], match[1]],
      [match[3], match[1], match[2]],
    ];
  match = /^(\d\d?)(?:st|nd|rd|th|\.)?[- ]?([a-z]{3,9})\.?,?[- ]?(\d{4}|\d\d)$/i.exec(date);
  if (match) return both(match[3], monthOf(match[2]), match[1]);
  match = /^([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})$/i.exec(date);
  return match ? both(match[3], monthOf(match[1]), match[2]) : [];
}

function monthOf(name = ""): string {
  return String(MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1);
}

function iso(year = "", month = "", day = ""): string | undefined {
  const full = year.length > 2 ? year : `${Number(year) < CENTURY_TURN ? 20 : 19}${year}`;
  const real = new Date(Date.UTC(Number(full), Number(month) - 1, Number(day))).getUTCMonth() === Number(month) - 1;
  return real ? `${full}-${month.padStart(2, "0")}-${day.padStart(2, "0")}` : undefined;
}

/** Midnight is how a spreadsheet writes a plain date. */
function time([, hour, minute, second = "00", fraction = "", half, zone = ""]: RegExpExecArray): string {
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const clock = ` ${String(hours).padStart(2, "0")}:${minute}:${second}${Number(fraction) ? fraction : ""}`;
  return (clock + zone.replace(/(\d\d)(\d\d)/, "$1:$2")).replace(/^ 00:00:00$/, "");
}
