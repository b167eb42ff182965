import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { assetFolder, isCompiled } from "../../../host/runtime/runtime.ts";

/** The files that the build embeds, and the packages that they come from. */
export const ASSETS = {
  "pdfium.wasm": "@embedpdf/pdfium/pdfium.wasm",
  "sqlite.wasm": "@sqlite.org/sqlite-wasm/sqlite3.wasm",
  "tesseract.wasm": "tesseract.js-core/tesseract-core-simd-lstm.wasm",
  "english.gz": "@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz",
};

export function readAsset(name: keyof typeof ASSETS): Buffer<ArrayBuffer> {
  return readFileSync(
    isCompiled ? join(assetFolder("readers"), name) : createRequire(import.meta.url).resolve(ASSETS[name]),
  );
}
