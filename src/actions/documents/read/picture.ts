import { Failure } from "../../../host/failure.ts";
import { fitImage } from "../../../host/runtime/images.ts";
import { recognise } from "./ocr.ts";

/** Print stays legible at this size, and a larger photograph only takes longer. */
const LONGEST_SIDE = 2600;

/** The text in a picture; empty where it has none. */
export async function readPicture(bytes: Uint8Array, name: string): Promise<string> {
  // The runtime and the OCR engine each decode formats that the other does not.
  const fitted = await fitImage(bytes, LONGEST_SIDE).catch(() => undefined);
  const text = recognise(fitted ? Buffer.from(fitted.data, "base64") : bytes);
  if (text === undefined)
    throw new Failure(`${name} is damaged, or a kind of picture that Mori cannot read here. Save it as PNG or JPEG.`);
  return hasMorePages(bytes)
    ? `[Only the first page of this TIFF was read. Save it as a PDF for the rest.]\n${text}`
    : text;
}

function hasMorePages(bytes: Uint8Array): boolean {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const little = view.getUint32(0) === 0x49492a00;
  if (!little && view.getUint32(0) !== 0x4d4d002a) return false;
  const directory = view.getUint32(4, little);
  return view.getUint32(directory + 2 + 12 * view.getUint16(directory, little), little) !== 0;
}
