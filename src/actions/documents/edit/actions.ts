import { statSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import * as z from "zod";
import { Failure } from "../../../host/failure.ts";
import { type Action, defineAction } from "../../action.ts";
import { WORD, WORKBOOK } from "../../files/formats.ts";
import { displayPath, existingPath, exists, resolvePath } from "../../paths.ts";
import { sum } from "../create/design.ts";
import { fontFolders } from "../create/files.ts";
import { CELLS, Path, Text } from "../create/specs.ts";
import { delivery, editing, given, readsBack, save, targetPath } from "../deliver.ts";
import { count, some } from "../draft.ts";
import { runJob } from "../worker/run.ts";
import { FormInput, WorkbookInput } from "./specs.ts";

const MOST_MERGED_BYTES = 2 ** 30;

const Pages = z.string().regex(/^[\d\s,–-]+$/, 'write pages as in "2-5,9"');

export const editActions: Action[] = [
  defineAction({
    name: "edit_xlsx",
    keywords: "excel spreadsheet workbook sheet insert row cell",
    description:
      "Edit or update an existing Excel workbook (spreadsheet, xlsx, xlsm) in place: set cells, add or append rows, add a sheet. " +
      `Formulas are recomputed; charts, macros and formats stay. ${CELLS}`,
    input: WorkbookInput,
    plan({ path: name, ...edit }, scope) {
      const path = existingPath(name, scope);
      if (!WORKBOOK.test(path) && !/\.xlsb?$/i.test(path))
        throw new Failure(`${path} is not an Excel workbook. Use edit_file for text and CSV.`);
      if (!edit.add_sheet && Object.keys(edit.cells ?? {}).length + (edit.add_rows?.length ?? 0) === 0)
        throw new Failure("Give cells, add_rows or add_sheet.");
      return editing(path, scope, JSON.stringify(edit), (file, signal) =>
        runJob(scope.host, "editXlsx", { ...file, ...edit }, signal),
      );
    },
  }),
  defineAction({
    name: "comment_docx",
    description:
      "Add a review comment to some text in a Word document. To edit the text, with or without tracked changes, use edit_file.",
    input: z.strictObject({
      path: Path,
      text: z.string().min(1).describe("Words that occur once"),
      comment: Text.min(1),
    }),
    plan({ text, comment, ...input }, scope) {
      const path = existingPath(input.path, scope);
      if (!WORD.test(path)) throw new Failure(`${path} is not a Word document.`);
      return editing(path, scope, comment, (file, signal) =>
        runJob(scope.host, "addComment", { ...file, text, comment }, signal),
      );
    },
  }),
  defineAction({
    name: "fill_pdf",
    keywords: "field",
    description:
      "Fill in a PDF form: text fields, checkboxes (true or false) and choices, by the names that read_file shows. Give only facts that you have.",
    input: FormInput,
    plan({ fields, texts, ...input }, scope) {
      const source = existingPath(input.path, scope);
      const path = input.to ? targetPath(input.to, ".pdf", scope) : source;
      if (Object.keys(fields ?? {}).length + (texts?.length ?? 0) === 0) throw new Failure("Give fields or texts.");
      const settings = { fields, texts, fontFolders: fontFolders(scope.host), inPlace: path === source };
      return delivery(path, scope, {
        reads: [source],
        summary: `Fill ${displayPath(source, scope)}${path === source ? "" : `, saved as ${displayPath(path, scope)}`}`,
        preview: JSON.stringify({ fields, texts }, undefined, 1),
        make: async ({ signal }) => runJob(scope.host, "fillPdf", { ...(await given(source)), ...settings }, signal),
      });
    },
  }),
  defineAction({
    name: "merge_pdfs",
    keywords: "pages reorder",
    description: "Merge, combine or join PDF files into one. With pages, it also extracts, removes or reorders pages.",
    input: z.strictObject({
      path: Path.describe("The new file"),
      files: z
        .array(z.union([Path, z.strictObject({ path: Path, pages: Pages.optional() })]))
        .min(1)
        .max(1000),
    }),
    plan(input, scope) {
      const files = input.files
        .map((file) => (typeof file === "string" ? { path: file } : file))
        .map((file) => ({ ...file, path: existingPath(file.path, scope) }));
      const reads = files.map(({ path }) => path);
      return delivery(targetPath(input.path, ".pdf", scope), scope, {
        reads,
        preview: reads.join("\n"),
        async make({ signal }) {
          if (sum(reads.map((path) => statSync(path).size)) > MOST_MERGED_BYTES)
            throw new Failure("The files come to more than the limit of 1 GB. Merge fewer.");
          const sources = await Promise.all(files.map(async ({ path, pages }) => ({ ...(await given(path)), pages })));
          return runJob(scope.host, "mergePdfs", sources, signal);
        },
      });
    },
  }),
  defineAction({
    name: "split_pdf",
    description: "Split a PDF into a file for each page, or for each range of pages.",
    input: z.strictObject({
      path: Path,
      ranges: z.array(Pages).min(1).optional().describe('Such as ["1-3", "4-"]'),
      to: Path.optional().describe("A folder"),
    }),
    plan({ ranges, ...input }, scope) {
      const source = existingPath(input.path, scope);
      const folder = input.to ? resolvePath(input.to, scope) : dirname(source);
      const summary = `Split ${displayPath(source, scope)}`;
      return {
        summary,
        // How many files it makes shows only once it is read.
        effects: [
          { kind: "read", path: source },
          { kind: "mkdir", path: folder },
        ],
        async run({ signal, permit }) {
          const drafts = await runJob(scope.host, "splitPdf", { ...(await given(source)), ranges }, signal);
          const parts = new Map(
            drafts.map((draft) => [
              join(
                folder,
                `${basename(source, extname(source))}-${draft.pages.replace(/\s/g, "").replace(/[-–]$/, "-end")}.pdf`,
              ),
              draft,
            ]),
          );
          const paths = [...parts.keys()];
          const taken = paths.filter(exists);
          if (taken.length > 0)
            throw new Failure(`Nothing was written, since these exist: ${some(taken, 3)}. Set to another folder.`);
          await permit({ summary, preview: paths.join("\n"), effects: paths.map((path) => ({ kind: "write", path })) });
          for (const [path, draft] of parts) save(path, draft);
          const text = `Saved ${count(parts.size, "file")} in ${folder}: ${some(
            paths.map((path) => basename(path)),
            20,
          )}.`;
          return {
            text: [text, ...(drafts[0]?.notes ?? [])].join("\n"),
            checks: Array.from(parts, ([path, draft]) => readsBack(path, draft, scope.host)),
          };
        },
      };
    },
  }),
];
