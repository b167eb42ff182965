import { RIGHT_TO_LEFT, type Word } from "../layout/phrases.ts";
import { bare, double, float, pdfium, scratch } from "./pdfium.ts";

/** What PDFium puts for a hyphen at the end of a line. */
const LINE_END_HYPHEN = 2;

/** A page's words in the order drawn, grouped by the quarter turn that they are written at. */
export function wordsOf(page: number): Word[][] {
  const text = pdfium.FPDFText_LoadPage(page);
  const count = pdfium.FPDFText_CountChars(text);
  const turns: Word[][] = [[], [], [], []];
  let [word, first, joined, wasBackward] = ["", 0, 0, false];

  function leftEdge(index: number): number {
    bare.FPDFText_GetLooseCharBox(text, index, scratch);
    return float(0);
  }

  function finish(last: number): void {
    if (!word) return;
    bare.FPDFText_GetMatrix(text, first, scratch);
    const turn = (Math.round(Math.atan2(float(1), float(0)) / (Math.PI / 2)) + 4) % 4;
    const size = Math.abs(bare.FPDFText_GetFontSize(text, first)) * Math.hypot(float(2), float(3));
    bare.FPDFText_GetCharOrigin(text, first, scratch, scratch + 8);
    const [, y] = upright(double(0), double(1), turn);
    let [left, right, height] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, 0];
    for (const index of [first, last]) {
      bare.FPDFText_GetLooseCharBox(text, index, scratch);
      const [from, to] = [upright(float(0), float(1), turn), upright(float(2), float(3), turn)];
      left = Math.min(left, from[0], to[0]);
      right = Math.max(right, from[0], to[0]);
      height = Math.max(height, Math.abs(from[1] - to[1]));
    }
    // A bitmap font states no true size.
    turns[turn]?.push({ text: word, left, right, y, size: size < height / 3 ? height : size || 1 });
    word = "";
  }

  for (let index = 0; index < count; index++) {
    const code = bare.FPDFText_GetUnicode(text, index);
    if (code === LINE_END_HYPHEN) {
      word += "-";
      finish(index);
    } else if (code <= 32 || code === 0xa0 || code > 0x10ffff) finish(index - 1);
    else {
      const letter = String.fromCodePoint(code);
      const backward = code >= 0x590 && RIGHT_TO_LEFT.test(letter);
      // Where the direction changes, neighbours in the text may be far apart on the page.
      if (backward !== wasBackward && /[\p{L}\p{N}]/u.test(letter)) {
        finish(index - 1);
        wasBackward = backward;
      }
      if (!word) first = index;
      // PDFium turns right-to-left text around letter by letter, also the letters that share one shape.
      joined = backward && word && leftEdge(index) === leftEdge(index - 1) ? joined + 1 : 0;
      word = joined ? word.slice(0, -joined) + letter + word.slice(-joined) : word + letter;
    }
  }
  finish(count - 1);
  pdfium.FPDFText_ClosePage(text);
  return turns;
}

/** A point as a reader who has turned the page sees it: along the line, and down the page. */
export function upright(x: number, y: number, turn: number): [number, number] {
  if (turn === 0) return [x, -y];
  if (turn === 1) return [y, x];
  return turn === 2 ? [-x, y] : [-y, -x];
}
