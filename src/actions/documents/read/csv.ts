import Papa from "papaparse";

/** In order of preference where two split the lines equally well, as "1,5;2,5" can be. */
const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLE_ROWS = 200;

export interface Delimited {
  rows: string[][];
  delimiter: string;
  /** Why the cells cannot be told apart for certain. */
  fault?: string;
}

/** Every row as it stands, with its cells as text. */
export function parseCsv(source: string): Delimited {
  const [hint = "", declared] = /^"?sep=(.)"?\r?\n/i.exec(source) ?? [];
  // Databases pad fields with NUL, at which SQLite would end the text.
  const text = source.slice(hint.length).replace(/\r\n?/g, "\n").replaceAll("\0", "");
  const delimiter = declared ?? bestDelimiter(text.slice(0, 100_000));
  const { data, errors } = Papa.parse<string[]>(unpadded(text, delimiter), { delimiter, newline: "\n" });
  const [error] = errors;
  const fault = error && `row ${(error.row ?? 0) + 1} has a quote mark that is not closed, or that text follows`;
  return { rows: data, delimiter, fault };
}

/** People type a space after the comma, and the parser sees an opening quote only straight after it. */
function unpadded(text: string, delimiter: string): string {
  if (!text.includes(' "')) return text;
  return text.replace(
    new RegExp(`(?<=^|[${delimiter.replace(/[\\\]^]/, "\\$&")}]) *("[^"]*(?:""[^"]*)*")`, "gm"),
    "$1",
  );
}

/** The one that gives most rows the same width. The parser's own guess is misled by a title or by decimal commas. */
function bestDelimiter(sample: string): string {
  // One name above figures such as "1,5" is a single column.
  if (/^[^,;\t|\n]+(\n+-?[\d.]+(,\d+)?)+[\n,-]*$/.test(sample.slice(0, 2000))) return ";";
  const scores = DELIMITERS.map((delimiter) => {
    const { data, errors } = Papa.parse<string[]>(unpadded(sample, delimiter), {
      delimiter,
      newline: "\n",
      preview: SAMPLE_ROWS,
      skipEmptyLines: true,
    });
    const groups = [...Map.groupBy(data, (row) => row.length)].filter(([width]) => width > 1);
    const even = Math.max(0, ...groups.map(([, rows]) => rows.length));
    const split = groups.reduce((count, [, rows]) => count + rows.length, 0);
    return even + split - errors.filter(({ code }) => code === "InvalidQuotes").length;
  });
  return Math.max(...scores) > 0 ? (DELIMITERS[scores.indexOf(Math.max(...scores))] ?? ",") : ",";
}
