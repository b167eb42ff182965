// The package ships raw TypeScript that does not pass a strict check.
import type { Pointer } from "bun:ffi";

export class Webview {
  constructor(debug: boolean, size: Webview["size"]);
  readonly unsafeHandle: Pointer | null;
  readonly unsafeWindowHandle: Pointer;
  /** A `hint` of 0 sets the size, and 1 the least size. */
  size: { width: number; height: number; hint: 0 | 1 };
  title: string;
  navigate(url: string): void;
  setHTML(html: string): void;
  init(script: string): void;
  bind(name: string, callback: (argument: never) => unknown): void;
  /** Blocks the thread until the window is closed. */
  run(): void;
}
