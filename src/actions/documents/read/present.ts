import { fitImage } from "../../../host/runtime/images.ts";
import type { Outcome } from "../../action.ts";
import { page } from "../../files/page.ts";
import type { Scope } from "../../scope.ts";
import { createFileCache, type FileCache } from "../worker/cache.ts";
import { runJob } from "../worker/run.ts";
import type { Kind } from "./kind.ts";
import { type Reading, readDocument, type Source } from "./markdown.ts";

/** Under this, a table or a page converts in less time than a thread takes to start. */
const SMALL = 64 * 1024;
/** A caller with a small room reads a few pages at a time anyway; a person gets the whole scan. */
const MOST_SCANS = { paged: 10, whole: 500 };
/** What the line before the text may take of the room. */
const LEAD = 200;

const createReadings = (): FileCache<Reading> => createFileCache(({ text }) => text.length * 2);

export interface Request extends Source {
  kind: Kind;
  offset?: number;
  limit?: number;
}

/** One screenful of a document for `read_file`. The conversion is kept, so that reading on costs nothing. */
export async function present(
  { kind, offset = 1, limit, bytes, ...options }: Request,
  scope: Scope,
  signal: AbortSignal,
): Promise<Outcome> {
  const { name, raw } = options;
  const sighted = scope.caller !== "person";
  const mostScans = Number.isFinite(scope.room) ? MOST_SCANS.paged : MOST_SCANS.whole;
  const source = { ...options, bytes, sighted, mostScans };
  const textual = kind === "csv" || kind === "html" || kind === "text";
  const { text, pictures = [] } = await scope.host
    .use(createReadings)
    .get([name], { ...options, sighted, mostScans }, () =>
      textual && bytes.length < SMALL ? readDocument(source) : runJob(scope.host, "readDocument", source, signal),
    );

  let lead = "";
  if (offset > 1 && kind === "csv" && !raw && sighted)
    lead = `[Under ${text.slice(0, Math.min(text.indexOf("\n"), LEAD - 20))}]`;
  else if (offset > 1) lead = textual ? "" : sectionAt(text, offset);
  else if (kind === "picture")
    lead = text ? `Picture ${name}. Its text, read by OCR:` : `Picture ${name}. OCR found no text in it.`;
  else if (textual && kind !== "text" && !raw && sighted)
    lead = "[Shown as Markdown. To edit it, read it with raw: true.]";
  const lines = page(text, scope.room - LEAD, offset, limit);
  const shown = offset > 1 || !sighted ? [] : kind === "picture" ? [bytes] : pictures;
  // A picture that only OCR can decode, such as a TIFF, still gives its text.
  const images = (await Promise.all(shown.map((each) => fitImage(each).catch(() => [])))).flat();
  return {
    text: [lead, lines].filter(Boolean).join("\n") || "[The file has no text.]",
    images: images.length > 0 ? images : undefined,
  };
}

/** Names the page, slide or sheet in which a line lies, so that what follows can be cited. */
function sectionAt(text: string, line: number): string {
  let at = 0;
  for (let passed = 1; passed < line && at < text.length; passed++) at = text.indexOf("\n", at) + 1 || text.length;
  const start = Math.max(...["## Page ", "## Slide ", "## Sheet: "].map((heading) => text.lastIndexOf(heading, at)));
  return start < 0 || start === at
    ? ""
    : `[${text.slice(start + 3, text.indexOf("\n", start)).slice(0, 80)}, continued]`;
}
