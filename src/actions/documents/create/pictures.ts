import { imageMeta } from "image-meta";
import { explain, Failure } from "../../../host/failure.ts";
import { convertPicture } from "../../../host/runtime/pictures.ts";
import { isBun } from "../../../host/runtime/runtime.ts";
import { readBytes } from "../../files/bytes.ts";

/** Enough to print across a page at 300 dots an inch. */
const LONGEST_SIDE = 2400;

export interface Picture {
  bytes: Uint8Array;
  type: "png" | "jpg";
  /** In points, at 96 pixels an inch. */
  width: number;
  height: number;
}

/** From the source as the caller wrote it to the path that the gate allowed. */
export type PicturePaths = Map<string, string>;
export type Pictures = (source: string) => Picture;

export async function loadPictures(paths: PicturePaths): Promise<Pictures> {
  const loaded = new Map<string, Picture>();
  for (const [source, path] of paths) {
    const bytes = await readBytes(path);
    try {
      loaded.set(source, await prepare(bytes));
    } catch (error) {
      throw new Failure(`${path} cannot be used as a picture (${explain(error)}). Give a PNG, JPEG, GIF or WebP.`);
    }
  }
  return (source) => loaded.get(source) as Picture;
}

async function prepare(given: Uint8Array): Promise<Picture> {
  const { type, orientation = 1, ...size } = imageMeta(given);
  const usable = (type === "png" || type === "jpg") && orientation === 1;
  const kept = usable && (!isBun || Math.max(size.width, size.height) <= LONGEST_SIDE);
  const photo = type === "jpg" || type === "heic";
  // pdf-lib reads from the start of the underlying buffer, which a small Buffer shares with others.
  const bytes = new Uint8Array(kept ? given : await convertPicture(given, photo ? "jpeg" : "png", LONGEST_SIDE));
  const { width, height } = imageMeta(bytes);
  return { bytes, type: photo ? "jpg" : "png", width: width * 0.75, height: height * 0.75 };
}

/** The picture's size within a box, in its own proportions and at most `zoom` times its own size. */
export function fitted(picture: Picture, width: number, height: number, zoom = 1): { width: number; height: number } {
  const scale = Math.min(zoom, width / picture.width, height / picture.height);
  return { width: picture.width * scale, height: picture.height * scale };
}
