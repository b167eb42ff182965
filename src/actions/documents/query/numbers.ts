export type Mark = "." | ",";

/** A number as it was written. "1,234" and "1.234" have a value for each decimal mark; others, the same for both. */
export interface Figure {
  ".": number;
  ",": number;
  /** The decimal mark that it shows its writer to use. */
  mark?: Mark;
  /** A currency's sign or code. */
  unit?: string;
}

const CURRENCY = String.raw`(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|CZK|BRL|MXN|kr\.?|zł|Kč|元|円)`;
const DRESSED = new RegExp(
  String.raw`^([-+(]?) ?(${CURRENCY})? ?([-+(]?) ?([.,]?\d(?:[\d.,' ]*\d)?)([eE][-+]\d+)? ?(%|${CURRENCY})? ?([-)]?)$`,
  "u",
);
const GROUPED = {
  ".": /^(\d*|[1-9]\d{0,2}(?:[,' ]\d{2,3})*[,' ]\d{3})(\.\d+)?$/,
  ",": /^(\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(,\d+)?$/,
};
/** Three decimals could be thousands, so they are not plain. */
export const PLAIN_NUMBER = /^-?(?:0|[1-9]\d{0,14})(?:\.(?:\d\d?|\d{4,}))?$/;

/** Digits that a number would not keep: a leading zero, a telephone's plus, more than fifteen of them, or 12E4. */
export function isCode(text: string): boolean {
  return /^'?0\d+$|^\+\d[\d ]{8,}$|^\d{16,}$|^\d+[eE]\d+$/.test(text);
}

export function readFigure(text: string): Figure | undefined {
  if (PLAIN_NUMBER.test(text))
    return { ".": Number(text), ",": Number(text), mark: text.includes(".") ? "." : undefined };
  const match = DRESSED.exec(/^[-\d.,]+$/.test(text) ? text : inUsualSigns(text));
  if (!match) return undefined;
  const [, first, before, second, digits = "", exponent = "e0", after, last] = match;
  const signs = `${first}${second}${last}`;
  if (!["", "+", "-", "()"].includes(signs)) return undefined;
  const [point, comma] = ([".", ","] as const).map((mark) => {
    const [, whole, fraction = ""] = GROUPED[mark].exec(digits) ?? [];
    if (whole === undefined) return undefined;
    const power = Number(exponent.slice(1)) - (after === "%" ? 2 : 0);
    return Number(
      `${signs === "-" || signs === "()" ? "-" : ""}0${whole.replace(/\D/g, "")}.${fraction.slice(1)}e${power}`,
    );
  });
  const unit = before ?? (after === "%" ? undefined : after);
  // Those who write these signs first write a decimal point.
  if (point !== undefined && (comma === undefined || /^[$£¥₹]$/.test(before ?? "")))
    return { ".": point, ",": point, mark: /[.,]/.test(digits) ? "." : undefined, unit };
  if (comma === undefined) return undefined;
  return { ".": point ?? comma, ",": comma, mark: point === undefined ? "," : undefined, unit };
}

function inUsualSigns(text: string): string {
  return text
    .replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[−–]/g, "-")
    .replace(/\s/g, " ")
    .replaceAll("’", "'")
    .replace(/^'/, "");
}
