// Finds the label that a click is aimed at, and reads it. OCR does badly on frames, colours and neighbours, so the
// label is first cut out and set black on white.
import type { Host } from "../../../host/host.ts";
import { runJob } from "../../documents/worker/run.ts";
import type { Driver, Point, Size } from "../drivers/driver.ts";
import { around } from "../view.ts";

const STRIP = { width: 640, height: 72 };
/** Screen text is small for OCR. The lengths below are in the enlarged strip's pixels. */
const ENLARGED = 2;
const [NEAR, WORD_GAP, LINE_GAP, MARGIN] = [14, 26, 5, 24];
/** How far a grey may be from the background's and still belong to it. */
const SHADE = 28;
/** Fewer dark pixels are a caret or a speck. */
const LEAST_INK = 90;

export interface Greys extends Size {
  pixels: Uint8Array;
}

const UNREADABLE: Greys = { width: 0, height: 0, pixels: new Uint8Array() };

/** The marks nearest to the point on the same background, or nothing where that is blank. */
export async function findLabel(driver: Driver, point: Point, screen: Size): Promise<Greys | undefined> {
  const box = around(point, STRIP, screen);
  const scale = (STRIP.height * ENLARGED) / box.height;
  const size = { width: Math.round(box.width * scale), height: STRIP.height * ENLARGED };
  const strip = greysOf(await driver.capture(box, size, "bmp"));
  const at = { x: Math.floor((point.x - box.x) * scale), y: Math.floor((point.y - box.y) * scale) };
  const ink = inkOnFace(strip, at);
  return ink ? nearest(ink, at) : UNREADABLE;
}

export async function readLabel(host: Host, { width, height, pixels }: Greys, signal: AbortSignal): Promise<string> {
  if (pixels.length === 0) return "";
  const picture = Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), pixels]);
  // The name only says that this is a picture. The OCR engine tells the format, PGM, from the bytes.
  const text = await runJob(host, "toMarkdown", { bytes: picture, name: "label.png" }, signal);
  return text
    .replace(/\(\?\)|[#|*\\]|-{3,}/g, " ")
    .replace(/\s+/g, " ")
    .trim();
}

function greysOf(bytes: Uint8Array): Greys {
  const bmp = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const [start, width, rows] = [bmp.readUInt32LE(10), bmp.readInt32LE(18), bmp.readInt32LE(22)];
  const [height, depth] = [Math.abs(rows), bmp.readUInt16LE(28) / 8];
  const stride = Math.ceil((width * depth) / 4) * 4;
  const pixels = new Uint8Array(width * height).map((_, i) => {
    const y = Math.floor(i / width);
    const at = start + (rows < 0 ? y : height - 1 - y) * stride + (i % width) * depth;
    return 0.11 * bmp.readUInt8(at) + 0.59 * bmp.readUInt8(at + 1) + 0.3 * bmp.readUInt8(at + 2);
  });
  return { width, height, pixels };
}

/** Floods the background from the point, as far as a button's edge. What that encloses is ink: 0 is none. */
function inkOnFace({ width, height, pixels }: Greys, at: Point): Greys | undefined {
  const grey = (i: number): number => pixels[i] ?? 0;
  const near: number[] = [];
  for (let y = Math.max(0, at.y - NEAR); y < Math.min(height, at.y + NEAR); y++)
    for (let x = Math.max(0, at.x - NEAR); x < Math.min(width, at.x + NEAR); x++) near.push(y * width + x);
  const shades = [...Map.groupBy(near, (i) => grey(i) >> 2).values()].sort((a, b) => b.length - a.length);
  const background = grey(shades[0]?.[0] ?? 0);
  const contrast = (i: number): number => Math.abs(grey(i) - background);

  function flood(seeds: number[], passes: (i: number) => boolean): Uint8Array {
    const reached = new Uint8Array(pixels.length);
    for (let i = seeds.pop(); i !== undefined; i = seeds.pop()) {
      if (i < 0 || i >= pixels.length || reached[i] || !passes(i)) continue;
      reached[i] = 1;
      seeds.push(i - width, i + width, i % width > 0 ? i - 1 : -1, (i + 1) % width > 0 ? i + 1 : -1);
    }
    return reached;
  }
  const face = flood([...near], (i) => contrast(i) <= SHADE);
  const rim = [...pixels.keys()].filter((i) => i < width || i >= pixels.length - width || (i + 1) % width < 2);
  const beyond = flood(rim, (i) => !face[i]);
  const ink = pixels.map((_, i) => (beyond[i] || contrast(i) <= SHADE ? 0 : contrast(i)));
  // An aim at an icon, a picture or the edge of something is not an aim at a blank.
  const isBlank = ink.filter(Boolean).length < LEAST_INK;
  const isBusy = near.filter((i) => beyond[i]).length > near.length / 4;
  return isBlank && isBusy ? undefined : { width, height, pixels: ink };
}

function nearest({ width, height, pixels }: Greys, at: Point): Greys | undefined {
  const marks = [...pixels.keys()].filter((i) => pixels[i]).map((i) => ({ x: i % width, y: Math.floor(i / width) }));
  const clusters = runs(marks, "x", WORD_GAP)
    .flatMap((column) => runs(column, "y", LINE_GAP))
    .flatMap((line) => runs(line, "x", WORD_GAP))
    .filter((cluster) => cluster.length >= LEAST_INK);
  // A label is far more likely to be beside the point than above it.
  const distance = (cluster: Point[]): number =>
    cluster.reduce((least, { x, y }) => Math.min(least, Math.hypot(x - at.x, 4 * (y - at.y))), width * height);
  const [label] = clusters.sort((a, b) => distance(a) - distance(b));
  if (!label) return undefined;

  const extent = (axis: keyof Point): [number, number] => [
    label.reduce((least, mark) => Math.min(least, mark[axis]), width) - MARGIN,
    label.reduce((most, mark) => Math.max(most, mark[axis]), 0) + MARGIN,
  ];
  const [[left, right], [top, bottom]] = [extent("x"), extent("y")];
  const ink = ({ x, y }: Point): number => pixels[y * width + x] ?? 0;
  const darkest = label.reduce((most, mark) => Math.max(most, ink(mark)), 1);
  const cut = new Uint8Array((right - left) * (bottom - top)).fill(255);
  for (const mark of label) cut[(mark.y - top) * (right - left) + mark.x - left] = 255 - (255 * ink(mark)) / darkest;
  return { width: right - left, height: bottom - top, pixels: cut };
}

/** Splits marks wherever there is a gap along an axis. */
function runs(marks: Point[], axis: keyof Point, gap: number): Point[][] {
  const groups: Point[][] = [];
  let last = Number.NEGATIVE_INFINITY;
  for (const mark of marks.toSorted((a, b) => a[axis] - b[axis])) {
    if (mark[axis] - last > gap) groups.push([]);
    groups.at(-1)?.push(mark);
    last = mark[axis];
  }
  return groups;
}
