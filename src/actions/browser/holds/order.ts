// Reads an order off a page's lines. Prices and sums are the same in every language.
import type { Snapshot } from "../snapshot.ts";
import { CHECKOUT, plain, TOTAL } from "./words.ts";

const NUMBER = String.raw`\d{1,3}(?:[ .,']\d{2,3}(?!\d))*(?:[.,]\d{1,2})?(?!\d)|\d{1,12}(?:[.,]\d{1,2})?`;
const CODES =
  "usd|eur|gbp|chf|jpy|cny|rmb|inr|cad|aud|nzd|sek|nok|dkk|isk|pln|czk|huf|ron|brl|mxn|zar|kes|ngn|aed|sar|idr";
const CURRENCY = String.raw`\p{Sc}|[円元원]|(?<!\p{L})(?:${CODES}|kr|zł|kč|ft|lei|tl|rp|rs|rm|ksh|руб|грн|лв|đ|บาท|ر\.س|د\.إ)\.?(?!\p{L})`;
const AMOUNT = new RegExp(
  String.raw`(?:${CURRENCY}) ?(${NUMBER})|(?<![\d.,])(${NUMBER}) ?(?:${CURRENCY})|(?<![\d.,:/-])(\d{1,9}[.,]\d\d)(?![\d.,:/%-])`,
  "gu",
);
const LONGEST_LINE = 300;
const MOST_ITEMS = 30;

export interface Order {
  /** `surely` a checkout, `perhaps` one (it has a total), a page with `prices`, or none of these. */
  checkout: "surely" | "perhaps" | "prices" | "no";
  items: string[];
  total?: string;
}

/** The last price in a text, in hundredths. */
export function amountIn(text: string): number | undefined {
  const match = /\p{Nd}/u.test(text)
    ? [
        ...plain(text.slice(-LONGEST_LINE))
          .replace(/[٠-٩]/g, (digit) => String(digit.charCodeAt(0) - 0x660))
          .matchAll(AMOUNT),
      ].at(-1)
    : undefined;
  if (!match) return undefined;
  const [, whole = "", cents = ""] = /^(.*?)(?:[.,](\d{1,2}))?$/.exec(match[1] ?? match[2] ?? match[3] ?? "") ?? [];
  return Number(whole.replace(/\D/g, "")) * 100 + Number(cents.padEnd(2, "0"));
}

export function readOrder({ url, title, lines, takesPayment }: Snapshot): Order {
  const words = (line = ""): string => line.replace(/^[\s#]*(?:\w+ "(.*)" \[ref=.*)?/, "$1").slice(0, LONGEST_LINE);
  const priced = lines.flatMap((line, at) => {
    const amount = /^\s*button /.test(line) ? undefined : amountIn(words(line));
    if (amount === undefined) return [];
    // A price often stands on a line of its own, under what it is for.
    const alone = !/\p{L}{2}/u.test(plain(words(line)).replace(AMOUNT, ""));
    return { amount, text: alone ? `${words(lines[at - 1])} ${words(line)}`.trim() : words(line) };
  });

  let end = priced.findLastIndex(({ text }) => TOTAL.test(plain(text)));
  if (end < 0) end = priced.findLastIndex((_, at) => at >= priced.length - 6 && sumsUp(priced.slice(0, at + 1)));
  const total = priced[end]?.text;
  const headings = [title, ...lines.filter((line) => /^\s*#{1,2} /.test(line))];
  const isNamedSo = headings.some((text) => CHECKOUT.test(plain(text)));
  const isPlacedSo = CHECKOUT.test(plain(URL.parse(url)?.pathname ?? ""));
  const surely = takesPayment || (isNamedSo && total !== undefined) || (isPlacedSo && priced.length > 0);
  const items = (total ? priced.slice(0, end) : priced).map(({ text }) => text);
  return {
    checkout: surely ? "surely" : total ? "perhaps" : priced.length > 0 ? "prices" : "no",
    items:
      items.length > MOST_ITEMS ? [`(${items.length - MOST_ITEMS} more above)`, ...items.slice(-MOST_ITEMS)] : items,
    total,
  };
}

/** Whether the last price sums up some of those before it, with perhaps a line or two between, as for included tax. */
function sumsUp(priced: { amount: number }[]): boolean {
  const [last, ...rest] = priced.map(({ amount }) => amount).reverse();
  return [0, 1, 2].some((skipped) => {
    let sum = 0;
    // In a long list, a price that merely comes twice is chance.
    return rest.slice(skipped).some((amount, at) => {
      sum += amount;
      return sum === last && sum > 0 && (at > 0 || rest.length <= 2);
    });
  });
}
