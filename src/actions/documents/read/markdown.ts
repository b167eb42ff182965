import { Failure } from "../../../host/failure.ts";
import { decodeText } from "../../../host/text.ts";
import { formatSize } from "../../files/bytes.ts";
import { kindOf } from "./kind.ts";
import { markdownTable } from "./markup.ts";

export interface Source {
  bytes: Uint8Array;
  /** Its path or address: for messages, and for the extension where the content does not show the kind. */
  name: string;
  /** Pages or slides, such as "2-5,9". */
  pages?: string;
  /** A sheet, cells or both, such as "Budget!A1:F40". */
  range?: string;
  /** Shows tracked changes, where otherwise they read as accepted. */
  changes?: boolean;
  /** Leaves CSV and HTML as they are written. */
  raw?: boolean;
  /** How many scanned pages to put through OCR, which takes seconds for each. */
  mostScans?: number;
  /** The caller can look at pictures of pages. */
  sighted?: boolean;
}

export interface Reading {
  text: string;
  /** Pages that are better seen, as PNG. */
  pictures?: Uint8Array[];
}

/** Any document as Markdown, on the calling thread. The engine calls it through `runJob`. */
export async function toMarkdown(source: Source): Promise<string> {
  return (await readDocument(source)).text;
}

export async function readDocument(source: Source): Promise<Reading> {
  const { bytes, name } = source;
  const kind = kindOf(bytes, name);
  if (kind === "package") return { text: await (await import("./package.ts")).readPackage(source) };
  refuseSelection(source, kind === "pdf" ? "pages" : undefined);
  if (kind === "pdf") return (await import("./pdf/pdf.ts")).readPdf(source);
  if (kind === "picture") return { text: await (await import("./picture.ts")).readPicture(bytes, name) };
  const text = await textOf(bytes, name);
  if (kind === "text" || source.raw) return { text };
  if (kind === "html") return { text: (await import("./html.ts")).readPage(text) };
  const { rows, fault } = (await import("./csv.ts")).parseCsv(text);
  if (fault) return { text: `[Shown as it is written, since ${fault}.]\n${text}` };
  return { text: markdownTable(rows.map((row) => row.map((cell) => cell.trim())).filter((row) => row.some(Boolean))) };
}

export async function textOf(bytes: Uint8Array, name: string): Promise<string> {
  const decoded = await decodeText(bytes);
  if (!decoded) throw new Failure(`${name} is a binary file of ${formatSize(bytes.length)}, not text.`);
  return decoded.text;
}

/** Giving the whole file where a part was asked for would pass for that part. */
export function refuseSelection({ name, pages, range }: Source, allowed?: "pages" | "range"): void {
  const instead = `Use ${allowed ?? "offset and limit"} for ${name}.`;
  if (pages && allowed !== "pages") throw new Failure(`pages is for PDFs and slides. ${instead}`);
  if (range && allowed !== "range") throw new Failure(`range is for workbooks. ${instead}`);
}
