export const MOST_DIFFED = 1_000_000;
/** Comparing costs the square of this. */
const MOST_EDITS = 1000;

/** A unified diff without file headers; `undefined` when it would be too large to help anyone. */
export async function unifiedDiff(before: string, after: string): Promise<string | undefined> {
  if (Math.max(before.length, after.length) > MOST_DIFFED) return undefined;
  const { structuredPatch } = await import("diff");
  return structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: MOST_EDITS })
    ?.hunks.map((h) => [`@@ -${h.oldStart},${h.oldLines} +${h.newStart},${h.newLines} @@`, ...h.lines].join("\n"))
    .join("\n");
}
