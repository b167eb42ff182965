import type { ILevelsOptions, IStylesOptions } from "docx";
import { COLOR, HEADINGS, OFFICE_FONT, TEXT } from "./design.ts";

export const INDENT = 18;

/** Word measures distances in twentieths of a point, and type in halves. */
export const twips = (points: number): number => Math.round(points * 20);
export const line = (color: string, size = 4, space = 0) => ({ style: "single", color, size, space }) as const;

const spacing = (before: number, after: number, lines?: number) => ({
  before: twips(before),
  after: twips(after),
  line: lines && Math.round(lines * 240),
  lineRule: lines ? ("auto" as const) : undefined,
});

const headings = HEADINGS.map((size, i) => [
  `heading${i + 1}`,
  {
    run: { size: size * 2, bold: true, italics: false, color: i < 4 ? COLOR.accent : COLOR.muted },
    paragraph: {
      spacing: spacing(i < 2 ? 18 : 12, i === 0 ? 10 : 5, 1.05),
      keepNext: true,
      keepLines: true,
      outlineLevel: i,
    },
  },
]);

const basedOn = "Normal";
const margin = { size: TEXT.margin * 2, color: COLOR.muted };

export const STYLES: IStylesOptions = {
  default: {
    document: { run: { font: OFFICE_FONT, size: TEXT.body * 2 }, paragraph: { spacing: spacing(0, 8, 1.2) } },
    listParagraph: { paragraph: { spacing: spacing(0, 4) } },
    hyperlink: { run: { color: COLOR.link, underline: {} } },
    ...Object.fromEntries(headings),
  },
  characterStyles: [
    { id: "InlineCode", name: "Inline Code", run: { font: "Courier New", shading: { fill: COLOR.tint } } },
  ],
  paragraphStyles: [
    { id: "Normal", name: "Normal", quickFormat: true },
    {
      id: "Quote",
      name: "Quote",
      basedOn,
      run: { color: COLOR.muted },
      paragraph: { indent: { left: twips(INDENT) }, border: { left: line(COLOR.link, 18, 12) } },
    },
    {
      id: "SourceCode",
      name: "Source Code",
      basedOn,
      run: { font: "Courier New", size: TEXT.code * 2 },
      paragraph: {
        spacing: spacing(6, 12, 1.1),
        indent: { left: twips(6), right: twips(6) },
        shading: { fill: COLOR.tint },
        border: Object.fromEntries(["top", "left", "bottom", "right"].map((side) => [side, line(COLOR.tint, 4, 6)])),
      },
    },
    {
      id: "TableText",
      name: "Table Text",
      basedOn,
      run: { size: TEXT.small * 2 },
      paragraph: { spacing: spacing(0, 0, 1.05) },
    },
    {
      id: "TableHeading",
      name: "Table Heading",
      basedOn: "TableText",
      run: { bold: true, color: COLOR.paper },
      paragraph: { keepNext: true },
    },
    {
      id: "Caption",
      name: "caption",
      basedOn,
      run: { size: TEXT.code * 2, color: COLOR.muted },
      paragraph: { alignment: "center" },
    },
    { id: "Header", name: "header", basedOn, run: margin, paragraph: { spacing: spacing(0, 0) } },
    { id: "Footer", name: "footer", basedOn, run: margin, paragraph: { spacing: spacing(0, 0) } },
  ],
};

/** The levels of a bulleted list, or of a numbered one that begins at `start`. */
export function listLevels(start?: number): ILevelsOptions[] {
  return Array.from({ length: 9 }, (_, level) => ({
    level,
    start,
    format: start === undefined ? "bullet" : "decimal",
    text: start === undefined ? (level % 2 ? "–" : "•") : `%${level + 1}.`,
    style: { paragraph: { indent: { left: twips(INDENT * (level + 1) + 4), hanging: twips(INDENT) } } },
  }));
}
