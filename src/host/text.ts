import { isUtf8 } from "node:buffer";

/** What systems and spreadsheets save today. Among all that the detector knows, a short text often fits a rarity. */
const ENCODINGS = [
  ...["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"],
  ...["cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874", "koi8-r"],
  ...["cp932", "euc-jp", "gb18030", "big5", "cp949"],
];

export interface Decoded {
  /** Without its byte-order mark. */
  text: string;
  /** With its byte order, where it has one. */
  encoding: string;
}

/** Text in whatever encoding it was saved; `undefined` for bytes that are not text. */
export async function decodeText(bytes: Uint8Array): Promise<Decoded | undefined> {
  // Valid UTF-8 is not put to the detector, which takes a coloured log for binary and needs 50 MB to load.
  if (isUtf8(bytes) && !bytes.includes(0)) return { text: new TextDecoder().decode(bytes), encoding: "utf-8" };
  const [{ chardet }, { default: iconv }] = await Promise.all([import("jschardet"), import("iconv-lite")]);
  const detected = chardet.detect(bytes, { maxBytes: bytes.length, includeEncodings: ENCODINGS }).encoding;
  // The detector's names for a text with a mark leave out the order, which the decoder needs.
  const encoding = detected?.replace(/^utf-(16|32)$/i, bytes[0] === 0xff ? "utf-$1le" : "utf-$1be");
  return encoding && iconv.encodingExists(encoding) ? { text: iconv.decode(bytes, encoding), encoding } : undefined;
}
