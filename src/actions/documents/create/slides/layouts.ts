// Reads the layouts of the user's own presentation: which places they have, and how much text each holds.
import { Failure } from "../../../../host/failure.ts";
import type { OfficePackage } from "../../office/package.ts";
import { child, children, descendants, type Xml } from "../../office/xml.ts";
import type { Box } from "./theme.ts";

export const EMU = 12_700;
/** The template's fonts are not at hand, and some run wider than the one that text is measured in. */
const FONT_SLACK = 0.92;
const CAPITALS_SLACK = 0.78;
/** Fitting tries each size in turn, so a damaged file must not name an endless one. In points. */
const LARGEST_TYPE = 400;
const LARGEST_SLIDE = 4032;

export interface Place {
  /** The attributes by which a slide's shape names it. */
  key: { type?: string; idx?: string };
  box: Box;
  size: number;
  /** The part of a box that this place's text has, given its margins, capitals and line spacing. */
  room(box: Box): Box;
}

export interface Design {
  part: string;
  /** What PowerPoint calls it, such as "secHead". Layouts that people make have none. */
  type?: string;
  title: Place;
  /** The largest first. */
  bodies: Place[];
  number?: Place["key"];
  /** A dark layout under a light master swaps its colours. */
  colorMap?: Xml;
}

const keyOf = (shape: Xml): Place["key"] | undefined => child(shape, "nvSpPr", "nvPr", "ph")?.attributes;
const isTitle = (type = ""): boolean => /^(title|ctrTitle)$/.test(type);
const isBody = (type = "body"): boolean => /^(body|obj|subTitle)$/.test(type);
const shapesOf = (root: Xml): Xml[] => children(child(root, "cSld", "spTree"), "sp").filter(keyOf);

/** Those that have a title, in the order of the masters. */
export function readDesigns(file: OfficePackage): Design[] {
  const masters = file.related(file.main, "slideMaster");
  if (masters.length === 0) throw new Failure(`${file.name} is not a presentation. Give a .pptx or .potx file.`);
  return masters.flatMap((part) => {
    const master = file.xml(part);
    const ordered = file.related(part, "slideLayout").sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
    return ordered.flatMap((layout) => readDesign(layout, file.xml(layout), master) ?? []);
  });
}

function readDesign(part: string, layout: Xml, master: Xml): Design | undefined {
  const shapes = shapesOf(layout);
  const places = (fits: typeof isTitle): Place[] =>
    shapes.filter((shape) => fits(keyOf(shape)?.type)).flatMap((shape) => readPlace(shape, master) ?? []);
  const [title] = places(isTitle);
  const bodies = places(isBody).sort((a, b) => b.box.w * b.box.h - a.box.w * a.box.h);
  // LibreOffice gives its title layout the type of a text layout.
  const { type = "tx" } = layout.attributes;
  const opens = type === "tx" && (title?.key.type === "ctrTitle" || bodies[0]?.key.type === "subTitle");
  return (
    title && {
      part,
      type: opens ? "title" : layout.attributes.type,
      title,
      bodies,
      number: shapes.map(keyOf).find((key) => key?.type === "sldNum"),
      colorMap: child(layout, "clrMapOvr", "overrideClrMapping"),
    }
  );
}

/** What a layout leaves unsaid comes from the master's shape of the same kind, and then from its text styles. */
function readPlace(shape: Xml, master: Xml): Place | undefined {
  const { type, idx } = keyOf(shape) ?? {};
  const heading = isTitle(type);
  const parent = shapesOf(master).find((each) => (heading ? isTitle : isBody)(keyOf(each)?.type));
  const inherited = (...path: string[]): Xml["attributes"] => ({
    ...child(parent, ...path)?.attributes,
    ...child(shape, ...path)?.attributes,
  });
  const style = (...path: string[]): Xml["attributes"] => ({
    ...child(master, "txStyles", heading ? "titleStyle" : "bodyStyle", "lvl1pPr", ...path)?.attributes,
    ...inherited("txBody", "lstStyle", "lvl1pPr", ...path),
  });

  const { x = 0, y = 0, cx, cy } = { ...inherited("spPr", "xfrm", "off"), ...inherited("spPr", "xfrm", "ext") };
  const { lIns = 91_440, rIns = 91_440, tIns = 45_720, bIns = 45_720, vert = "horz" } = inherited("txBody", "bodyPr");
  if (!Number(cx) || !Number(cy) || vert !== "horz") return undefined;
  const points = (emu: unknown): number => Number(emu) / EMU;
  const { sz = 1800, cap } = style("defRPr");
  const narrowing = cap === "all" ? CAPITALS_SLACK : FONT_SLACK;
  const spacing = Math.max(1, Number(style("lnSpc", "spcPct").val) / 100_000 || 1);
  return {
    key: { type, idx },
    box: { x: points(x), y: points(y), w: points(cx), h: points(cy) },
    size: Math.min(LARGEST_TYPE, Math.round(Number(sz) / 100)),
    room: ({ x, y, w, h }) => ({
      x: x + points(lIns),
      y: y + points(tIns),
      w: (w - points(lIns) - points(rIns)) * narrowing,
      h: (h - points(tIns) - points(bIns)) / spacing,
    }),
  };
}

export function slideSize(file: OfficePackage): { w: number; h: number } {
  const { cx = 9_144_000, cy = 6_858_000 } = descendants(file.xml(file.main), "sldSz")[0]?.attributes ?? {};
  return { w: Number(cx) / EMU, h: Math.min(LARGEST_SLIDE, Number(cy) / EMU) };
}
