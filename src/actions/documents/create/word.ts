import * as docx from "docx";
import { count, type Draft } from "../draft.ts";
import { CELL_PADDING, COLOR, type Extent, largest, MARGIN, pageSize, shareWidth, TEXT } from "./design.ts";
import {
  type Block,
  type Figure,
  type List,
  parseMarkdown,
  plain,
  type Run,
  type Table,
  textsOf,
  titleOf,
} from "./markdown.ts";
import { fitted, loadPictures, type Pictures } from "./pictures.ts";
import type { Prose } from "./specs.ts";
import { INDENT, line, listLevels, STYLES, twips } from "./word-styles.ts";

type Element = docx.Paragraph | docx.Table;

interface Place {
  width: number;
  height: number;
  pictures: Pictures;
  /** Each numbered list needs its own definition, or it would count on from the last. */
  lists: { reference: string; levels: docx.ILevelsOptions[] }[];
  depth: number;
  style?: string;
}

export async function createDocx({ markdown, pictures, ...page }: Prose): Promise<Draft> {
  const blocks = parseMarkdown(markdown);
  const size = pageSize(page);
  const [width, height] = [size.width - 2 * MARGIN, size.height - 2 * MARGIN];
  const lists = [{ reference: "bullets", levels: listLevels() }];
  const children = toElements(blocks, { width, height, lists, depth: 0, pictures: await loadPictures(pictures) });
  const number = new docx.TextRun({
    children: [new docx.Tab(), docx.PageNumber.CURRENT, " / ", docx.PageNumber.TOTAL_PAGES],
  });
  const footer = new docx.Paragraph({
    style: "Footer",
    tabStops: [{ type: "right", position: twips(width) }],
    children: [...toRuns([{ text: page.footer ?? "" }]), number],
  });
  const header = new docx.Paragraph({ style: "Header", children: toRuns([{ text: page.header ?? "" }]) });
  // The library turns an upright size itself.
  const upright = pageSize({ paper: page.paper });
  const edge = twips(MARGIN);
  const document = new docx.Document({
    title: titleOf(blocks),
    creator: "Mori",
    lastModifiedBy: "Mori",
    styles: STYLES,
    numbering: { config: lists },
    sections: [
      {
        properties: {
          page: {
            size: {
              width: twips(upright.width),
              height: twips(upright.height),
              orientation: page.landscape ? "landscape" : "portrait",
            },
            margin: { top: edge, bottom: edge, left: edge, right: edge, header: edge / 2, footer: edge / 2 },
          },
        },
        headers: page.header ? { default: new docx.Header({ children: [header] }) } : undefined,
        footers: { default: new docx.Footer({ children: [footer] }) },
        children,
      },
    ],
  });
  const texts = textsOf(blocks);
  const words = texts.join(" ").match(/\S+/g)?.length ?? 0;
  return { bytes: await docx.Packer.toBuffer(document), about: count(words, "word"), texts };
}

function toElements(blocks: Block[], place: Place): Element[] {
  const { style, depth } = place;
  const indent = depth > 0 ? { left: twips(INDENT * depth + 4) } : undefined;
  return blocks.flatMap((block, i): Element | Element[] => {
    const [previous, next] = [blocks[i - 1]?.kind, blocks[i + 1]?.kind];
    // A table has no margin of its own, and a list's items stand closer than paragraphs.
    const spacing =
      previous === "table" || previous === "list" ? { before: twips(previous === "list" ? 8 : 12) } : undefined;
    const pageBreakBefore = previous === "pagebreak" || undefined;
    switch (block.kind) {
      case "heading":
        return new docx.Paragraph({ style: `Heading${block.level}`, pageBreakBefore, ...content(block.runs) });
      case "paragraph":
        return new docx.Paragraph({
          style,
          indent,
          spacing,
          pageBreakBefore,
          widowControl: true,
          ...content(block.runs),
        });
      case "quote":
        return toElements(block.blocks, { ...place, style: "Quote" });
      case "code":
        return new docx.Paragraph({ style: "SourceCode", indent, children: toRuns([{ text: block.text }]) });
      case "rule":
        return new docx.Paragraph({
          border: { bottom: line(COLOR.rule, 6) },
          spacing: { line: twips(6), lineRule: "exact" },
        });
      case "pagebreak":
        return next === "heading" || next === "paragraph"
          ? []
          : new docx.Paragraph({ children: [new docx.PageBreak()] });
      case "list":
        return toList(block, place);
      case "table":
        // Word joins two tables that touch.
        return [
          toTable(block, place.width),
          ...(next && !["heading", "paragraph"].includes(next) ? [new docx.Paragraph({ style: "TableText" })] : []),
        ];
      default:
        return toFigure(block, place);
    }
  });
}

