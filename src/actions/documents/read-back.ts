import type { Given } from "./draft.ts";
import { openZip } from "./office/zip.ts";
import { toMarkdown } from "./read/markdown.ts";

/** Words, and single letters in the scripts whose words a reader may split or order otherwise. */
const WORD = /[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}]+|\d+|\p{L}/gu;
/** A longer word may have been broken across lines. */
const LONGEST = 14;

/** Whether the document opens, and holds every word of the texts. For an archive, the texts name its entries. */
export async function readBack({ bytes, name, texts }: Given & { texts: string[] }): Promise<boolean> {
  if (/\.zip$/i.test(name)) {
    const whole = new Set(
      openZip(bytes, name)
        .filter((entry) => entry.read().length === entry.size)
        .map((entry) => entry.name),
    );
    return texts.every((text) => whole.has(text));
  }
  const wordsOf = (text: string): string[] => text.normalize("NFKC").toLowerCase().match(WORD) ?? [];
  const found = wordsOf(await toMarkdown({ bytes, name, mostScans: 0 }));
  const [known, joined] = [new Set(found), found.join("")];
  return [...new Set(wordsOf(texts.join(" ")))].every(
    (word) => known.has(word) || word.length > LONGEST || joined.includes(word),
  );
}
