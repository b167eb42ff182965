import * as z from "zod";
import { defineAction } from "../action.ts";
import { displayPath, existingPath } from "../paths.ts";

const Search = z.strictObject({
  path: z.string().default("."),
  name: z.string().optional(),
  content: z.string().optional(),
  regex: z.boolean().optional(),
});
export type Search = z.infer<typeof Search>;

export const searchFiles = defineAction({
  name: "search_files",
  description: "Find files under a folder by name (part or glob) and/or content. Skips .git and node_modules.",
  input: Search,
  plan(search, scope) {
    const path = existingPath(search.path, scope);
    const wanted = [search.name, search.content].filter(Boolean).join(" with ") || "all files";
    return {
      summary: `Search ${displayPath(path, scope)} for ${wanted}`,
      effects: [{ kind: "read", path }],
      run: async ({ signal }) => ({
        text: await (await import("./search-run.ts")).runSearch(path, search, scope, signal),
      }),
    };
  },
});
