import { ParseSpeeds, PDFDict, PDFDocument, PDFName } from "pdf-lib";
import { explain, Failure } from "../../../../host/failure.ts";
import type { Given } from "../../draft.ts";
import { damaged, passwordProtected } from "../../office/zip.ts";

export const name = PDFName.of;

export interface Opened {
  document: PDFDocument;
  isSigned: boolean;
  /** What saving it will lose. */
  notes: string[];
}

export async function openPdf(given: Given): Promise<Opened> {
  const bytes = Buffer.from(given.bytes.buffer, given.bytes.byteOffset, given.bytes.length);
  // The library would make what it could of the pages before the cut.
  if (!bytes.includes("%%EOF"))
    throw damaged(given.name, bytes.includes("%PDF") ? "its end is missing" : "it is not a PDF inside");
  let document: PDFDocument;
  try {
    // An empty password opens a file that is only restricted, as any viewer does.
    document = await PDFDocument.load(given.bytes, {
      password: "",
      parseSpeed: ParseSpeeds.Fastest,
      updateMetadata: false,
      preserveXFA: true,
    });
    document.getPages();
  } catch (error) {
    throw /password|encrypt/i.test(explain(error))
      ? passwordProtected(given.name)
      : damaged(given.name, "its pages cannot be found");
  }
  const form = document.catalog.getAcroForm();
  const fields = form?.getAllFields().map(([field]) => field) ?? [];
  if (
    form?.dict.has(name("XFA")) &&
    (fields.length === 0 || `${document.catalog.lookup(name("NeedsRendering"))}` === "true")
  ) {
    throw new Failure(
      `${given.name} is an XFA form, which only Adobe Reader can show or fill. Ask for a standard PDF.`,
    );
  }
  const isSigned = fields.some(
    ({ dict }) => dict.lookup(name("FT")) === name("Sig") && dict.lookup(name("V")) instanceof PDFDict,
  );
  const notes = [
    ...(isSigned ? [`The digital signature of ${given.name} does not hold for the new file.`] : []),
    ...(/\/Encrypt\s+\d/.test(bytes.toString("latin1"))
      ? [`The restrictions on editing ${given.name} were not kept.`]
      : []),
  ];
  return { document, isSigned, notes };
}

export function savePdf(document: PDFDocument): Promise<Uint8Array> {
  return document.save({ objectsPerTick: Number.POSITIVE_INFINITY, updateFieldAppearances: false });
}
