import PptxGenJS from "pptxgenjs";
import { Failure } from "../../../../host/failure.ts";
import { count, type Draft, type Given } from "../../draft.ts";
import { type Parts, repack } from "../../edit/pack.ts";
import { openPackage } from "../../office/package.ts";
import { COLOR, largest } from "../design.ts";
import { parseInline, plain, type Run, type Table, toTable } from "../markdown.ts";
import { type Faces, openFaces } from "../pdf/faces.ts";
import { loadPictures, type PicturePaths, type Pictures } from "../pictures.ts";
import type { SlideInput } from "../specs.ts";
import { addChart, addPicture, addTable, toText } from "./figures.ts";
import { BULLET_INDENT, type Bullet, fitBullets, fitTable, fitText, gapAt, sizeAt } from "./fit.ts";
import { templateLook } from "./template.ts";
import { type BOX, inches, type Layout, type Look, ownLook } from "./theme.ts";

interface Deck {
  deck: PptxGenJS;
  look: Look;
  faces: Faces;
  pictures: Pictures;
  texts: string[];
}

interface Request {
  slides: SlideInput[];
  pictures: PicturePaths;
  template?: Given;
}

export async function createPptx({ slides, pictures, template }: Request): Promise<Draft> {
  const look = template ? templateLook(template, slides) : ownLook;
  const deck = new PptxGenJS();
  Object.assign(deck, { title: slides[0]?.title, author: "Mori", company: "", subject: "" });
  look.define(deck);
  const making: Deck = { deck, look, faces: openFaces([]), pictures: await loadPictures(pictures), texts: [] };
  const notes: string[] = [];
  let total = 0;
  slides.forEach((slide, i) => {
    const pages = addSlides(slide, i === 0, making);
    if (pages > 1) notes.push(`"${slide.title}" did not fit on one slide, and runs over ${pages}.`);
    total += pages;
  });
  const written = (await deck.write({ outputType: "uint8array" })) as Uint8Array;
  const bytes = look.apply(openPackage(mended(written), "The presentation"));
  return { bytes, about: count(total, "slide"), texts: making.texts, notes };
}

/** Returns how many slides the content took. */
function addSlides(given: SlideInput, first: boolean, { deck, look, faces, pictures, texts }: Deck): number {
  const { title, subtitle, chart, image, notes, sources = [] } = given;
  const columns = [given.bullets ?? [], given.right ?? []].filter(({ length }) => length > 0).map(toBullets);
  const table = given.table && tableOf(given.table);
  const figures = [table, chart, image].filter(Boolean).length;
  if (figures > 1 || columns.length + figures > 2) {
    throw new Failure(`The slide "${title}" has too much. Beside bullets, give one of right, table, chart and image.`);
  }
  const holders =
    figures > 0 ? (["aside"] as const) : columns.length > 1 ? (["left", "right"] as const) : (["body"] as const);
  const layouts: Layout[] =
    figures > 0 ? ["Title Only", "Text and Figure"] : [first ? "Title" : "Section", "Title and Content", "Two Columns"];
  const opening = figures + columns.length === 0;
  const layout = layouts[columns.length] as Layout;
  const { box: boxes, size: sizes } = look.frame(layout);
  const box = columns.length > 0 ? boxes.beside : boxes.figure;
  const lists = columns.map((bullets, i) => ({
    ...fitBullets(bullets, boxes[holders[i] ?? "body"], sizes.body, faces),
    placeholder: holders[i],
  }));
  const size = Math.min(...lists.map((list) => list.size));
  const grid = table && fitTable(table, box, sizes.table, faces);
  const pages = largest([1, grid?.pages.length ?? 0, ...lists.map((list) => list.pages.length)]);
  const written = [...columns.flat().map(({ runs }) => runs), ...(table?.rows.flat() ?? [])];
  texts.push(...written.map(plain), plain(parseInline(`${title} ${subtitle ?? ""}`)), notes ?? "");

  for (let page = 0; page < pages; page++) {
    const slide = deck.addSlide({ masterName: layout });
    const put = (runs: Run[], where: keyof typeof BOX, largest: number, options: PptxGenJS.TextPropsOptions): void => {
      const fontSize = fitText(runs, boxes[where], largest, faces, options.placeholder === "title");
      const placed = options.placeholder
        ? {}
        : { ...inches(boxes[where]), margin: 0, color: COLOR.muted, isTextBox: true };
      slide.addText(toText(runs, { fontSize }), { ...placed, ...options });
    };
    const heading = parseInline(pages > 1 ? `${title} (${page + 1}/${pages})` : title);
    put(heading, opening ? "bigTitle" : "title", opening ? (first ? sizes.cover : sizes.section) : sizes.title, {
      placeholder: "title",
    });
    if (subtitle && opening) put(parseInline(subtitle), "bigSubtitle", sizes.subtitle, { placeholder: "bigSubtitle" });
    else if (subtitle) put(parseInline(subtitle), "lead", sizes.lead, { valign: "middle" });
    for (const { pages, placeholder } of lists) {
      const bullets = pages[page];
      if (bullets)
        slide.addText(
          bullets.flatMap((bullet) => toParagraph(bullet, size)),
          { placeholder },
        );
    }
    if (grid) addTable(slide, grid, page, table.align, box);
    if (chart) addChart(slide, chart, box, sizes.chart);
    if (image) addPicture(slide, pictures(image), title, box);
    if (sources.length > 0)
      put(parseInline(`Source${sources.length > 1 ? "s" : ""}: ${sources.join(" · ")}`), "sources", sizes.sources, {
        valign: "bottom",
      });
    if (notes && page === 0) slide.addNotes(notes);
  }
  return pages;
}

