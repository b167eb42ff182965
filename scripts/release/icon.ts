import { readFileSync } from "node:fs";

/** The logo as a square PNG. `packaging/icon.png` is `src/webview/ui/mori.svg`, drawn at 1024 pixels. */
export function icon(side: number): Promise<Uint8Array> {
  return new Bun.Image(readFileSync("packaging/icon.png")).resize(side, side).png().bytes();
}
