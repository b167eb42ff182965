import { mkdirSync, writeFileSync } from "node:fs";
import { ASSETS, readAsset } from "../../src/actions/documents/worker/assets.ts";

export const workers = ["src/actions/documents/worker/thread.ts"];

export async function copyReaderAssets(): Promise<string[]> {
  mkdirSync("dist/readers", { recursive: true });
  for (const name of Object.keys(ASSETS) as (keyof typeof ASSETS)[])
    writeFileSync(`dist/readers/${name}`, readAsset(name));
  return ["dist/readers"];
}