function toBullets(lines: string[]): Bullet[] {
  return lines.map((line) => {
    const [, indent = "", number, text = ""] = /^([ \t]*)(?:[-*•] +|([1-9]\d?)[.)] +)?(.*)$/s.exec(line) ?? [];
    const level = Math.min(3, Math.floor(indent.replaceAll("\t", "  ").length / 2));
    return { runs: parseInline(text), level, number: number ? Number(number) : undefined };
  });
}

function tableOf(rows: NonNullable<SlideInput["table"]>): Table {
  const length = largest(rows.map((row) => row.length));
  return toTable(rows.map((row) => Array.from({ length }, (_, i) => parseInline(`${row[i] ?? ""}`))));
}

function toParagraph({ runs, level, number }: Bullet, size: number): PptxGenJS.TextProps[] {
  const pieces = toText(runs, { fontSize: sizeAt(size, level) });
  const bullet = number
    ? ({ type: "number", startAt: number, indent: BULLET_INDENT + 8 } as const)
    : { characterCode: level % 2 ? "2013" : "2022", indent: BULLET_INDENT };
  Object.assign(pieces[0]?.options ?? {}, { bullet, indentLevel: level, paraSpaceBefore: gapAt(size, level) });
  Object.assign(pieces.at(-1)?.options ?? {}, { breakLine: true });
  return pieces;
}

/** Mends what the library writes against the standard. */
function mended(bytes: Uint8Array): Uint8Array {
  const file = openPackage(bytes, "The presentation");
  const parts: Parts = new Map();
  const mend = (names: RegExp, change: (xml: string) => string | null): void => {
    for (const { name } of file.entries)
      if (names.test(name)) parts.set(name, change(parts.get(name) ?? file.text(name)));
  };
  mend(/\/$/, () => null);
  // It lists a master for each slide, though there is only one.
  mend(/Content_Types/, (xml) =>
    xml.replace(/<Override PartName="\/([^"]+)"[^>]*>/g, (entry, part) => (file.has(part) ? entry : "")),
  );
  // Other programs know a title by its having no index.
  mend(/slide(Layout)?\d+\.xml$/, (xml) => xml.replace(/\sidx="\d+"(?=\s+type="title")/, ""));
  // A gap in a series is a point left out, not an empty one.
  mend(/chart\d+\.xml$/, (xml) => xml.replace(/<c:pt idx="\d+"><c:v><\/c:v><\/c:pt>/g, ""));
  mend(/slides\/slide\d+\.xml$/, (xml) => {
    let id = 0;
    return (
      xml
        // It repeats a paragraph's properties before each run, and can give two shapes one id.
        .replace(/(?<=<\/a:r>)<a:pPr\b[^>]*>.*?<\/a:pPr>/g, "")
        .replace(/(?<=<p:cNvPr id=")\d+/g, () => `${++id}`)
    );
  });
  return repack(file, parts);
}
