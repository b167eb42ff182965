// PDFium, the PDF engine of Chrome. It sees only its own memory, so values pass by address.
import { init } from "@embedpdf/pdfium";
import { readAsset } from "../../worker/assets.ts";

export const pdfium = await init({ wasmBinary: readAsset("pdfium.wasm"), print() {}, printErr() {} });
pdfium.PDFiumExt_Init();

export const { malloc, free } = pdfium.pdfium.wasmExports;
type Hot = `FPDFText_Get${"Unicode" | "Matrix" | "FontSize" | "CharOrigin" | "LooseCharBox"}`;
/** The C functions without the library's wrappers, for what is called once for every letter or word. */
export const bare = pdfium.pdfium.wasmExports as unknown as Record<Hot, (...values: number[]) => number>;
/** Its views are replaced whenever the memory grows. */
export const memory = pdfium.pdfium as unknown as {
  HEAPU8: Uint8Array;
  HEAPF32: Float32Array;
  HEAPF64: Float64Array;
  HEAP32: Int32Array;
};
/** Room for the few numbers that one call gives back. */
export const scratch = malloc(64);

/** The number at a place of the scratch room. */
export const float = (index: number): number => memory.HEAPF32[scratch / 4 + index] ?? 0;
export const double = (index: number): number => memory.HEAPF64[scratch / 8 + index] ?? 0;

/** Calls a function that gives text twice: for the length, then for the text. */
export function textFrom(
  get: (address: number, size: number) => number,
  encoding: "utf16le" | "utf8" = "utf16le",
): string {
  const size = get(0, 0);
  if (size <= 0) return "";
  const address = malloc(size);
  get(address, size);
  const text = Buffer.from(memory.HEAPU8.buffer, address, size).toString(encoding);
  free(address);
  return text.replace(/\0+$/, "");
}
