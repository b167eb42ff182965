// The model sees a shrunken screen. This maps between its pixels and the system's.
import { Failure } from "../../host/failure.ts";
import { fitImage } from "../../host/runtime/images.ts";
import type { Image } from "../action.ts";
import type { Box, Driver, Point, Size } from "./drivers/driver.ts";

/** Past any of these, one provider or another shrinks a picture again, which would shift every coordinate. */
const [LONG_SIDE, SHORT_SIDE, AREA] = [1568, 768, 1_150_000];
const MOST_ZOOM = 4;

export function fitted({ width, height }: Size, largestScale = 1): Size {
  const [short, long] = [Math.min(width, height), Math.max(width, height)];
  const scale = Math.min(largestScale, LONG_SIDE / long, SHORT_SIDE / short, Math.sqrt(AREA / (width * height)));
  const side = (length: number): number => Math.max(1, Math.floor(length * scale + 1e-6));
  return { width: side(width), height: side(height) };
}

/** The middle of what that pixel of the screenshot covers. */
export function toScreen([x = 0, y = 0]: number[], screen: Size): Point {
  const { width, height } = fitted(screen);
  if (x < 0 || y < 0 || x >= width || y >= height)
    throw new Failure(`(${x}, ${y}) is outside the screenshot, which is ${width} by ${height}.`);
  const along = (at: number, scale: number): number => Math.floor((Math.floor(at) + 0.5) * scale);
  return { x: along(x, screen.width / width), y: along(y, screen.height / height) };
}

export function toShot({ x, y }: Point, screen: Size): [number, number] {
  const { width, height } = fitted(screen);
  return [Math.floor(((x + 0.5) * width) / screen.width), Math.floor(((y + 0.5) * height) / screen.height)];
}

export function regionOf([left = 0, top = 0, right = 0, bottom = 0]: number[], screen: Size): Box {
  const { width, height } = fitted(screen);
  if (left < 0 || top < 0 || right <= left || bottom <= top || right > width || bottom > height)
    throw new Failure(`region is [left, top, right, bottom] within the screenshot, which is ${width} by ${height}.`);
  const across = (at: number): number => Math.round((at * screen.width) / width);
  const down = (at: number): number => Math.round((at * screen.height) / height);
  const [x, y] = [across(left), down(top)];
  return { x, y, width: Math.max(1, across(right) - x), height: Math.max(1, down(bottom) - y) };
}

/** A box about a point, kept on the screen. Its size is for 1080 lines, and grows on finer screens as their text does. */
export function around(point: Point, size: Size, screen: Size): Box {
  const scale = Math.max(1, Math.min(screen.width, screen.height) / 1080);
  const width = Math.min(screen.width, Math.round(size.width * scale));
  const height = Math.min(screen.height, Math.round(size.height * scale));
  const start = (at: number, length: number, most: number): number =>
    Math.max(0, Math.min(most - length, Math.round(at - length / 2)));
  return { x: start(point.x, width, screen.width), y: start(point.y, height, screen.height), width, height };
}

export async function photograph(driver: Driver, region: Box, zoom = false): Promise<Image> {
  return fitImage(await driver.capture(region, fitted(region, zoom ? MOST_ZOOM : 1), "jpeg"));
}
