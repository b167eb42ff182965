import { z } from "zod";
import { writeAtomically } from "../../host/atomic.ts";
import { Failure } from "../../host/failure.ts";
import { defineAction } from "../action.ts";
import { displayPath, existingPath } from "../paths.ts";
import { contentCheck } from "../verify.ts";
import { unifiedDiff } from "./diff.ts";
import { matchLineEnds, openText, type Replacement } from "./splice.ts";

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
    return {
      summary: `Edit ${displayPath(path, scope)}`,
      preview: `${old_text.replace(/^/gm, "-")}\n${new_text.replace(/^/gm, "+")}`,
      effects: [{ kind: "write", path }],
      // The file is read only past the gate: "not found" would otherwise tell of a closed file's content.
      async run() {
        const { text, splice } = await openText(path);
        const replacements = findAll(text, old_text, new_text);
        if (replacements.length === 0)
          throw new Failure(`old_text is not in ${path}. Read the file, and copy the text exactly.`);
        if (replacements.length > 1 && !replace_all) {
          throw new Failure(
            `old_text occurs ${replacements.length} times in ${path}. Add nearby lines, or set replace_all.`,
          );
        }
        const bytes = splice(replacements);
        writeAtomically(path, bytes);
        return {
          text: `Edited ${path} (${replacements.length} replaced).`,
          diff: await unifiedDiff(text, applied(text, replacements)),
          checks: [contentCheck(path, bytes)],
        };
      },
    };
  },
});

/** Either line end in `old` matches either in the text. */
function findAll(text: string, old: string, fresh: string): Replacement[] {
  const pattern = old
    .split(/\r?\n/)
    .map((line) => RegExp.escape(line))
    .join("\\r?\\n");
  return Array.from(text.matchAll(new RegExp(pattern, "g")), ({ index, 0: found }) => ({
    start: index,
    end: index + found.length,
    text: matchLineEnds(fresh, text, index),
  }));
}

function applied(text: string, replacements: Replacement[]): string {
  const pieces = replacements.map((each, i) => text.slice(replacements[i - 1]?.end ?? 0, each.start) + each.text);
  return pieces.join("") + text.slice(replacements.at(-1)?.end);
}
