import { drawObject, type PDFDocument } from "pdf-lib";
import { Failure } from "../../../../host/failure.ts";
import { largest } from "../../create/design.ts";
import type { Faces } from "../../create/pdf/faces.ts";
import { measure } from "../../create/pdf/lines.ts";
import { free, malloc, memory, pdfium } from "../../read/pdf/pdfium.ts";
import { upright, wordsOf } from "../../read/pdf/words.ts";
import type { Placed } from "../specs.ts";
import { type Drawing, INK, toObject } from "./appearance.ts";

const GAP = 6;
/** The line to write on, when it is drawn with characters. */
const BLANK = /[_.…]{2,}.*/;

/** Writes on a page that has no fields. Places are as a reader sees the page, however it is stored. */
export function drawOnPage(
  document: PDFDocument,
  bytes: Uint8Array,
  { text, after, size, ...at }: Placed,
  faces: Faces,
): Drawing {
  if (at.page > document.getPageCount())
    throw new Failure(`There is no page ${at.page}: the last is ${document.getPageCount()}.`);
  const page = document.getPage(at.page - 1);
  const turn = (((page.getRotation().angle / 90) % 4) + 4) % 4;
  const { x, y, width, height } = page.getCropBox();
  const [a, b] = [upright(x, y, turn), upright(x + width, y + height, turn)];
  const [left, top, right, bottom] = [
    Math.min(a[0], b[0]),
    Math.min(a[1], b[1]),
    Math.max(a[0], b[0]),
    Math.max(a[1], b[1]),
  ];
  if (after ? at.x !== undefined || at.y !== undefined : at.x === undefined || at.y === undefined) {
    throw new Failure(`Say where "${text}" goes: give either after, or x and y.`);
  }
  const [along, down] = after ? besideLabel(bytes, at.page, turn, after) : [left + (at.x ?? 0), top + (at.y ?? 0)];
  const lines = measure([{ text }], size, faces).wrap(Number.POSITIVE_INFINITY);
  const leading = size * 1.2;
  if (
    along < left ||
    down < top + size / 2 ||
    along + largest(lines.map((line) => line.width)) > right ||
    down + (lines.length - 1) * leading > bottom
  ) {
    throw new Failure(
      `"${text}" would run off the page, which is ${Math.round(right - left)} by ${Math.round(bottom - top)} points. Move it, or break it into lines.`,
    );
  }
  return (pen) => {
    const content = lines.map((line, i) => pen.text(line, along, -down - i * leading, INK)).join("");
    page.pushOperators(
      drawObject(page.node.newXObject("Text", toObject(document, pen, content, [left, -bottom, right, -top], turn))),
    );
  };
}

function besideLabel(bytes: Uint8Array, number: number, turn: number, label: string): [number, number] {
  const address = malloc(bytes.length);
  memory.HEAPU8.set(bytes, address);
  const document = pdfium.FPDF_LoadMemDocument(address, bytes.length, "");
  const page = pdfium.FPDF_LoadPage(document, number - 1);
  const words = wordsOf(page)[turn] ?? [];
  pdfium.FPDF_ClosePage(page);
  pdfium.FPDF_CloseDocument(document);
  free(address);

  const bare = (text: string): string =>
    text
      .normalize("NFKC")
      .toLowerCase()
      .replace(BLANK, "")
      .replace(/[\s:\\]/g, "");
  const wanted = bare(label);
  const ends = words.filter((word, i) => {
    let text = bare(word.text);
    for (let k = i - 1; text && text.length < wanted.length && k >= 0; k--) text = bare(words[k]?.text ?? "") + text;
    return text !== "" && text === wanted;
  });
  const [last] = ends;
  if (!last || ends.length > 1)
    throw new Failure(
      `"${label}" is printed ${ends.length} times on page ${number}. Give words that occur once, or x and y.`,
    );
  const blank = BLANK.exec(last.text)?.[0] ?? "";
  // An underscore is about half an em wide, and a dot half of that.
  const end = last.right - blank.length * last.size * (blank.startsWith(".") ? 0.26 : 0.53);
  return [Math.max(end, last.left) + GAP, last.y - 1];
}
