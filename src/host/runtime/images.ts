import { Failure } from "../failure.ts";
import { isBun } from "./runtime.ts";

/** Providers refuse or silently shrink pictures past these. */
const LONGEST_SIDE = 1568;
const MOST_BYTES = 1_000_000;
const MOST_BYTES_UNSHRUNK = 3_500_000;

const MIMES = { png: "image/png", jpeg: "image/jpeg", gif: "image/gif", webp: "image/webp" } as const;

export interface Picture {
  mime: (typeof MIMES)[keyof typeof MIMES];
  /** Base64. */
  data: string;
}

/** A picture that every provider accepts. It is shrunk as it enters, since it is sent again with each later request. */
export async function fitImage(bytes: Uint8Array, longestSide = LONGEST_SIDE): Promise<Picture> {
  const data = (encoded: Uint8Array): string => Buffer.from(encoded).toString("base64");
  if (!isBun) {
    const mime = MIMES[({ 137: "png", 255: "jpeg", 71: "gif", 82: "webp" } as const)[bytes[0] as 137]];
    if (mime && bytes.length <= MOST_BYTES_UNSHRUNK) return { mime, data: data(bytes) };
    throw new Failure("Under Deno, Mori cannot convert pictures. Give it a PNG, JPEG, GIF or WebP under 3.5 MB.");
  }
  try {
    const { width, height, format } = await new Bun.Image(bytes).metadata();
    const mime = MIMES[format as keyof typeof MIMES];
    if (mime && bytes.length <= MOST_BYTES && Math.max(width, height) <= longestSide)
      return { mime, data: data(bytes) };
    const shrunk = new Bun.Image(bytes).resize(longestSide, longestSide, { fit: "inside", withoutEnlargement: true });
    return { mime: "image/jpeg", data: await shrunk.jpeg({ quality: 82 }).toBase64() };
  } catch (error) {
    throw new Failure(`The picture is damaged or in a format that Mori cannot read (${(error as Error).message}).`);
  }
}
