import { statSync } from "node:fs";
import * as z from "zod";
import { writeAtomically } from "../../host/atomic.ts";
import { Failure } from "../../host/failure.ts";
import { defineAction } from "../action.ts";
import { displayPath, resolvePath } from "../paths.ts";
import { contentCheck } from "../verify.ts";
import { formatSize } from "./bytes.ts";
import { MOST_DIFFED, unifiedDiff } from "./diff.ts";
import { refuseDocument } from "./formats.ts";
import { matchLineEnds, openText } from "./splice.ts";

export const writeFile = defineAction({
  name: "write_file",
  description: "Create or replace a text file, or append to it. Missing folders are made.",
  input: z.strictObject({ path: z.string().min(1), content: z.string(), append: z.boolean().optional() }),
  plan({ content, append, ...input }, scope) {
    const path = resolvePath(input.path, scope);
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) throw new Failure(`${path} is a folder or a device. Name a file.`);
    refuseDocument(path);
    const verb = !existing ? "Create" : append ? "Append to" : "Overwrite";
    return {
      summary: `${verb} ${displayPath(path, scope)}`,
      preview: content,
      effects: [{ kind: "write", path }],
      async run() {
        const old = existing && (append || existing.size < MOST_DIFFED) ? openText(path) : undefined;
        // Any file may be overwritten, though only text can be compared or appended to.
        const { text = "", splice } = (await (append ? old : old?.catch(() => undefined))) ?? {};
        const added = append ? matchLineEnds(content, text, text.length) : content;
        const bytes =
          append && splice ? splice([{ start: text.length, end: text.length, text: added }]) : Buffer.from(content);
        writeAtomically(path, bytes);
        return {
          text: `${append ? "Appended to" : "Wrote"} ${path} (${formatSize(bytes.length)}).`,
          diff: splice && (await unifiedDiff(text, append ? text + added : content)),
          checks: [contentCheck(path, bytes)],
        };
      },
    };
  },
});
