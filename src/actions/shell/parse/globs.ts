import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import picomatch from "picomatch";
import { exists } from "../../paths.ts";

const MOST_ENTRIES = 50_000;
const MOST_MATCHES = 5000;
const MOST_STARS = 8;

/** One name of a path: as it stands, and as a pattern when it has wildcards. */
export interface Segment {
  name: string;
  pattern?: string;
}

/** The words that bash makes of a pattern in this folder now; `undefined` when there are too many to follow. */
export function matchGlob(segments: Segment[], folder: string): string[] | undefined {
  let words = [""];
  let seen = 0;
  for (const [index, { name, pattern }] of segments.entries()) {
    const slash = index < segments.length - 1 ? "/" : "";
    if (pattern === undefined) {
      words = words.map((word) => word + name + slash);
      continue;
    }
    // Matching takes time that grows with the power of the stars.
    const single = pattern.replace(/(?<!\\)\*+/g, "*");
    if (single.split("*").length > MOST_STARS) return undefined;
    const matches = picomatch(single, { nobrace: true, nonegate: true, posix: true });
    const next: string[] = [];
    for (const word of words) {
      const names = entries(resolve(folder, word));
      seen += names.length + 1;
      for (const name of names.sort()) if (matches(name)) next.push(word + name + slash);
      if (seen > MOST_ENTRIES || next.length > MOST_MATCHES) return undefined;
    }
    words = next;
  }
  return words.filter((word) => exists(word.startsWith("/") ? word : `${folder}/${word}`));
}

export function entries(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
