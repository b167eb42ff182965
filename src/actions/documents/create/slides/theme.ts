import type PptxGenJS from "pptxgenjs";
import { repack } from "../../edit/pack.ts";
import type { OfficePackage } from "../../office/package.ts";
import { COLOR, OFFICE_FONT, SERIES } from "../design.ts";

/** In points, on a slide of 960 by 540. */
export interface Box {
  x: number;
  y: number;
  w: number;
  h: number;
}

export const BOX = {
  title: { x: 54, y: 26, w: 852, h: 66 },
  lead: { x: 54, y: 92, w: 852, h: 26 },
  body: { x: 54, y: 136, w: 852, h: 350 },
  left: { x: 54, y: 136, w: 410, h: 350 },
  right: { x: 496, y: 136, w: 410, h: 350 },
  aside: { x: 54, y: 136, w: 320, h: 350 },
  figure: { x: 54, y: 136, w: 852, h: 350 },
  beside: { x: 400, y: 136, w: 506, h: 350 },
  sources: { x: 54, y: 492, w: 790, h: 34 },
  bigTitle: { x: 84, y: 110, w: 792, h: 170 },
  bigSubtitle: { x: 84, y: 314, w: 792, h: 110 },
} satisfies Record<string, Box>;

export const SIZE = {
  cover: 44,
  section: 36,
  title: 28,
  subtitle: 22,
  lead: 16,
  body: 22,
  table: 18,
  chart: 14,
  sources: 10,
};

/** Slides name the theme's colours, so that choosing another theme in PowerPoint restyles the whole deck. */
export const INK = {
  text: "tx1",
  paper: "bg1",
  heading: "tx2",
  tint: "bg2",
  accent: "accent1",
  highlight: "accent2",
} as const;

export const ACCENTS = SERIES.map((_, i) => `accent${i + 1}`);

export type Layout = "Title" | "Section" | "Title and Content" | "Two Columns" | "Text and Figure" | "Title Only";

/** Mori's own design, or the user's template. */
export interface Look {
  /** The room that each part of such a slide has, and its largest type. */
  frame(layout: Layout): { box: typeof BOX; size: typeof SIZE };
  define(deck: PptxGenJS): void;
  /** Finishes what the library wrote. */
  apply(deck: OfficePackage): Uint8Array;
}

export const ownLook: Look = {
  frame: () => ({ box: BOX, size: SIZE }),
  define: defineLayouts,
  apply(deck) {
    const themes = deck.related(deck.main, "theme");
    return repack(deck, new Map(themes.map((part) => [part, recolor(deck.text(part))])));
  },
};

export function inches({ x, y, w, h }: Box): Box {
  return { x: x / 72, y: y / 72, w: w / 72, h: h / 72 };
}

function defineLayouts(deck: PptxGenJS): void {
  deck.layout = "LAYOUT_WIDE";
  deck.theme = { headFontFace: OFFICE_FONT, bodyFontFace: OFFICE_FONT };
  const holder = (name: string, box: Box, fontSize: number, color: string, valign: "top" | "bottom" = "top") => ({
    placeholder: {
      text: "",
      options: {
        name,
        type: name === "title" ? "title" : "body",
        ...inches(box),
        fontSize,
        color,
        valign,
        align: "left",
        margin: 0,
        bold: name === "title",
      },
    } as const,
  });
  const bar = (box: Box, color: string) => ({ rect: { ...inches(box), fill: { color } } });
  const opening = (title: Layout, size: number, ink: string, background: string): void =>
    deck.defineSlideMaster({
      title,
      background: { color: background },
      objects: [
        bar({ x: 84, y: 294, w: 72, h: 4 }, INK.highlight),
        holder("title", BOX.bigTitle, size, ink, "bottom"),
        holder("bigSubtitle", BOX.bigSubtitle, SIZE.subtitle, ink),
      ],
    });
  const content = (title: Layout, ...boxes: (keyof typeof BOX)[]): void =>
    deck.defineSlideMaster({
      title,
      background: { color: INK.paper },
      slideNumber: {
        ...inches({ x: 856, y: 504, w: 58, h: 22 }),
        fontSize: SIZE.sources,
        color: COLOR.muted,
        align: "right",
      },
      objects: [
        bar({ x: 0, y: 0, w: 960, h: 8 }, INK.heading),
        holder("title", BOX.title, SIZE.title, INK.heading, "bottom"),
        ...boxes.map((name) => holder(name, BOX[name], SIZE.body, INK.text)),
      ],
    });
  opening("Title", SIZE.cover, INK.paper, INK.heading);
  opening("Section", SIZE.section, INK.heading, INK.tint);
  content("Title and Content", "body");
  content("Two Columns", "left", "right");
  content("Text and Figure", "aside");
  content("Title Only");
}

/** The library has no setting for the theme's colours. */
function recolor(theme: string): string {
  const accents = SERIES.map((color, i) => [ACCENTS[i], color]);
  const colors = [
    ["dk1", COLOR.ink],
    ["lt1", COLOR.paper],
    ["dk2", COLOR.accent],
    ["lt2", COLOR.tint],
    ...accents,
    ["hlink", COLOR.link],
    ["folHlink", COLOR.muted],
  ];
  const scheme = colors.map(([name, color]) => `<a:${name}><a:srgbClr val="${color}"/></a:${name}>`).join("");
  return theme.replace(/<a:clrScheme.*<\/a:clrScheme>/s, `<a:clrScheme name="Mori">${scheme}</a:clrScheme>`);
}
