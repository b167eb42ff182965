/** One palette for every format, so that a report and its slides belong together. */
export const COLOR = {
  ink: "1F2933",
  accent: "1B3A5C",
  link: "1F6FB2",
  muted: "626E7B",
  rule: "D3D9E0",
  tint: "F2F5F8",
  paper: "FFFFFF",
};

export const SERIES = ["1F6FB2", "F0A030", "2A9D8F", "C8553D", "7A68AE", "8794A1"];

/** Present, or matched in width, on every system. */
export const OFFICE_FONT = "Arial";

/** Sizes and distances are in points. */
export const TEXT = { body: 10.5, small: 9.5, code: 9, margin: 8.5 };
export const HEADINGS = [22, 15, 12, 10.5, 10.5, 10.5];
export const MARGIN = 64;
export const CELL_PADDING = { x: 6, y: 4 };

export interface PageOptions {
  header?: string;
  footer?: string;
  paper?: "a4" | "letter";
  landscape?: boolean;
}

export function pageSize({ paper, landscape }: PageOptions): { width: number; height: number } {
  const [short, long] = paper === "letter" ? [612, 792] : [595.3, 841.9];
  return landscape ? { width: long, height: short } : { width: short, height: long };
}

export function sum(numbers: number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}

export function largest(numbers: number[]): number {
  return numbers.reduce((most, each) => Math.max(most, each), 0);
}

/** How wide some text is: its longest word, and all of it on one line. */
export interface Extent {
  least: number;
  most: number;
}

/** Column widths that fill `total`. Narrow columns stay unwrapped, and the wide ones share the rest. */
export function shareWidth(cells: Extent[][], total: number, padding: number): number[] {
  const columns = (cells[0] ?? []).map((_, i) => ({
    least: largest(cells.map((row) => row[i]?.least ?? 0)) + padding + 1,
    most: largest(cells.map((row) => row[i]?.most ?? 0)) + padding + 1,
  }));
  const most = sum(columns.map((column) => column.most));
  if (most <= total) return columns.map((column) => (column.most * total) / most);
  // One endless word, such as an address, gives way before any other word is broken.
  const wordsFit = sum(columns.map(({ least }) => least)) <= total;
  const capped = (cap: number): number[] =>
    columns.map(({ least, most }) => (wordsFit ? Math.max(least, Math.min(most, cap)) : Math.min(least, cap)));
  let [low, high] = [0, total];
  while (high - low > 0.01) {
    const middle = (low + high) / 2;
    if (sum(capped(middle)) > total) high = middle;
    else low = middle;
  }
  return capped(low);
}

/** Whether a column holds amounts, which read best aligned to the right. */
export function isNumeric(texts: string[]): boolean {
  const filled = texts.filter((text) => !/^(|[-–—]|n\/a)$/i.test(text.trim()));
  const amount = /^[-+−(~]?\p{Sc}?\s?[-−]?\d[\d.,'\s]*(%|[kKmMbB×x]n?|pp|pts?|\p{Sc}|[A-Z]{3})?\)?$/u;
  return filled.length > 0 && filled.every((text) => amount.test(text.trim()));
}
