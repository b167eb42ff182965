import bidiFactory from "bidi-js";
import { LineBreaker } from "linebreak";
import { RIGHT_TO_LEFT } from "../../read/layout/phrases.ts";
import { type Extent, largest, sum } from "../design.ts";
import { type Align, plain, type Run } from "../markdown.ts";
import type { Faces, Shape } from "./faces.ts";

const graphemes = new Intl.Segmenter();
const bidi = bidiFactory();

export interface Piece {
  shape: Shape;
  run: Run;
  /** Odd where the text runs from right to left. */
  level: number;
  size: number;
  width: number;
}

/** What lies between two places where a line may break. */
interface Word {
  pieces: Piece[];
  spaces: Piece[];
  endsLine: boolean;
}

export interface Line {
  /** From left to right. */
  pieces: Piece[];
  width: number;
  rightToLeft: boolean;
}

/** A paragraph that is measured, and can be wrapped to any width. */
export interface Measured extends Extent {
  wrap(width: number): Line[];
}

const widthOf = (pieces: Piece[]): number => sum(pieces.map(({ width }) => width));

export function measure(given: Run[], size: number, faces: Faces): Measured {
  const runs = given.map((run) => ({
    ...run,
    text: run.text
      .normalize()
      .replaceAll("\t", "    ")
      .replace(/\u00ad|\ufe0f|\ufeff/g, ""),
  }));
  const text = plain(runs);
  const embedding = RIGHT_TO_LEFT.test(text) ? bidi.getEmbeddingLevels(text) : undefined;
  const rightToLeft = embedding?.paragraphs[0]?.level === 1;
  let [index, runStart] = [0, 0];

  function piecesOf(from: number, to: number): Piece[] {
    const pieces: Piece[] = [];
    for (let at = from; at < to; ) {
      const run = runs[index] as Run;
      const end = Math.min(to, runStart + run.text.length);
      const slice = text.slice(at, end).replace(/[\n\u2028\u2029]/g, "");
      if (slice)
        pieces.push(...toPieces(slice, run, run.code ? size * 0.92 : size, faces, embedding?.levels.subarray(at)));
      if (end < to) [index, runStart] = [index + 1, runStart + run.text.length];
      at = Math.max(at, end);
    }
    return pieces;
  }

  const words: Word[] = [];
  for (const { position, required, substring } of new LineBreaker(text)) {
    const start = position - substring.length;
    const end = start + substring.trimEnd().length;
    words.push({ pieces: piecesOf(start, end), spaces: piecesOf(end, position), endsLine: required });
  }

  function wrap(room: number): Line[] {
    const lines: Line[] = [];
    let [pieces, spaces, width]: [Piece[], Piece[], number] = [[], [], 0];
    const finish = (): void => {
      lines.push({ pieces: embedding ? inVisualOrder(pieces) : pieces, width, rightToLeft });
      [pieces, spaces, width] = [[], [], 0];
    };
    for (const word of words) {
      const parts = widthOf(word.pieces) > room ? word.pieces.flatMap(toCharacters) : [word.pieces];
      for (const part of parts) {
        if (pieces.length > 0 && width + widthOf(spaces) + widthOf(part) > room + 0.01) finish();
        pieces.push(...spaces, ...part);
        width += widthOf(spaces) + widthOf(part);
        spaces = [];
      }
      spaces = word.spaces;
      if (word.endsLine) finish();
    }
    if (pieces.length > 0 || lines.length === 0) finish();
    return lines;
  }

  const least = largest(words.map(({ pieces }) => widthOf(pieces)));
  return {
    least,
    get most() {
      return largest(wrap(Number.POSITIVE_INFINITY).map(({ width }) => width));
    },
    wrap,
  };
}

/** Where a line begins in a box of the given width. "left" is the side on which its script starts. */
export function indentOf(line: Line, width: number, align: Align = "left"): number {
  if (align === "center") return (width - line.width) / 2;
  return align === "right" || line.rightToLeft ? width - line.width : 0;
}

/** Splits text wherever its font or its direction changes. */
function toPieces(text: string, run: Run, size: number, faces: Faces, levels?: Uint8Array): Piece[] {
  const usual = faces.usual(run);
  const stretches = !levels && (/^[ -~]*$/.test(text) || usual.covers(text)) ? [{ text, face: usual, level: 0 }] : [];
  if (stretches.length === 0) {
    for (const { segment, index } of graphemes.segment(text)) {
      const level = levels?.[index] ?? 0;
      const character = (level % 2 && bidi.getMirroredCharacter(segment)) || segment;
      const face = faces.having(character, run);
      const last = stretches.at(-1);
      if (last?.face === face && last.level === level) last.text += character;
      else stretches.push({ text: character, face, level });
    }
  }
  return stretches.map(({ text, face, level }) => {
    const shape = face.shape(text, level % 2 === 1);
    return { shape, run, level, size, width: shape.width * size };
  });
}

function toCharacters(piece: Piece): Piece[][] {
  return Array.from(graphemes.segment(piece.shape.text), ({ segment }) => {
    const shape = piece.shape.face.shape(segment, piece.level % 2 === 1);
    return [{ ...piece, shape, width: shape.width * piece.size }];
  });
}

/** Unicode's rule L2: each level of embedding reverses what it holds. */
function inVisualOrder(pieces: Piece[], level = 0): Piece[] {
  const groups: Piece[][] = [];
  for (const piece of pieces) {
    const last = groups.at(-1);
    if (piece.level > level && (last?.[0]?.level ?? 0) > level) last?.push(piece);
    else groups.push([piece]);
  }
  if (level % 2) groups.reverse();
  return groups.flatMap((group) => (group[0]?.level === level ? group : inVisualOrder(group, level + 1)));
}
