import { gunzipSync } from "node:zlib";
import load from "tesseract.js-core/tesseract-core-simd-lstm.js";
import { readAsset } from "../worker/assets.ts";
import { layOut } from "./layout/layout.ts";
import { quantile, type Word } from "./layout/phrases.ts";

const NEURAL_ENGINE = 1;
const SEGMENTING = { page: "3", block: "6" };
/** EXIF orientations: a quarter turn each way, and upside down. */
const TURNS = [6, 8, 3];
/** Confidence runs to 100. A line under the first is noise, and so is a picture under the second. */
const [NOISE, LEGIBLE] = [30, 45];
/** Over this, the page is the right way up. */
const SURE = 65;
const LEAST_SKEW = 0.004;

const tesseract = await load({ wasmBinary: readAsset("tesseract.wasm"), print() {}, printErr() {} });
tesseract.FS.writeFile("eng.traineddata", gunzipSync(readAsset("english.gz")));
const api = new tesseract.TessBaseAPI();
api.Init(null, "eng", NEURAL_ENGINE);
tesseract.FS.unlink("eng.traineddata");

type Seen = Word & { confidence: number; tall: boolean };

/** The text of a PNG, JPEG, GIF, WebP, TIFF or PGM picture as Markdown; `undefined` when it does not decode. */
export function recognise(picture: Uint8Array): string | undefined {
  tesseract.FS.writeFile("/input", picture);
  try {
    let best = read(1);
    if (!best) return undefined;
    for (const turn of TURNS) {
      if (best.flat().length < 5 || (confidence(best.flat()) >= SURE && !isSideways(best))) break;
      const turned = read(turn) ?? [];
      if (!isSideways(turned) && (isSideways(best) || legible(turned) > legible(best) * 1.2)) best = turned;
    }
    if (confidence(best.flat()) < LEGIBLE) return "";
    const words = best.filter((line) => confidence(line) >= NOISE).flat();
    // A misread amount looks like any other.
    return layOut(
      words.map((word) =>
        word.confidence < SURE && /\d/.test(word.text) ? { ...word, text: `${word.text}(?)` } : word,
      ),
    );
  } finally {
    api.Clear();
    tesseract.FS.unlink("/input");
  }
}

/** The words of each line, with the picture turned so and set straight. */
function read(turn: number): Seen[][] | undefined {
  api.SetVariable("tessedit_pageseg_mode", SEGMENTING.page);
  if (api.SetImageFile(turn, 0) === 1) return undefined;
  api.FindLines();
  const skew = Math.abs(api.GetGradient()) > LEAST_SKEW ? api.GetGradient() : 0;
  if (skew) api.SetImageFile(turn, skew);
  const asPage = recognisedLines();
  if (isProse(asPage) || isSideways(asPage)) return asPage;
  // The search for a page's layout cuts through columns of prices, and overlooks lines that stand alone.
  api.SetVariable("tessedit_pageseg_mode", SEGMENTING.block);
  api.SetImageFile(turn, skew);
  const asBlock = recognisedLines();
  // In turn, one block has no room for print of another size, such as a title.
  const placed = asBlock.flat();
  const missed = asPage.filter(
    (line) => confidence(line) >= SURE && !line.some((word) => placed.some((other) => touch(word, other))),
  );
  const both = [...asBlock, ...missed];
  return legible(both) >= legible(asPage) * 0.95 ? both : asPage;
}

function touch(a: Word, b: Word): boolean {
  return a.left < b.right && b.left < a.right && Math.abs(a.y - b.y) < Math.min(a.size, b.size) * 0.7;
}

/** Text in columns, or long lines with hardly a figure on its own. */
function isProse(lines: Seen[][]): boolean {
  const long = lines.filter((line) => line.length >= 5);
  const firstEnd = quantile(
    long.map((line) => line.at(-1)?.right ?? 0),
    0.3,
  );
  if (long.filter((line) => (line[0]?.left ?? 0) > firstEnd).length >= 5) return true;
  return (
    long.length > lines.length / 2 &&
    lines.filter((line) => line.length < 3 && /\d/.test(line[0]?.text ?? "")).length < 2
  );
}

/** The engine can read lines that run down the page, but then their places are of no use. */
function isSideways(lines: Seen[][]): boolean {
  const words = lines.flat().filter(({ text }) => text.length > 3);
  return words.filter(({ tall }) => tall).length > words.length / 2;
}

/** How many letters were read with confidence. */
function legible(lines: Seen[][]): number {
  return lines.flat().reduce((sum, word) => sum + (word.confidence >= SURE ? word.text.length : 0), 0);
}

function recognisedLines(): Seen[][] {
  api.Recognize(null);
  const lines: Seen[][] = [];
  for (const record of api.GetTSVText(0).split("\n")) {
    const fields = record.split("\t");
    const [level, , , , , , left = 0, top = 0, width = 0, size = 0, confidence = 0] = fields.map(Number);
    const text = fields[11]?.trim();
    if (level === 4) lines.push([]);
    if (level === 5 && text)
      lines.at(-1)?.push({ text, left, right: left + width, y: top + size, size, confidence, tall: size > width });
  }
  // A word's box hugs its letters, so the baseline and the size are those of the line and the page.
  const size =
    quantile(
      lines.flat().map((word) => word.size),
      0.75,
    ) * 1.35;
  return lines
    .filter((line) => line.length > 0)
    .map((line) => {
      const y = quantile(
        line.map((word) => word.y),
        0.3,
      );
      const own = Math.max(...line.map((word) => word.size));
      return line.map((word) => ({ ...word, y, size: Math.max(own, size) }));
    });
}

function confidence(words: Seen[]): number {
  return words.reduce((sum, word) => sum + word.confidence, 0) / (words.length || 1);
}
