import type { Host } from "../../../host/host.ts";

/** In the units that the system places the pointer in: pixels, or points on macOS. */
export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Box = Point & Size;

export interface Window {
  id: string;
  title: string;
  /** The name of its program. */
  app: string;
  pid?: number;
  /** Its program's file, where the system tells. */
  program?: string;
}

export type Button = "left" | "middle" | "right";
export type Direction = "up" | "down" | "left" | "right";

/** Keys have the names that keys.ts gives. `count` is which click of a double or triple one this is. */
export type Input =
  | { move: Point }
  | { button: Button; down: boolean; count: number }
  | { key: string; down: boolean }
  | { wheel: Direction; amount: number };

export interface Driver {
  /** How many characters go out between two looks at the focus and at Stop. */
  readonly burst: number;
  size(): Promise<Size>;
  /** A part of the screen, scaled to exactly this size. A BMP is uncompressed, with 24 or 32 bits a pixel. */
  capture(region: Box, size: Size, format: "jpeg" | "bmp"): Promise<Uint8Array>;
  pointer(): Promise<Point>;
  /** Nothing, over the bare desktop. */
  underPointer(): Promise<Window | undefined>;
  focused(): Promise<Window | undefined>;
  windows(): Promise<Window[]>;
  focus(window: Window): Promise<void>;
  /** The processes that Mori was started from. */
  ancestors(): Promise<number[]>;
  /** Stop does not cut these two short, since that could leave a key down. Callers keep each call brief. */
  send(inputs: Input[]): Promise<void>;
  type(text: string): Promise<void>;
  readClipboard(): Promise<string>;
  writeClipboard(text: string): Promise<void>;
}

export async function openDriver(host: Host, signal: AbortSignal): Promise<Driver> {
  if (process.platform === "darwin") return (await import("./macos.ts")).macDriver(host, signal);
  if (process.platform === "win32") return (await import("./windows.ts")).windowsDriver(host, signal);
  return (await import("./x11.ts")).x11Driver(host, signal);
}
