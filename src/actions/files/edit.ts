import { z } from "zod";
import { writeAtomically } from "../../host/atomic.ts";
import { defineAction } from "../action.ts";
import { displayPath, existingPath } from "../paths.ts";
import { contentCheck } from "../verify.ts";
import { unifiedDiff } from "./diff.ts";
import { refuseDocument } from "./formats.ts";
import { lineBlindOccurrences, requireMatches } from "./match.ts";
import { matchLineEnds, openText, replaced } from "./splice.ts";

export const editFile = defineAction({
  name: "edit_file",
  description: "Replace old_text, which must occur exactly once unless replace_all is set.",
  input: z.strictObject({
    path: z.string().min(1),
    old_text: z.string().min(1),
    new_text: z.string(),
    replace_all: z.boolean().optional(),
  }),
  plan({ old_text, new_text, replace_all, ...input }, scope) {
    const path = existingPath(input.path, scope);
    refuseDocument(path);
    return {
      summary: `Edit ${displayPath(path, scope)}`,
      preview: `${old_text.replace(/^/gm, "-")}\n${new_text.replace(/^/gm, "+")}`,
      effects: [{ kind: "write", path }],
      // The file is read only past the gate: "not found" would otherwise tell of a closed file's content.
      async run() {
        const { text, splice } = await openText(path);
        const spans = lineBlindOccurrences(text, old_text, replace_all);
        requireMatches(spans.length, replace_all, path);
        const replacements = spans.map((span) => ({ ...span, text: matchLineEnds(new_text, text, span.start) }));
        const bytes = splice(replacements);
        writeAtomically(path, bytes);
        return {
          text: `Edited ${path} (${replacements.length} replaced).`,
          diff: await unifiedDiff(text, replaced(text, replacements)),
          checks: [contentCheck(path, bytes)],
        };
      },
    };
  },
});
