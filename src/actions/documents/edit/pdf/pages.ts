import {
  decodePDFRawStream,
  PDFArray,
  PDFDict,
  PDFDocument,
  PDFHexString,
  PDFNull,
  type PDFObject,
  PDFObjectCopier,
  PDFPage,
  PDFPageLeaf,
  PDFPageTree,
  PDFRawStream,
  PDFRef,
  type PDFString,
} from "pdf-lib";
import { Failure } from "../../../../host/failure.ts";
import { count, type Draft, type Given } from "../../draft.ts";
import { pickPages } from "../../read/pages.ts";
import { name, openPdf, savePdf } from "./open.ts";

const MOST_PARTS = 2000;

export async function mergePdfs(files: (Given & { pages?: string })[]): Promise<Draft> {
  const merged = await PDFDocument.create();
  const notes: string[] = [];
  for (const file of files) {
    const { document, notes: lost } = await openPdf(file);
    copyPages(document, pickPages(file.pages, document.getPageCount(), file.name), merged);
    notes.push(...lost, ...(document.catalog.has(name("Outlines")) ? ["Bookmarks were not carried over."] : []));
  }
  return {
    bytes: await savePdf(merged),
    about: count(merged.getPageCount(), "page"),
    texts: [],
    notes: [...new Set(notes)],
  };
}

/** One part for each range, or for each page. */
export async function splitPdf({
  ranges,
  ...file
}: Given & { ranges?: string[] }): Promise<(Draft & { pages: string })[]> {
  const { document, notes } = await openPdf(file);
  const total = document.getPageCount();
  const wanted = ranges ?? Array.from({ length: total }, (_, i) => `${i + 1}`.padStart(`${total}`.length, "0"));
  if (wanted.length > MOST_PARTS)
    throw new Failure(`A PDF can be split into ${MOST_PARTS} files at most. Give ranges.`);
  const parts = [];
  for (const pages of wanted) {
    const part = await PDFDocument.create();
    copyPages(document, pickPages(pages, total, file.name), part);
    parts.push({ pages, bytes: await savePdf(part), about: count(part.getPageCount(), "page"), texts: [], notes });
  }
  return parts;
}

/**
 * The library's own copy follows links and form fields to other pages, and takes those along unseen: a page split off
 * for one reader would hold the others. It also leaves the fields out of the form.
 */
function copyPages(from: PDFDocument, numbers: number[], to: PDFDocument): void {
  const { context } = from;
  const pages = numbers.map((number) => from.getPage(number - 1));
  const kept = new Set<PDFObject>(pages.map(({ node }) => node));
  const roots = new Set<PDFObject>();
  for (const own of pages.flatMap(({ node }) => node.Annots()?.asArray() ?? [])) {
    const isWidget = isField(context.lookup(own));
    for (let ref: PDFObject | undefined = own; ref; ) {
      const entry: PDFObject | undefined = context.lookup(ref);
      if (!(entry instanceof PDFDict) || kept.has(entry)) break;
      kept.add(entry);
      if (isWidget && !entry.has(name("Parent"))) roots.add(ref);
      ref = entry.get(name("Parent"));
    }
  }
  const isForeign = (object?: PDFObject): boolean =>
    object !== undefined &&
    (object instanceof PDFPageLeaf || object instanceof PDFPageTree || isField(object)) &&
    !kept.has(object);
  if (numbers.length < from.getPageCount())
    for (const { node } of pages) dropUnusedPictures(node, node.Resources(), node.Contents());
  const visible = { lookup: (ref: PDFRef) => (isForeign(context.lookup(ref)) ? PDFNull : context.lookup(ref)) };
  const { copy } = PDFObjectCopier.for(visible as never, to.context);
  for (const page of pages) {
    const ref = copy(page.ref);
    to.addPage(PDFPage.of(to.context.lookup(ref) as PDFPageLeaf, ref, to));
  }
  // Without this, hidden layers would show.
  const layers = from.catalog.get(name("OCProperties"));
  if (layers && !to.catalog.has(name("OCProperties"))) to.catalog.set(name("OCProperties"), copy(layers));
  if (roots.size > 0) addFields([...roots].map(copy), from, to, copy);
}

function isField(object: PDFObject | undefined): boolean {
  return (
    object instanceof PDFDict &&
    (object.lookup(name("Subtype")) === name("Widget") ||
      object.has(name("FT")) ||
      (object.has(name("T")) && object.has(name("Kids"))))
  );
}

/** Many programs give every page, and every drawing on it, one list of all the pictures in the document. */
function dropUnusedPictures(
  owner: PDFDict,
  resources: PDFDict | undefined,
  contents: PDFObject | undefined,
  seen = new Set<PDFObject>(),
): void {
  const { context } = owner;
  const all = resources?.lookupMaybe(name("XObject"), PDFDict);
  if (!resources || !all) return;
  const used = context.obj({});
  const streams = contents instanceof PDFArray ? contents.asArray().map((each) => context.lookup(each)) : [contents];
  const pending = [streams.map(decoded).join(" ")];
  for (const content of pending) {
    for (const [, word = ""] of content.matchAll(/\/([^\s/[\]()<>]+)\s+Do\b/g)) {
      const [key, drawing] = [name(word), all.lookup(name(word))];
      if (!(drawing instanceof PDFRawStream) || used.has(key)) continue;
      used.set(key, all.get(key) as PDFObject);
      if (drawing.dict.lookup(name("Subtype")) !== name("Form")) continue;
      const own = drawing.dict.lookupMaybe(name("Resources"), PDFDict);
      // A drawing without a list of its own uses its page's.
      if (!own) pending.push(decoded(drawing));
      else if (!seen.has(drawing)) dropUnusedPictures(drawing.dict, own, drawing, seen.add(drawing));
    }
  }
  const kept = resources.clone();
  kept.set(name("XObject"), used);
  owner.set(name("Resources"), kept);
}

function decoded(stream: PDFObject | undefined): string {
  return stream instanceof PDFRawStream ? Buffer.from(decodePDFRawStream(stream).decode()).toString("latin1") : "";
}

function addFields(
  roots: PDFObject[],
  from: PDFDocument,
  to: PDFDocument,
  copy: (object: PDFObject) => PDFObject,
): void {
  const form = to.catalog.getOrCreateAcroForm();
  for (const key of ["DA", "DR", "NeedAppearances"].map(name)) {
    const value = from.catalog.AcroForm()?.get(key);
    if (value && !form.dict.has(key)) form.dict.set(key, copy(value));
  }
  const prune = (field: PDFDict): void => {
    const kids = field.lookupMaybe(name("Kids"), PDFArray);
    for (let i = (kids?.size() ?? 0) - 1; i >= 0; i--) {
      const kid = kids?.lookup(i);
      if (kid instanceof PDFDict) prune(kid);
      else kids?.remove(i);
    }
  };
  const taken = new Set(form.getFields().map(([field]) => field.getPartialName()));
  for (const root of roots) {
    const field = to.context.lookup(root, PDFDict);
    prune(field);
    // Fields of one name share one value, so two copies of a form would show the same answers.
    const own = (field.lookup(name("T")) as PDFString | undefined)?.decodeText();
    let free = own;
    for (let n = 2; own && taken.has(free); n++) free = `${own}_${n}`;
    if (free && free !== own) field.set(name("T"), PDFHexString.fromText(free));
    form.addField(root instanceof PDFRef ? root : to.context.register(field));
  }
}
