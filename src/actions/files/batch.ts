import * as z from "zod";
import { defineAction } from "../action.ts";

const Batch = z.strictObject({
  move: z.array(z.strictObject({ from: z.string().min(1), to: z.string().min(1) })).optional(),
  delete: z.array(z.string().min(1)).optional(),
});
export type Batch = z.infer<typeof Batch>;

export const batchFiles = defineAction({
  name: "batch_files",
  description: "Move, rename, then delete many files with one approval. Names may hold * and ?; end a folder with /.",
  input: Batch,
  plan: async (batch, scope) => (await import("./batch-plan.ts")).planBatch(batch, scope),
});
