import { Failure } from "../../../../host/failure.ts";
import { damaged, passwordProtected } from "../../office/zip.ts";
import { layOut } from "../layout/layout.ts";
import type { Word } from "../layout/phrases.ts";
import type { Reading, Source } from "../markdown.ts";
import { pickPages } from "../pages.ts";
import { annotationsOf } from "./annotations.ts";
import { free, malloc, memory, pdfium } from "./pdfium.ts";
import { pictureOf, pictureShare, scanOf } from "./render.ts";
import { wordsOf } from "./words.ts";

const NEEDS_PASSWORD = [4, 5];
const XFA_ONLY = 2;
const NO_LETTER = /[\x7f-\x9f\ue000-\uf8ff\ufffd]/;
const MOST_PAGES = 10_000;
const MOST_PICTURES = 3;
/** About 220 dots an inch on A4. */
const SCAN_SIDE = 2600;
const PICTURE_SIDE = 1400;

export async function readPdf(source: Source): Promise<Reading> {
  const { bytes, name } = source;
  const address = malloc(bytes.length);
  memory.HEAPU8.set(bytes, address);
  const document = pdfium.FPDF_LoadMemDocument(address, bytes.length, "");
  const formInfo = pdfium.PDFiumExt_OpenFormFillInfo();
  let form = 0;
  try {
    if (!document && NEEDS_PASSWORD.includes(pdfium.FPDF_GetLastError())) throw passwordProtected(name);
    if (!document)
      throw damaged(
        name,
        Buffer.from(bytes.subarray(0, 1024)).includes("%PDF")
          ? "its index of pages is cut off or broken"
          : "it is not a PDF inside",
      );
    const formType = pdfium.FPDF_GetFormType(document);
    if (formType === XFA_ONLY)
      throw new Failure(`${name} is an XFA form, which only Adobe Reader can show or fill. Ask for a standard PDF.`);
    if (formType) form = pdfium.PDFiumExt_InitFormFillEnvironment(document, formInfo);
    return await readPages(document, form, source);
  } finally {
    if (form) pdfium.PDFiumExt_ExitFormFillEnvironment(form);
    pdfium.PDFiumExt_CloseFormFillInfo(formInfo);
    pdfium.FPDF_CloseDocument(document);
    free(address);
  }
}

async function readPages(
  document: number,
  form: number,
  { name, pages, mostScans = 10, sighted }: Source,
): Promise<Reading> {
  const count = pdfium.FPDF_GetPageCount(document);
  const numbers = pickPages(pages, count, name);
  if (numbers.length > MOST_PAGES)
    throw new Failure(`${name} has ${count} pages, and one read takes at most ${MOST_PAGES}. Give pages.`);
  const pictures: Uint8Array[] = [];
  const unread: number[] = [];
  let [scans, hasFields] = [0, false];

  async function readPage(page: number, number: number): Promise<string> {
    const turns = wordsOf(page);
    const [main = [], ...others] = turns.toSorted((a, b) => b.length - a.length);
    const { fields, comments, links } = annotationsOf(document, form, page, turns.indexOf(main));
    hasFields ||= fields.length > 0;
    const scanned = isScanned(page, turns.flat());
    if (sighted && (scanned ? numbers.length <= MOST_PICTURES : pages && numbers.length === 1))
      pictures.push(pictureOf(page, form, PICTURE_SIDE));

    let body = [[...main, ...fields], ...others].map(layOut).filter(Boolean).join("\n\n");
    if (scanned && ++scans > mostScans) {
      unread.push(number);
      body = `[Scanned page, not read yet. Ask for it with pages.]\n${body}`;
    } else if (scanned) {
      const seen = (await import("../ocr.ts")).recognise(scanOf(page, form, SCAN_SIDE));
      // What the page has as real text is exact, so it stays beside what OCR made of it.
      const exact = body.split("\n").filter((line) => !seen?.includes(line.replace(/^#+ /, "")));
      body = [
        seen ? "[Scanned page, read by OCR: check names and figures.]" : "[Scanned page, on which OCR found no text.]",
        seen,
        ...(isGarbled(main) ? [] : exact),
      ]
        .filter(Boolean)
        .join("\n");
    }
    const unseen = [...new Set(links)].filter((link) => link && !body.includes(link.replace(/^mailto:|\/$/g, "")));
    return [body.trim(), ...comments, unseen.length > 0 ? `Links: ${unseen.join(" ")}` : ""]
      .filter(Boolean)
      .join("\n\n");
  }

  const sections: string[] = [];
  for (const number of numbers) {
    const page = pdfium.FPDF_LoadPage(document, number - 1);
    try {
      pdfium.FORM_OnAfterLoadPage(page, form);
      const body = page ? await readPage(page, number) : "[This page is damaged and cannot be read.]";
      sections.push(`## Page ${number} of ${count}\n\n${body || "[No text.]"}`);
    } finally {
      pdfium.FORM_OnBeforeClosePage(page, form);
      pdfium.FPDF_ClosePage(page);
    }
  }
  if (hasFields) sections.unshift("[Form fields stand as {name = value}.]");
  if (unread.length > 0)
    sections.unshift(
      `[OCR takes ${mostScans} pages at a time: ${unread.length} scanned pages, from page ${unread[0]}, are not read yet. Ask for them with pages.]`,
    );
  return { text: sections.join("\n\n"), pictures };
}

/** A scan may carry a stamp or a page number as real text, and some programs draw their letters as outlines. */
function isScanned(page: number, words: Word[]): boolean {
  if (isGarbled(words)) return true;
  const letters = words.reduce((sum, { text }) => sum + text.length, 0);
  if (letters === 0) return pdfium.FPDFPage_CountObjects(page) > 20 || pictureShare(page) > 0;
  return letters < 150 && pictureShare(page) > 0.5;
}

/** A font may not say which letters its shapes are. */
function isGarbled(words: Word[]): boolean {
  return words.filter(({ text }) => NO_LETTER.test(text)).length > words.length / 2;
}
