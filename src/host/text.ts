import { isUtf8 } from "node:buffer";

export interface Decoded {
  /** Without its byte-order mark. */
  text: string;
  encoding: string;
}

/** Text in whatever encoding it was saved; `undefined` for bytes that are not text. */
export async function decodeText(bytes: Uint8Array): Promise<Decoded | undefined> {
  // Valid UTF-8 is not put to the detector, which takes a coloured log for binary and needs 50 MB to load.
  if (isUtf8(bytes) && !bytes.includes(0)) return { text: new TextDecoder().decode(bytes), encoding: "utf-8" };
  const [{ chardet }, { default: iconv }] = await Promise.all([import("jschardet"), import("iconv-lite")]);
  const { encoding } = chardet.detect(bytes, { maxBytes: bytes.length });
  return encoding && iconv.encodingExists(encoding) ? { text: iconv.decode(bytes, encoding), encoding } : undefined;
}
