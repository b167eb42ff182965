import ExcelJS from "exceljs";
import { strToU8, zipSync } from "fflate";
import { PDFDocument, StandardFonts } from "pdf-lib";

const RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

export const zip = (parts) =>
  zipSync(
    Object.fromEntries(
      Object.entries(parts).map(([name, data]) => [name, typeof data === "string" ? strToU8(data) : data]),
    ),
  );

/** Each relationship's id is its type. */
export const relationships = (targets) =>
  `<Relationships>${Object.entries(targets)
    .map(([type, target]) => `<Relationship Id="${type}" Type="${RELATIONSHIPS}/${type}" Target="${target}"/>`)
    .join("")}</Relationships>`;

/** A Word file from the XML of its body, and of other parts by their type. */
export function word(body, parts = {}) {
  const types = Object.keys(parts);
  return zip({
    "_rels/.rels": relationships({ officeDocument: "word/document.xml" }),
    "word/_rels/document.xml.rels": relationships(Object.fromEntries(types.map((type) => [type, `${type}.xml`]))),
    "word/document.xml": `<w:document><w:body>${body}</w:body></w:document>`,
    ...Object.fromEntries(types.map((type) => [`word/${type}.xml`, `<w:${type}>${parts[type]}</w:${type}>`])),
  });
}

export const run = (text) => `<w:r><w:t>${text}</w:t></w:r>`;

/** `adjust` gets the workbook once its sheets have their rows. */
export async function workbook(sheets, adjust = () => {}) {
  const book = new ExcelJS.Workbook();
  for (const [name, rows] of Object.entries(sheets)) book.addWorksheet(name).addRows(rows);
  adjust(book);
  return Buffer.from(await book.xlsx.writeBuffer());
}

/** Each page is drawn by a function, which gets `write(text, x, y, options)`, the page and the document. */
export async function pdf(...pages) {
  const document = await PDFDocument.create();
  const font = await document.embedFont(StandardFonts.Helvetica);
  for (const draw of pages) {
    const page = document.addPage([595, 842]);
    await draw((text, x, y, options) => page.drawText(text, { x, y, size: 10, font, ...options }), page, document);
  }
  return document.save();
}

/** The top of a page as a PNG, rendered by Poppler. */
export async function photograph(draw) {
  const command = ["pdftoppm", "-png", "-r", "150", "-H", "500", "-singlefile", "-"];
  const child = Bun.spawn(command, { stdin: await pdf(draw) });
  return new Response(child.stdout).bytes();
}

/** Reads a file of this content in process, as the model would. */
export function reading(user, name, content, options = {}, scope = user.scope()) {
  user.write(name, content);
  return user.act("read_file", { path: name, ...options }, scope);
}