function content(runs: Run[]): Pick<docx.IParagraphOptions, "children" | "bidirectional"> {
  const bidirectional = /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}]/u.test(plain(runs)) || undefined;
  return { bidirectional, children: toRuns(runs) };
}

function toRuns(runs: Run[]): docx.ParagraphChild[] {
  return runs.flatMap(({ text, bold, italic, strike, code, link }): docx.ParagraphChild[] => {
    const style = link ? "Hyperlink" : code ? "InlineCode" : undefined;
    const rightToLeft = /^[\P{L}\p{scx=Arabic}\p{scx=Hebrew}]*$/u.test(text) && /\p{L}/u.test(text) ? true : undefined;
    const children = text.split("\n").map(
      (text, i) =>
        new docx.TextRun({
          children: text.split("\t").flatMap((part, k) => (k > 0 ? [new docx.Tab(), part] : [part])),
          break: i > 0 ? 1 : 0,
          style,
          bold,
          italics: italic,
          strike,
          rightToLeft,
        }),
    );
    return link ? [new docx.ExternalHyperlink({ link, children })] : children;
  });
}

function toList({ start, items }: List, place: Place): Element[] {
  const reference = start === undefined ? "bullets" : `list${place.lists.length}`;
  if (start !== undefined) place.lists.push({ reference, levels: listLevels(start) });
  return items.flatMap(({ checked, blocks }) => {
    const [first, ...rest] = blocks;
    const lead = first?.kind === "paragraph" ? first.runs : undefined;
    const box = checked === undefined ? [] : [{ text: checked ? "☑\t" : "☐\t" }];
    const marker =
      box.length > 0 && start === undefined
        ? { style: "ListParagraph", indent: { left: twips(INDENT * (place.depth + 1) + 4), hanging: twips(INDENT) } }
        : { numbering: { reference, level: place.depth } };
    const item = new docx.Paragraph({ ...marker, ...content([...box, ...(lead ?? [])]) });
    return [item, ...toElements(lead ? rest : blocks, { ...place, depth: place.depth + 1 })];
  });
}

function toTable({ rows, align }: Table, width: number): docx.Table {
  const columnWidths = shareWidth(
    rows.map((row) => row.map(estimate)),
    width,
    2 * CELL_PADDING.x,
  ).map(twips);
  const none = { style: "none" } as const;
  const [x, y] = [twips(CELL_PADDING.x), twips(CELL_PADDING.y)];
  const toCell = (runs: Run[], column: number, header: boolean): docx.TableCell =>
    new docx.TableCell({
      width: { type: "dxa", size: columnWidths[column] ?? 0 },
      shading: header ? { fill: COLOR.accent } : undefined,
      children: [
        new docx.Paragraph({
          style: header ? "TableHeading" : "TableText",
          alignment: align[column],
          ...content(runs),
        }),
      ],
    });
  return new docx.Table({
    columnWidths,
    layout: "fixed",
    width: { type: "dxa", size: twips(width) },
    margins: { left: x, right: x, top: y, bottom: y },
    borders: {
      top: none,
      left: none,
      right: none,
      insideVertical: none,
      bottom: line(COLOR.rule),
      insideHorizontal: line(COLOR.rule),
    },
    rows: rows.map(
      (row, i) =>
        new docx.TableRow({
          tableHeader: i === 0 || undefined,
          // Word cuts off a row that may not split and is taller than the page.
          cantSplit: row.every((cell) => plain(cell).length < 300) || undefined,
          children: row.map((cell, column) => toCell(cell, column, i === 0)),
        }),
    ),
  });
}

/** Word does the real wrapping, so the width of a bold digit for each character is near enough. */
function estimate(runs: Run[]): Extent {
  const widest = (separator: RegExp): number =>
    largest(
      plain(runs)
        .split(separator)
        .map(({ length }) => length),
    ) *
    TEXT.small *
    0.6;
  return { least: widest(/\s/) + 3, most: widest(/\n/) + 3 };
}

function toFigure({ source, caption }: Figure, place: Place): Element[] {
  const picture = place.pictures(source);
  const { width, height } = fitted(picture, place.width, place.height * 0.8);
  const image = new docx.ImageRun({
    type: picture.type,
    data: picture.bytes,
    transformation: { width: width / 0.75, height: height / 0.75 },
    altText: { name: "Picture", description: caption },
  });
  return [
    new docx.Paragraph({
      alignment: "center",
      keepNext: caption !== "",
      spacing: { line: 240, lineRule: "auto" },
      children: [image],
    }),
    ...(caption ? [new docx.Paragraph({ style: "Caption", text: caption })] : []),
  ];
}
