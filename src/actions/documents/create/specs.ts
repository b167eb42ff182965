// What the model gives to make a document. These schemas are shown to it, so their descriptions are its manual.
import * as z from "zod";
import { printable } from "../draft.ts";
import type { PageOptions } from "./design.ts";
import type { PicturePaths } from "./pictures.ts";

export const MOST_MARKDOWN = 5_000_000;

export const Path = z.string().min(1);
export const Text = z.string().overwrite(printable);

export const ProseInput = z.strictObject({
  path: Path,
  markdown: Text.max(MOST_MARKDOWN).optional(),
  source: Path.optional().describe("A Markdown file, in place of markdown"),
  header: Text.max(300).optional(),
  footer: Text.max(300).optional(),
  paper: z.enum(["a4", "letter"]).optional(),
  landscape: z.boolean().optional(),
});

export type ProseInput = z.infer<typeof ProseInput>;

export interface Prose extends PageOptions {
  markdown: string;
  pictures: PicturePaths;
  fontFolders: string[];
}

const Value = z.union([Text.max(32_767), z.number(), z.boolean(), z.null()]);
const Formula = Text.min(1).max(8192);
const Format = Text.max(255);

export const CellInput = z.union([
  Value,
  z.strictObject({
    value: Value.optional(),
    formula: Formula.optional(),
    format: Format.optional(),
    link: Text.optional(),
  }),
]);
export type CellInput = z.infer<typeof CellInput>;

export const CELLS =
  'A cell is a number, a date as "2026-01-31", text, null, {"formula":"=B2*C2"}, or {"value":…} with a format or link. ' +
  'Text that begins with = stays text. {row} in a formula is its own row. A format is an Excel code such as "$#,##0.00" or "0.0%".';

const ColumnInput = z.strictObject({
  header: Text,
  format: Format.optional(),
  width: z.number().min(1).max(255).optional(),
  formula: Formula.optional().describe("For each empty cell of the column"),
  total: z.boolean().optional().describe("Sum it in a last row"),
});
export type ColumnInput = z.infer<typeof ColumnInput>;

export const SheetInput = z.strictObject({
  name: Text.optional(),
  columns: z
    .array(z.union([Text, ColumnInput]))
    .max(16_384)
    .optional()
    .describe("Row 1; data starts in row 2"),
  rows: z.array(z.array(CellInput).max(16_384)).max(200_000).default([]),
});
export type SheetInput = z.infer<typeof SheetInput>;

const Bullets = z.array(Text.max(2000)).max(200);

export const SlideInput = z.strictObject({
  title: Text.min(1).max(300),
  subtitle: Text.max(300).optional(),
  bullets: Bullets.optional().describe("Two leading spaces indent; **bold** and [links](url) work"),
  right: Bullets.optional().describe("A second column of bullets"),
  table: z
    .array(
      z
        .array(z.union([Text, z.number(), z.null()]))
        .min(1)
        .max(20),
    )
    .min(1)
    .max(500)
    .optional()
    .describe("Rows, the header first"),
  chart: z
    .strictObject({
      type: z.enum(["column", "bar", "line", "area", "pie", "doughnut"]),
      labels: z
        .array(z.union([Text, z.number()]))
        .min(1)
        .max(500),
      series: z
        .array(z.strictObject({ name: Text, values: z.array(z.number().nullable()) }))
        .min(1)
        .max(12),
      format: Format.optional().describe('Such as "0%" or "$#,##0"'),
      stacked: z.boolean().optional(),
    })
    .optional(),
  image: Path.optional(),
  sources: z.array(Text).max(10).optional().describe("Addresses or names, cited at the foot"),
  notes: Text.optional(),
});
export type SlideInput = z.infer<typeof SlideInput>;

export const DeckInput = z.strictObject({
  path: Path,
  slides: z.array(SlideInput).min(1).max(500),
  template: Path.optional().describe("The user's .potx or .pptx, whose layouts, fonts and logos are used"),
});
export type DeckInput = z.infer<typeof DeckInput>;
