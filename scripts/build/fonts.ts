import { mkdirSync, writeFileSync } from "node:fs";
import { ASSETS, type Asset, readAsset } from "../../src/actions/documents/create/assets.ts";

/** The fonts with their licences, and the formula engine. */
export async function copyFonts(): Promise<string[]> {
  const folder = "dist/writing";
  mkdirSync(folder, { recursive: true });
  for (const name of Object.keys(ASSETS)) writeFileSync(`${folder}/${name}`, readAsset(name as Asset));
  return [folder];
}
