const MOST_CHARACTERS = 2_000_000;
const MOST_EDITS = 2000;

/** A unified diff without file headers; `undefined` when it would be too large to help anyone. */
export async function unifiedDiff(before: string, after: string): Promise<string | undefined> {
  if (before.length + after.length > MOST_CHARACTERS) return undefined;
  const { structuredPatch } = await import("diff");
  return structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: MOST_EDITS })
    ?.hunks.map((h) => [`@@ -${h.oldStart},${h.oldLines} +${h.newStart},${h.newLines} @@`, ...h.lines].join("\n"))
    .join("\n");
}
