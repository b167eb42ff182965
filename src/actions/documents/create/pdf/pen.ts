import { type PDFDocument, type PDFFont, PDFHexString, type PDFRef } from "pdf-lib";
import { COLOR } from "../design.ts";
import type { Face, Faces, Shape } from "./faces.ts";
import type { Line } from "./lines.ts";

/** Writes page content. It is written as text, since an object for each operator costs several times as much. */
export interface Pen {
  /** The font resources that its text refers to. */
  fonts: Record<string, PDFRef>;
  /** `y` is the baseline. */
  text(line: Line, x: number, y: number, color: string): string;
}

const n = (number: number): number => Math.round(number * 100) / 100;

function fillColor(hex: string): string {
  return `${Array.from(Buffer.from(hex, "hex"), (part) => (part / 255).toFixed(3)).join(" ")} rg`;
}

export function rectangle(x: number, y: number, width: number, height: number, color: string): string {
  return `${fillColor(color)} ${n(x)} ${n(y)} ${n(width)} ${n(height)} re f\n`;
}

/** Embeds the fonts, so call it once all text has been measured. */
export async function openPen(document: PDFDocument, faces: Faces): Promise<Pen> {
  const embedded = new Map<Face, { name: string; font: PDFFont }>();
  const fonts: Pen["fonts"] = {};
  const encoded = new Map<Shape, Glyphs[]>();
  let shaped: Shape["run"];
  for (const face of faces.used) {
    // pdf-lib would parse the font and shape each word again, with no say in its direction.
    document.registerFontkit({
      create: () => new Proxy(face.font, { get: (font, key) => (key === "layout" ? () => shaped : bound(font, key)) }),
    } as never);
    const font = await document.embedFont(new Uint8Array(), { subset: true });
    const name = `M${embedded.size}`;
    embedded.set(face, { name, font });
    fonts[name] = font.ref;
  }

  function text({ pieces }: Line, left: number, y: number, color: string): string {
    let [content, marks, state, x] = ["", "", "", left];
    for (const { shape, run, size, width, level } of pieces) {
      const { name, font } = embedded.get(shape.face) as { name: string; font: PDFFont };
      const ink = run.link && color !== COLOR.paper ? COLOR.link : color;
      if (state !== `${name} ${size} ${ink}`) content += `/${name} ${n(size)} Tf ${fillColor(ink)}\n`;
      state = `${name} ${size} ${ink}`;
      shaped = shape.run;
      const groups = encoded.get(shape) ?? place(shape, font.encodeText(shape.text).asString());
      encoded.set(shape, groups);
      const drawn = groups
        .map((group) => `1 0 0 1 ${n(x + group.x * size)} ${n(y + group.y * size)} Tm [<${group.codes}>] TJ\n`)
        .join("");
      // Indic scripts reorder and merge their letters, so the glyphs alone would copy as other text.
      const reordered = level % 2 === 0 && /[\u0900-\u109f\u1780-\u17ff]/.test(shape.text);
      content += reordered ? `/Span <</ActualText ${PDFHexString.fromText(shape.text)}>> BDC ${drawn}EMC\n` : drawn;
      if (run.link) marks += rectangle(x, y - size * 0.16, width, 0.4, ink);
      if (run.strike) marks += rectangle(x, y + size * 0.28, width, 0.6, ink);
      x += width;
    }
    return `BT ${content}ET\n${marks}`;
  }

  return { fonts, text };
}

function bound(target: object, key: string | symbol): unknown {
  const value = Reflect.get(target, key);
  return typeof value === "function" ? value.bind(target) : value;
}

/** Glyphs on one baseline, which begin `x` and `y` ems from the start of their word. */
interface Glyphs {
  x: number;
  y: number;
  codes: string;
}

/** Adds the kerning and the places of marks, both of which pdf-lib leaves out. */
function place({ run, face }: Shape, codes: string): Glyphs[] {
  const em = face.font.unitsPerEm;
  const groups: Glyphs[] = [];
  let [pen, expected] = [0, 0];
  run.positions?.forEach(({ xAdvance, xOffset, yOffset }, i) => {
    const code = codes.slice(4 * i, 4 * i + 4);
    const last = groups.at(-1);
    const shift = Math.round(((expected - pen - xOffset) * 1000) / em);
    if (last?.y === yOffset / em) last.codes += shift ? `> ${shift} <${code}` : code;
    else groups.push({ x: (pen + xOffset) / em, y: yOffset / em, codes: code });
    expected = pen + xOffset + (run.glyphs[i]?.advanceWidth ?? 0);
    pen += xAdvance;
  });
  return groups;
}
