import { Failure } from "../failure.ts";
import { isBun } from "./runtime.ts";

/** A picture turned the way its camera meant, no larger than `longestSide`, in a format that documents can hold. */
export function convertPicture(bytes: Uint8Array, format: "png" | "jpeg", longestSide: number): Promise<Uint8Array> {
  if (!isBun) throw new Failure("under Deno, Mori takes only PNG and JPEG pictures that are stored upright");
  const image = new Bun.Image(bytes).resize(longestSide, longestSide, { fit: "inside", withoutEnlargement: true });
  return (format === "png" ? image.png() : image.jpeg({ quality: 90 })).bytes();
}
