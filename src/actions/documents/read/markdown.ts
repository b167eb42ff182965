import { Failure } from "../../../host/failure.ts";
import { decodeText } from "../../../host/text.ts";
import { formatSize } from "../../files/bytes.ts";

export interface Source {
  bytes: Uint8Array;
  /** Its path or address: for messages, and for the extension where the content does not show the kind. */
  name: string;
  /** Pages or slides, such as "2-5,9". */
  pages?: string;
  /** A sheet, cells or both, such as "Budget!A1:F40". */
  range?: string;
  /** Shows tracked changes, where otherwise they read as accepted. */
  changes?: boolean;
}

/** Any document as Markdown, on the calling thread. The engine calls it through `runJob`. */
export async function toMarkdown({ bytes, name }: Source): Promise<string> {
  const decoded = await decodeText(bytes);
  if (!decoded) throw new Failure(`${name} is a binary file of ${formatSize(bytes.length)}, not text.`);
  return decoded.text;
}
