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

type Seen = Word & { confidence: number };

/** The text of a PNG, JPEG, GIF, WebP, TIFF or PGM picture as Markdown; `undefined` when it does not decode. */
export function recognise(picture: Uint8Array): string | undefined {
  tesseract.FS.writeFile("/input", picture);
  try {
    let best = read(1, SEGMENTING.page);
    if (!best) return undefined;
    // Looking for a page's layout can overlook a line or two that stand alone.
    if (best.length === 0) best = read(1, SEGMENTING.block) ?? [];
    for (const turn of TURNS) {
      if (best.flat().length < 5 || confidence(best.flat()) >= SURE) break;
      const turned = read(turn, SEGMENTING.page) ?? [];
      if (confidence(turned.flat()) > confidence(best.flat()) + 10) best = turned;
    }
    if (confidence(best.flat()) < LEGIBLE) return "";
    return layOut(best.filter((line) => confidence(line) >= NOISE).flat());
  } finally {
    api.Clear();
    tesseract.FS.unlink("/input");
  }
}

/** The words of each line. */
function read(turn: number, segmenting: string): Seen[][] | undefined {
  api.SetVariable("tessedit_pageseg_mode", segmenting);
  if (api.SetImageFile(turn, 0) === 1) return undefined;
  api.FindLines();
  const skew = api.GetGradient();
  if (Math.abs(skew) > LEAST_SKEW) api.SetImageFile(turn, skew);
  api.Recognize(null);
  const lines: Seen[][] = [];
  for (const record of api.GetTSVText(0).split("\n")) {
    const fields = record.split("\t");
    const [level, , , , , , left = 0, top = 0, width = 0, size = 0, confidence = 0] = fields.map(Number);
    const text = fields[11]?.trim();
    if (level === 4) lines.push([]);
    if (level === 5 && text) lines.at(-1)?.push({ text, left, right: left + width, y: top + size, size, confidence });
  }
  // A word's box hugs its letters, so the baseline and the size are those of the line and the page.
  const size =
    quantile(
      lines.flat().map((word) => word.size),
      0.75,
    ) * 1.15;
  return lines
    .filter((line) => line.length > 0)
    .map((line) => {
      const y = quantile(
        line.map((word) => word.y),
        0.3,
      );
      const own = Math.max(...line.map((word) => word.size));
      return line.map((word) => ({ ...word, y, size: own > size * 1.3 ? own : size }));
    });
}

function confidence(words: Seen[]): number {
  return words.reduce((sum, word) => sum + word.confidence, 0) / (words.length || 1);
}
