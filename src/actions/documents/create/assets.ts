import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { assetFolder, isCompiled } from "../../../host/runtime/runtime.ts";

const INTER = "@expo-google-fonts/inter";

/** The files that the build embeds for writing documents, and where each is among the packages. */
export const ASSETS = {
  "regular.ttf": `${INTER}/400Regular/Inter_400Regular.ttf`,
  "italic.ttf": `${INTER}/400Regular_Italic/Inter_400Regular_Italic.ttf`,
  "bold.ttf": `${INTER}/700Bold/Inter_700Bold.ttf`,
  "bold-italic.ttf": `${INTER}/700Bold_Italic/Inter_700Bold_Italic.ttf`,
  "Inter.license": `${INTER}/LICENSE_FONT`,
  "mono.ttf": "dejavu-fonts-ttf/ttf/DejaVuSansMono.ttf",
  "wide.ttf": "dejavu-fonts-ttf/ttf/DejaVuSans.ttf",
  "wide-bold.ttf": "dejavu-fonts-ttf/ttf/DejaVuSans-Bold.ttf",
  "DejaVu.license": "dejavu-fonts-ttf/LICENSE",
  "formulas.wasm": "@ironcalc/wasm/wasm_bg.wasm",
};

export type Asset = keyof typeof ASSETS;

export function readAsset(name: Asset): Buffer {
  return readFileSync(
    isCompiled ? join(assetFolder("writing"), name) : createRequire(import.meta.url).resolve(ASSETS[name]),
  );
}
