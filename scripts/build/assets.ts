import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildExtension } from "./browser.ts";
import { copyFonts } from "./fonts.ts";
import { copyReaderAssets } from "./readers.ts";
import { buildUi } from "./ui.ts";

/** Writes the folders under `dist/` that are the same on every system, and returns them. */
export async function buildAssets(): Promise<string[]> {
  return (await Promise.all([buildUi(), buildExtension(), copyFonts(), copyReaderAssets()])).flat();
}

/** Writes the folder, in `parent`, that holds one system's ripgrep. It is unpacked only once, so it ships compressed. */
export function packRipgrep(program: string, parent: string): string {
  const folder = join(parent, "bin");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "rg.gz"), Bun.gzipSync(readFileSync(program), { library: "libdeflate" }));
  return folder;
}
