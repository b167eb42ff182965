// A page says only where each word stands. Paragraphs, headings, columns and tables are told from that.
import { markdownTable } from "../markup.ts";
import { toStretches } from "./columns.ts";
import { tableLength, toGrid } from "./grid.ts";
import { type Line, quantile, toPhrases, type Word } from "./phrases.ts";

const HEADING_SIZE = 1.18;
const LONGEST_HEADING = 120;

/** Words in the order drawn, as Markdown in reading order. */
export function layOut(words: Word[]): string {
  if (words.length === 0) return "";
  const phrases = toPhrases(words);
  const bodySize = quantile(
    phrases.flatMap(({ size, text }) => Array(Math.ceil(text.length / 20)).fill(size)),
    0.5,
  );
  return joinBrokenWords(
    toStretches(phrases)
      .map((lines) => stretch(lines, bodySize))
      .join("\n\n"),
  );
}

function stretch(lines: Line[], bodySize: number): string {
  const pitches = lines.map(([{ y }], at) => y - (lines[at - 1]?.[0].y ?? y));
  const usualPitch = Math.min(quantile(pitches.slice(1), 0.3), 2.4 * bodySize);
  let text = "";
  let [apart, inHeading, plainUntil] = [true, false, 0];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as Line;
    const length = at < plainUntil ? 0 : tableLength(lines, at);
    const grid = length > 1 && toGrid(lines.slice(at, at + length));
    if (grid) at += length - 1;
    else plainUntil = Math.max(plainUntil, at + length);
    const words = line.map((phrase) => phrase.text).join(" ");
    const heading =
      words.length <= LONGEST_HEADING && line.every(({ size, field }) => !field && size > bodySize * HEADING_SIZE);
    const above = lines[at - 1]?.[0];
    if (!grid && heading && inHeading && above?.size === line[0].size && line[0].y - above.y < 1.5 * above.size) {
      text += ` ${words}`;
      continue;
    }
    inHeading = heading && !grid;
    const alone = !!grid || heading;
    text += apart || alone || (pitches[at] ?? 0) > usualPitch * 1.25 ? "\n\n" : "\n";
    text += grid ? markdownTable(grid) : heading ? `### ${words}` : words;
    apart = alone;
  }
  return text.trimStart();
}

/** A hyphen at the end of a line goes, unless the page also has the compound within a line. */
function joinBrokenWords(text: string): string {
  if (!text.includes("-\n")) return text;
  return text.replace(/(?<=\s|^)(\p{L}+)-\n(\p{Ll}+)(\S*)\s?/gu, (_, start: string, end: string, rest: string) => {
    const compound = rest.startsWith("-") || text.includes(`${start}-${end}`) || !/\p{Ll}$/u.test(start);
    return `${start}${compound ? "-" : ""}${end}${rest}${_.endsWith("\n") || _.endsWith(" ") ? "\n" : ""}`;
  });
}
