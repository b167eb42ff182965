import { deflateSync } from "node:zlib";
import { PDFDocument, PDFHexString, type PDFImage, PDFName, type PDFPage, type PDFRef, PDFString } from "pdf-lib";
import { Failure } from "../../../../host/failure.ts";
import { count, type Draft } from "../../draft.ts";
import { COLOR, MARGIN, pageSize, TEXT } from "../design.ts";
import { parseMarkdown, textsOf, titleOf } from "../markdown.ts";
import { loadPictures, type Picture } from "../pictures.ts";
import type { Prose } from "../specs.ts";
import { openFaces } from "./faces.ts";
import type { Line } from "./lines.ts";
import { type Placed, paginate } from "./pages.ts";
import { openPen, type Pen, rectangle } from "./pen.ts";
import { type Column, paragraph, toStrips } from "./strips.ts";

interface Bookmark {
  title: string;
  level: number;
  page: PDFRef;
  y: number;
}

export async function createPdf({ markdown, pictures, fontFolders, ...options }: Prose): Promise<Draft> {
  const blocks = parseMarkdown(markdown);
  const size = pageSize(options);
  const faces = openFaces(fontFolders, markdown);
  const [width, height] = [size.width - 2 * MARGIN, size.height - 2 * MARGIN];
  const column: Column = {
    x: MARGIN,
    width,
    height,
    color: COLOR.ink,
    depth: 0,
    faces,
    pictures: await loadPictures(pictures),
  };
  const pages = paginate(toStrips(blocks, column), height);

  const inMargin = (text: string, top: number, room: number, align?: "right"): Placed[] => {
    const strips = paragraph([{ text }], TEXT.margin, { ...column, width: room, color: COLOR.muted }, align);
    if (strips.length > 2) throw new Failure("A header or footer can take two lines at most. Shorten it.");
    return strips.map((strip, i) => ({ ...strip, top: top + i * strip.height }));
  };
  const running = [
    ...inMargin(options.header ?? "", -36, width),
    ...inMargin(options.footer ?? "", height + 20, width - 60),
  ];
  pages.forEach((page, i) => {
    page.push(
      ...running,
      ...(pages.length > 1 ? inMargin(`${i + 1} / ${pages.length}`, height + 20, width, "right") : []),
    );
  });

  const document = await PDFDocument.create();
  document.setTitle(titleOf(blocks));
  document.setCreator("Mori");
  const pen = await openPen(document, faces);
  const images = new Map<Picture, PDFImage>();
  for (const [source, path] of pictures) {
    const picture = column.pictures(source);
    const embedding = picture.type === "png" ? document.embedPng(picture.bytes) : document.embedJpg(picture.bytes);
    images.set(picture, await embedding.catch(() => Promise.reject(new Failure(`The picture ${path} is damaged.`))));
  }
  const bookmarks = pages.flatMap((strips) => draw(document.addPage([size.width, size.height]), strips, pen, images));
  addOutline(document, bookmarks);
  const bytes = await document.save({ objectsPerTick: Number.POSITIVE_INFINITY });
  return { bytes, about: count(pages.length, "page"), texts: textsOf(blocks) };
}

function draw(page: PDFPage, strips: Placed[], pen: Pen, images: Map<Picture, PDFImage>): Bookmark[] {
  const { context } = page.doc;
  const bookmarks: Bookmark[] = [];
  let [behind, content] = ["", ""];
  strips.forEach((strip, i) => {
    const top = page.getHeight() - MARGIN - strip.top;
    const next = strips[i + 1];
    for (const x of strip.bars ?? []) {
      const height = next?.bars?.includes(x) ? next.top - strip.top + 0.5 : strip.height;
      behind += rectangle(x, top - height, 2.25, height, COLOR.link);
    }
    if (strip.bookmark) bookmarks.push({ ...strip.bookmark, page: page.ref, y: top + 8 });
    for (const mark of strip.marks) {
      const [x, y] = [mark.x, top - mark.y];
      if ("line" in mark) {
        content += pen.text(mark.line, x, y, mark.color);
        addLinks(page, mark.line, x, y);
      } else if ("fill" in mark) behind += rectangle(x, y - mark.height, mark.width, mark.height, mark.fill);
      else {
        const name = page.node.newXObject("Picture", (images.get(mark.picture) as PDFImage).ref);
        const matrix = [mark.width, 0, 0, mark.height, x, y - mark.height].map((each) => each.toFixed(2));
        content += `q ${matrix.join(" ")} cm ${name} Do Q\n`;
      }
    }
  });
  for (const [name, ref] of Object.entries(pen.fonts)) page.node.setFontDictionary(PDFName.of(name), ref);
  page.node.addContentStream(
    context.register(context.stream(deflateSync(behind + content), { Filter: "FlateDecode" })),
  );
  return bookmarks;
}

function addLinks({ node, doc: { context } }: PDFPage, { pieces }: Line, left: number, y: number): void {
  let [start, x] = [left, left];
  pieces.forEach(({ run: { link }, width, size }, i) => {
    x += width;
    if (link === pieces[i + 1]?.run.link) return;
    if (link) {
      const action = { S: "URI", URI: PDFString.of(link.replace(/[\\()]/g, "\\$&")) };
      const area = [start, y - size * 0.3, x, y + size];
      node.addAnnot(
        context.register(context.obj({ Type: "Annot", Subtype: "Link", Rect: area, Border: [0, 0, 0], A: action })),
      );
    }
    start = x;
  });
}

/** The headings as a tree, for the viewer's side panel. */
function addOutline({ context, catalog }: PDFDocument, bookmarks: Bookmark[]): void {
  let next = 0;
  function branch(parent: PDFRef, above: number): { First?: PDFRef; Last?: PDFRef; Count?: number } {
    const from = next;
    const items = [];
    for (let bookmark = bookmarks[next]; bookmark && bookmark.level > above; bookmark = bookmarks[next]) {
      next++;
      const ref = context.nextRef();
      items.push({ ref, bookmark, inside: branch(ref, bookmark.level) });
    }
    const refs = items.map(({ ref }) => ref);
    items.forEach(({ ref, bookmark: { title, page, y }, inside }, i) => {
      const own = { Title: PDFHexString.fromText(title), Dest: [page, "XYZ", null, y, null] };
      context.assign(ref, context.obj({ ...own, ...inside, Parent: parent, Prev: refs[i - 1], Next: refs[i + 1] }));
    });
    return refs.length > 0 ? { First: refs[0], Last: refs.at(-1), Count: next - from } : {};
  }
  if (bookmarks.length < 2) return;
  const root = context.nextRef();
  context.assign(root, context.obj({ Type: "Outlines", ...branch(root, 0) }));
  catalog.set(PDFName.of("Outlines"), root);
}
