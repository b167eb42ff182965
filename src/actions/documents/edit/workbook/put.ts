import { Failure } from "../../../../host/failure.ts";
import { looksComputable, toTyped } from "../../create/cells.ts";
import type { CellInput } from "../../create/specs.ts";
import { holds, label } from "../formulas/book.ts";
import type { Stored } from "./grid.ts";
import type { Editing, Sheet } from "./open.ts";

export interface Work {
  book: Editing;
  /** The cells that were given. */
  written: Stored[];
  /** Formulas that changed with them. */
  moved: Stored[];
  doubtful: Stored[];
  notes: string[];
}

export function put(cell: Stored, input: CellInput, { book, written, doubtful }: Work): void {
  const where = label(book, cell);
  const usual = book.styles.formatOf(cell.style);
  const typed = toTyped(input, cell.row, where, usual);
  const obstacle = obstacleAt(cell, book);
  if (obstacle) throw new Failure(`${where} ${obstacle}. Nothing was changed.`);
  const { value, format, link, isDate } = typed;
  if (link && Math.max(link.length, `${value}`.length) > 255)
    throw new Failure(`The link for ${where} is over 255 characters.`);
  const quoted = (text: unknown): string => (typeof text === "string" ? `"${text.replaceAll('"', '""')}"` : `${text}`);
  const formula = link ? `HYPERLINK(${quoted(link)},${quoted(value)})` : typed.formula;
  Object.assign(cell, {
    formula,
    array: undefined,
    changed: "content",
    value: formula ? undefined : isDate ? Number(value) - book.epoch : value,
  });
  if (format) cell.style = book.styles.withFormat(cell.style, format);
  if (looksComputable(typed, usual) && !link) doubtful.push(cell);
  written.push(cell);
}

function obstacleAt(cell: Stored, book: Editing): string | undefined {
  const { isProtected, merges, arrays } = (book.sheets[cell.sheet] as Sheet).grid().blocks;
  if (isProtected && book.styles.isLocked(cell.style))
    return "is locked, on a protected sheet. Ask the user to unprotect it";
  const merge = merges.find((area) => holds(area, cell) && (area.top !== cell.row || area.left !== cell.column));
  if (merge)
    return `is hidden in merged cells. Set ${label(book, { sheet: cell.sheet, row: merge.top, column: merge.left })}`;
  if (arrays.some((area) => holds(area, cell)))
    return "is part of an array formula, which can only be changed whole, in Excel";
  const table = book.tables.find((each) => holds(each, cell) && cell.row < each.top + each.headerRows);
  return table && `names a column of the table ${table.name}, on which formulas depend. Rename it in Excel`;
}
