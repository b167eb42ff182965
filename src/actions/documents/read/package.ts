import { Failure } from "../../../host/failure.ts";
import { formatSize } from "../../files/bytes.ts";
import { calculated } from "../office/calculated.ts";
import { openPackage, refuseCompoundFile } from "../office/package.ts";
import { damaged, openZip, type ZipEntry } from "../office/zip.ts";
import { readWord } from "./docx.ts";
import { OFFICE } from "./kind.ts";
import { refuseSelection, type Source } from "./markdown.ts";
import { markdownTable } from "./markup.ts";
import { readPresentation } from "./pptx.ts";

/** A Word, Excel or PowerPoint file by what it holds, or else the listing of a ZIP archive. */
export async function readPackage(source: Source): Promise<string> {
  const { bytes, name } = source;
  refuseCompoundFile(bytes, name);
  if (!OFFICE.test(name)) {
    const entries = openZip(bytes, name);
    if (/\.(od[tsp]|pages|numbers|key)$/i.test(name))
      throw new Failure(
        `${name} is an OpenDocument or iWork file, which Mori cannot read. Save it as .docx, .xlsx, .pptx or PDF first.`,
      );
    if (!entries.some((entry) => /^(word|xl|ppt)\/_rels\//.test(entry.name)) || /\.zip$/i.test(name)) {
      refuseSelection(source);
      return listing(entries);
    }
  }
  const office = openPackage(bytes, name);
  const root = office.xml(office.main);
  switch (root.name) {
    case "document":
      refuseSelection(source);
      return readWord(office, root, source.changes);
    case "workbook":
      refuseSelection(source, "range");
      return (await import("./xlsx.ts")).readWorkbook(await calculated(office, bytes), source.range);
    case "presentation":
      refuseSelection(source, "pages");
      return readPresentation(office, source.pages);
    default:
      throw damaged(name, "it holds no document, workbook or presentation");
  }
}

function listing(entries: ZipEntry[]): string {
  const files = entries.filter(({ name }) => !name.endsWith("/"));
  const total = formatSize(files.reduce((sum, { size }) => sum + size, 0));
  const rows = entries.map(({ name, size, link, encrypted }) => [
    `${name}${link ? " (link)" : ""}${encrypted ? " (password-protected)" : ""}`,
    name.endsWith("/") ? "" : formatSize(size),
  ]);
  return `ZIP archive of ${files.length} file${files.length === 1 ? "" : "s"}, ${total} unpacked.\n\n${markdownTable([["Name", "Size"], ...rows])}`;
}
