import { basename } from "node:path";
import { create, type Font, type GlyphRun, openSync } from "@cantoo/fontkit";
import { fdir } from "fdir";
import { Failure } from "../../../../host/failure.ts";
import { type Asset, readAsset } from "../assets.ts";
import { sum } from "../design.ts";
import type { Run } from "../markdown.ts";

/** System fonts that are likely to have a missing character, and so are tried first. */
const LIKELY =
  /NotoSansCJK|SourceHanSans|PingFang|Hiragino|AppleSDGothic|msyh|YuGoth|malgun|Nirmala|Arial Unicode|NotoSans\w+-Regular/i;
const BOLD = /bold|bd\./i;
/** Digits of one width line up in columns. The rest would swap in glyphs that copy wrongly. */
const FIGURES = { tnum: true, kern: false, calt: false, ccmp: false, frac: false, numr: false, dnom: false };
const AMOUNT = /^\P{L}*\d\P{L}*$/u;
/** Letters that need no shaping. Like Word, Mori does not kern them, which would take most of the time. */
const SIMPLE = /^[ -\u02ff\u0370-\u0482\u048a-\u052f\u2010-\u2027]*$/;

/** A stretch of text as one font draws it. */
export interface Shape {
  text: string;
  face: Face;
  run: Pick<GlyphRun, "glyphs" | "positions">;
  /** In ems. */
  width: number;
}

export interface Face {
  font: Font;
  covers(text: string): boolean;
  shape(text: string, rightToLeft?: boolean): Shape;
}

export interface Faces {
  /** The font of a style, whether or not it has the characters. */
  usual(style: Omit<Run, "text">): Face;
  /** A font that has the whole character, marks included. Throws when there is none. */
  having(character: string, style: Omit<Run, "text">): Face;
  /** Those that `shape` has been called on. */
  used: Set<Face>;
}

/** The built-in fonts, and after them those in `folders`. `sample` is the text to be drawn. */
export function openFaces(folders: string[], sample = ""): Faces {
  // A collection draws the same Han characters in each country's manner, and kana or Hangul show which is meant.
  const manner = /[\u3041-\u30fa]/.test(sample) ? /jp\b/i : /[\uac00-\ud7a3]/.test(sample) ? /kr\b/i : /sc\b/i;
  const used = new Set<Face>();
  const opened = new Map<string, Face | undefined>();
  const borrowed: [Face[], Face[]] = [[], []];
  let files: string[] | undefined;

  function builtIn(name: Asset): Face {
    const face = opened.get(name) ?? toFace(create(readAsset(name)) as Font, used);
    opened.set(name, face);
    return face;
  }

  function usual({ bold, italic, code }: Omit<Run, "text">): Face {
    if (code) return builtIn("mono.ttf");
    return builtIn(bold ? (italic ? "bold-italic.ttf" : "bold.ttf") : italic ? "italic.ttf" : "regular.ttf");
  }

  function borrow(character: string, bold: boolean): Face | undefined {
    files ??= folders.flatMap((folder) =>
      new fdir()
        .withFullPaths()
        .filter((path) => /\.(ttf|otf|ttc)$/i.test(path))
        .crawl(folder)
        .sync()
        .sort(),
    );
    const rank = (path: string): number =>
      (LIKELY.test(path.replace("Bold", "Regular")) ? 2 : 0) + (BOLD.test(basename(path)) === bold ? 1 : 0);
    for (const path of files.toSorted((a, b) => rank(b) - rank(a))) {
      const face = opened.get(path) ?? openSystemFace(path, manner, used);
      if (!face?.covers(character)) continue;
      opened.set(path, face);
      borrowed[Number(bold)]?.push(face);
      return face;
    }
    return undefined;
  }

  function having(character: string, style: Omit<Run, "text">): Face {
    const { bold = false } = style;
    const covers = (face: Face): boolean => face.covers(character);
    if (covers(usual(style))) return usual(style);
    const face =
      [builtIn(bold ? "wide-bold.ttf" : "wide.ttf"), builtIn("regular.ttf"), ...(borrowed[Number(bold)] ?? [])].find(
        covers,
      ) ?? borrow(character, bold);
    if (face) return face;
    const code = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
    throw new Failure(
      `No font here can draw "${character}" (U+${code}) in a PDF. Leave it out, or install a font that has it.`,
    );
  }

  return { usual, having, used };
}

function openSystemFace(path: string, manner: RegExp, used: Set<Face>): Face | undefined {
  try {
    const file = openSync(path);
    const fonts = "fonts" in file ? file.fonts : [file];
    const font = fonts.find(({ postscriptName }) => manner.test(postscriptName ?? "")) ?? fonts[0];
    if (!font || /LastResort/.test(font.postscriptName ?? "")) return undefined;
    // Colour emoji are bitmaps, which a PDF font cannot hold.
    const { tables } = (font as unknown as { directory: { tables: object } }).directory;
    return ("glyf" in tables || "CFF " in tables) && !("sbix" in tables || "COLR" in tables)
      ? toFace(font, used)
      : undefined;
  } catch {
    return undefined;
  }
}

function layOut(font: Font, text: string, rightToLeft: boolean): Shape["run"] {
  const isAmount = text.length < 30 && AMOUNT.test(text);
  if (isAmount || rightToLeft || !SIMPLE.test(text))
    return font.layout(text, isAmount ? { ...FIGURES } : {}, null, null, rightToLeft ? "rtl" : "ltr");
  const glyphs = font.glyphsForString(text);
  return {
    glyphs,
    positions: glyphs.map(({ advanceWidth }) => ({ xAdvance: advanceWidth, yAdvance: 0, xOffset: 0, yOffset: 0 })),
  };
}

function toFace(font: Font, used: Set<Face>): Face {
  const shapes = new Map<string, Shape>();
  const face: Face = {
    font,
    covers: (text) =>
      [...text].every((each) => font.hasGlyphForCodePoint(each.codePointAt(0) ?? 0) || /\p{DI}/u.test(each)),
    shape(text, rightToLeft = false) {
      const key = rightToLeft ? `\u200f${text}` : text;
      let shape = shapes.get(key);
      if (!shape) {
        const run = layOut(font, text, rightToLeft);
        shape = { text, face, run, width: sum(run.positions?.map(({ xAdvance }) => xAdvance) ?? []) / font.unitsPerEm };
        shapes.set(key, shape);
        used.add(face);
      }
      return shape;
    },
  };
  return face;
}
