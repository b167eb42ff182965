import { Failure } from "../../host/failure.ts";
import { decodeText } from "../../host/text.ts";
import { readBytes } from "./bytes.ts";
import type { Span } from "./match.ts";

export interface Replacement extends Span {
  text: string;
}

export interface TextFile {
  text: string;
  /** The file's bytes with the given ranges of `text` replaced, in order. Every other byte stays as it was. */
  splice(replacements: Replacement[]): Buffer;
}

export async function openText(path: string): Promise<TextFile> {
  const bytes = await readBytes(path);
  const decoded = await decodeText(bytes);
  if (!decoded) throw new Failure(`${path} is a binary file, so it cannot be changed as text.`);
  const { text, encoding } = decoded;
  const iconv = encoding === "utf-8" ? undefined : (await import("iconv-lite")).default;
  const encode = (piece: string): Uint8Array => iconv?.encode(piece, encoding) ?? Buffer.from(piece);

  function splice(replacements: Replacement[]): Buffer {
    const pieces: Uint8Array[] = [];
    // Measured from the end, so that a byte-order mark needs no counting.
    let [byte, character] = [bytes.length, text.length];
    for (const replacement of replacements.toReversed()) {
      const end = byte - encode(text.slice(replacement.end, character)).length;
      const old = encode(text.slice(replacement.start, replacement.end));
      const fresh = encode(replacement.text);
      if (!bytes.subarray(end - old.length, end).equals(old)) {
        throw new Failure(`${path} mixes encodings, so an edit could damage it. Nothing was changed.`);
      }
      if (iconv && iconv.decode(fresh, encoding) !== replacement.text) {
        throw new Failure(`${path} is saved as ${encoding}, which cannot hold some of the new characters.`);
      }
      pieces.push(bytes.subarray(end, byte), fresh);
      [byte, character] = [end - old.length, replacement.start];
    }
    return Buffer.concat([bytes.subarray(0, byte), ...pieces.reverse()]);
  }

  return { text, splice };
}

/** The new text with the line end that the file uses at that place. */
export function matchLineEnds(fresh: string, text: string, at: number): string {
  if (!fresh.includes("\n")) return fresh;
  const next = text.indexOf("\n", at);
  const newline = next >= 0 ? next : text.lastIndexOf("\n");
  if (newline < 0) return fresh;
  return fresh.replace(/\r?\n/g, text[newline - 1] === "\r" ? "\r\n" : "\n");
}

/** The text with the given ranges replaced, in order. */
export function replaced(text: string, replacements: Replacement[]): string {
  const pieces = replacements.map((each, i) => text.slice(replacements[i - 1]?.end ?? 0, each.start) + each.text);
  return pieces.join("") + text.slice(replacements.at(-1)?.end);
}
