/** Rows and columns count from 1. */
export interface Area {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

const LAST_ROW = 1_048_576;
export const LAST_COLUMN = 16_384;

export function columnName(column: number): string {
  return column < 1 ? "" : columnName(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26));
}

/** The column of "AB" or "AB12". */
export function columnNumber(address: string): number {
  let column = 0;
  for (let at = 0; address.charCodeAt(at) >= 65; at++) column = column * 26 + (address.charCodeAt(at) & 31);
  return column;
}

/** Reads "B2", "A1:F40", "A:C" or "5:9". */
export function parseArea(text: string): Area | undefined {
  const plain = text.replaceAll("$", "").trim();
  const match = /^([A-Z]{0,3})(\d*):([A-Z]{0,3})(\d*)$/i.exec(/^[A-Z]+\d+$/i.test(plain) ? `${plain}:${plain}` : plain);
  if (!match) return undefined;
  const [, left = "", top, right = "", bottom] = match;
  const rows = [Number(top) || 1, Number(bottom) || LAST_ROW];
  const columns = [columnNumber(left) || 1, columnNumber(right) || LAST_COLUMN];
  return { top: Math.min(...rows), left: Math.min(...columns), bottom: Math.max(...rows), right: Math.max(...columns) };
}

/** Quoted text and table columns come first, so that what looks like a cell inside them is passed over. */
const REFERENCE =
  /"[^"]*"|'[^']*'|\[[^\]]*\]|(?<![\p{L}\d_.$])(?:\$?[A-Z]{1,3}\$?\d+|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d+:\$?\d+)(?![\p{L}\d_(!])/gu;

/** A formula as it reads when copied so many cells down and across. */
export function shiftFormula(formula: string, down: number, across: number): string {
  return formula.replace(REFERENCE, (reference) =>
    /^["'[]/.test(reference)
      ? reference
      : reference.replace(/\$?[A-Z]+|\$?\d+/g, (part) => {
          if (part[0] === "$") return part;
          return part >= "A" ? columnName(columnNumber(part) + across) : String(Number(part) + down);
        }),
  );
}
