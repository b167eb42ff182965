import * as z from "zod";
import { CellInput, Path, Text } from "../create/specs.ts";

export const WorkbookInput = z.strictObject({
  path: Path,
  sheet: z.string().optional(),
  add_sheet: Text.min(1).optional().describe("The name of a blank sheet to add, which sheet then defaults to"),
  cells: z.record(z.string(), CellInput).optional().describe('{"B2": 120, "Totals!C3": {"formula": "=B2*2"}}'),
  add_rows: z
    .array(z.array(CellInput).max(16_384))
    .max(200_000)
    .optional()
    .describe(
      "Each from column A. They go below the data and above its total, with the formats of the row above, and its formulas where a cell is null",
    ),
  after_row: z.int().min(0).optional(),
  extend_ranges: z.boolean().optional().describe("false keeps sums, names and charts from taking in the new rows"),
});
export type WorkbookEdit = Omit<z.infer<typeof WorkbookInput>, "path">;

const Placed = z.strictObject({
  text: Text.min(1),
  page: z.int().min(1).default(1),
  after: z.string().min(1).optional().describe("A printed label to write beside, in place of x and y"),
  x: z.number().optional(),
  y: z.number().optional().describe("The baseline, in points from the top"),
  size: z.number().min(4).max(144).default(10),
});
export type Placed = z.infer<typeof Placed>;

export const FormInput = z.strictObject({
  path: Path,
  fields: z.record(z.string(), z.union([Text, z.number(), z.boolean(), z.array(Text)])).optional(),
  texts: z.array(Placed).optional().describe("To write on a form without fields"),
  to: Path.optional().describe("Saves a copy"),
});
export type FormEdit = Pick<z.infer<typeof FormInput>, "fields" | "texts">;
