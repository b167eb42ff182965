import * as z from "zod";
import { writeAtomically } from "../../host/atomic.ts";
import { Failure } from "../../host/failure.ts";
import { defineAction } from "../action.ts";
import { displayPath, existingPath } from "../paths.ts";
import { contentCheck } from "../verify.ts";
import { unifiedDiff } from "./diff.ts";
import { refuseDocument, SLIDES, WORD } from "./formats.ts";
import { lineBlindOccurrences, requireMatches } from "./match.ts";
import { matchLineEnds, openText, replaced } from "./splice.ts";

export const editFile = defineAction({
  name: "edit_file",
  keywords: "word docx pptx document replace tracked track redline",
  description:
    "Replace old_text, which must occur once unless replace_all, in a text, Word or PowerPoint file. To add at the end, use write_file.",
  input: z.strictObject({
    path: z.string().min(1),
    old_text: z.string().min(1, "it is empty; to add to the end of a file, use write_file with append: true"),
    new_text: z.string(),
    replace_all: z.boolean().optional(),
    track_changes: z.boolean().optional().describe("Word only"),
  }),
  async plan({ old_text, new_text, replace_all, track_changes, ...input }, scope) {
    const path = existingPath(input.path, scope);
    const preview = `${old_text.replace(/^/gm, "-")}\n${new_text.replace(/^/gm, "+")}`;
    if (track_changes && !WORD.test(path))
      throw new Failure("Only Word files can track changes. Call again without track_changes.");
    if (WORD.test(path) || SLIDES.test(path)) {
      const [{ editing }, { runJob }] = await Promise.all([
        import("../documents/deliver.ts"),
        import("../documents/worker/run.ts"),
      ]);
      const edit = { old: old_text, fresh: new_text, all: replace_all, track: track_changes };
      return editing(path, scope, preview, (file, signal) =>
        runJob(scope.host, "replaceText", { ...file, ...edit }, signal),
      );
    }
    refuseDocument(path);
    return {
      summary: `Edit ${displayPath(path, scope)}`,
      preview,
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
