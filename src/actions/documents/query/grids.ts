import { Failure } from "../../../host/failure.ts";
import { kindOf } from "../read/kind.ts";
import { textOf } from "../read/markdown.ts";
import type { TableFile } from "./index.ts";

const BEYOND_ASCII = /[^ -~]/;

/** Text is trimmed, and empty for an empty cell. `null` is a formula that was never computed. */
export type Value = string | number | null;

export interface GridRow {
  number: number;
  cells: Value[];
  /** A formula in it adds up the cells above. */
  adds?: boolean;
}

/** The rows of a file or a sheet that hold anything, before it is known which of them are data. */
export interface Grid {
  sheet?: string;
  hidden?: boolean;
  delimiter?: string;
  rows: GridRow[];
}

export type TableSource = TableFile & { bytes: Uint8Array };

export async function readGrids({ bytes, path, range }: TableSource): Promise<Grid[]> {
  const kind = kindOf(bytes, path);
  if (kind === "package") return (await import("./sheets.ts")).readSheets(bytes, path, range);
  if (kind !== "csv" && kind !== "text")
    throw new Failure(`${path} is not a CSV file or a workbook inside. Look at it with read_file.`);
  if (range) throw new Failure(`range is for workbooks. For ${path}, give header.`);
  const { rows, delimiter, fault } = (await import("../read/csv.ts")).parseCsv(await textOf(bytes, path));
  if (fault) throw new Failure(`Cannot load ${path}: ${fault}. Mend that row.`);
  const tidied = rows.map((cells, at) => ({ number: at + 1, cells: cells.map(tidy) }));
  return [{ delimiter, rows: tidied.filter(({ cells }) => cells.some(isFilled)) }];
}

export function isFilled(value: Value | undefined): boolean {
  return value !== "" && value !== undefined;
}

/** Drops what nobody sees, so that values which look the same are the same. */
export function tidy(text: string): string {
  const plain = BEYOND_ASCII.test(text)
    ? text
        .normalize()
        .replace(/[\u200b\ufeff]/g, "")
        .replaceAll("\u00a0", " ")
    : text;
  // Exports write ="00123" to keep a spreadsheet from dropping the zeros.
  return plain[0] === "=" ? plain.replace(/^="([^"]*)"$/, "$1").trim() : plain.trim();
}
