/** Text made safe for one cell of a Markdown table. */
function tableCell(text: string): string {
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

/** Markdown's marks must touch the words, and cannot span paragraphs. */
export function wrap(text: string, before: string, after = before): string {
  const words = text.trim();
  if (!words || text.includes("\n\n")) return text;
  const start = text.indexOf(words);
  return `${text.slice(0, start)}${before}${words}${after}${text.slice(start + words.length)}`;
}

export interface Link {
  text: string;
  address: string;
}

/** Links follow their paragraph, so that its sentences stay as they are written. */
export function withLinks(paragraph: string, links: Link[]): string {
  const hidden = links.filter(({ text, address }) => text.trim() && text.trim() !== address.replace(/^mailto:/, ""));
  const listed = hidden.map(({ text, address }) => `[${text.trim()}](${address})`).join(", ");
  if (!listed) return paragraph;
  return hidden[0]?.text.trim() === paragraph.trim() ? listed : `${paragraph.trimEnd()} (${listed})`;
}
