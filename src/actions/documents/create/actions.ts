import * as z from "zod";
import { type Action, defineAction } from "../../action.ts";
import { existingPath } from "../../paths.ts";
import { delivery, targetPath } from "../deliver.ts";
import { runJob } from "../worker/run.ts";
import { planProse, planSlides } from "./files.ts";
import { CELLS, DeckInput, Path, ProseInput, SheetInput } from "./specs.ts";

const MARKDOWN =
  "from Markdown: headings, lists, tables, links, ![caption](image path), <!-- pagebreak -->. Pages are numbered.";

export const createActions: Action[] = [
  defineAction({
    name: "create_docx",
    keywords: "word",
    description: `Make or write a Word document, such as a report, letter or memo, ${MARKDOWN}`,
    input: ProseInput,
    plan: (input, scope) => planProse("createDocx", input, scope),
  }),
  defineAction({
    name: "create_pdf",
    keywords: "export convert",
    description: `Make or write a PDF document, such as a report or invoice, ${MARKDOWN}`,
    input: ProseInput,
    plan: (input, scope) => planProse("createPdf", input, scope),
  }),
  defineAction({
    name: "create_xlsx",
    keywords: "excel spreadsheet workbook convert",
    description: `Make or write a new Excel workbook (spreadsheet), with its formulas computed. ${CELLS}`,
    input: z.strictObject({ path: Path, sheets: z.array(SheetInput).min(1).max(255) }),
    plan: ({ path, sheets }, scope) =>
      delivery(targetPath(path, ".xlsx", scope), scope, {
        make: ({ signal }) => runJob(scope.host, "createXlsx", { sheets }, signal),
      }),
  }),
  defineAction({
    name: "create_pptx",
    keywords: "powerpoint",
    description:
      "Make or write a PowerPoint presentation (slide deck). A slide with only a title and subtitle is a cover or " +
      "section. Others take bullets, and one of right, table, chart or image. What does not fit goes on to another slide.",
    input: DeckInput,
    plan: planSlides,
  }),
  defineAction({
    name: "create_zip",
    description: "Make a ZIP archive: compress and pack files and folders.",
    input: z.strictObject({ path: Path, files: z.array(Path).min(1).describe("Files and folders") }),
    async plan({ path, files }, scope) {
      const { planZip } = await import("./archive.ts");
      return planZip(
        targetPath(path, ".zip", scope),
        files.map((file) => existingPath(file, scope)),
        scope,
      );
    },
  }),
  defineAction({
    name: "extract_zip",
    description: "Unzip: unpack a ZIP archive into a folder, by default one named after it.",
    input: z.strictObject({ path: Path, to: Path.optional(), overwrite: z.boolean().optional() }),
    plan: async (input, scope) => (await import("./unpack.ts")).planUnpack(input, scope),
  }),
];
