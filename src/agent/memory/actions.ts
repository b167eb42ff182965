import * as z from "zod";
import { defineAction } from "../../actions/action.ts";
import { saveFact } from "./facts.ts";
import { searchMemories } from "./search.ts";
import { cite, forgetMemory, getMemory } from "./store.ts";

export const remember = defineAction({
  name: "remember",
  description: "Keep one fact about the user for later conversations. replaces: the # of a fact that it contradicts.",
  input: z.strictObject({ text: z.string().min(1), replaces: z.int().optional() }),
  plan: ({ text, replaces }, { host, session }) => ({
    summary: "Remember a fact",
    preview: text,
    effects: [{ kind: "record", store: "memory" }],
    run() {
      const { id, was } = saveFact(host, { text, replaces, session, source: "asked" });
      return { text: `Remembered as #${id}${was ? `, in place of: ${was}` : "."}` };
    },
  }),
});

export const recall = defineAction({
  name: "recall",
  description: "Search remembered facts.",
  input: z.strictObject({ query: z.string(), limit: z.int().min(1).optional() }),
  plan: ({ query, limit = 10 }, { host }) => ({
    summary: `Recall "${query}"`,
    effects: [],
    run: () => ({
      text: searchMemories(host, query, "fact", limit).map(cite).join("\n") || "Nothing remembered matches.",
    }),
  }),
});

export const forget = defineAction({
  name: "forget",
  description: "Forget the fact with this #.",
  input: z.strictObject({ id: z.int() }),
  plan: ({ id }, { host }) => ({
    summary: `Forget #${id}`,
    preview: getMemory(host, id).text,
    effects: [{ kind: "record", store: "memory" }],
    run: () => ({ text: `Forgot #${forgetMemory(host, id).id}.` }),
  }),
});
