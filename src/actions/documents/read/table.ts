/** Text made safe for one cell of a Markdown table. */
export function tableCell(text: string): string {
  return /[|\n\r]/.test(text)
    ? text
        .trim()
        .replaceAll("|", "\\|")
        .replace(/[\r\n]+/g, "<br>")
    : text;
}

/** The first row is the header. Short rows are not padded, so that one far cell does not widen every line. */
export function markdownTable(rows: string[][]): string {
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  if (width === 0) return "";
  const line = (row: string[]): string => `| ${Array.from(row, (cell) => tableCell(cell ?? "")).join(" | ")} |`;
  const lines = rows.map(line);
  lines[0] = `${line(Array.from({ length: width }, (_, at) => rows[0]?.[at] ?? ""))}\n|${" --- |".repeat(width)}`;
  return lines.join("\n");
}
