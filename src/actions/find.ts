import * as z from "zod";
import { abortable } from "../host/abortable.ts";
import { Failure } from "../host/failure.ts";
import { type Action, defineAction } from "./action.ts";
import { toolSpec } from "./registry.ts";

const SHOWN = 5;
const NAMED = 15;
const FILLER = /\b(an?|the|to|in|into|on|of|for|from|with|by|and|or|my)\b/g;
/** Verbs that models and the actions' names use for one another. */
const SAME_VERBS = [
  "create make generate build add new",
  "edit update modify change",
  "delete remove cancel",
  "list show",
].map(words);

export const findTools = defineAction({
  name: "find_tools",
  description:
    "Search for more tools, then call them with use_tool. There are tools to create and edit Word, Excel, PowerPoint, " +
    "PDF and ZIP files, run SQL on CSV and Excel, find duplicate files, download, call APIs, drive a browser, control the screen and apps, " +
    "read and send email, send to Discord and Telegram, schedule jobs, keep a board and goals, and use MCP servers.",
  input: z.strictObject({ query: z.string().min(1) }),
  plan: ({ query }, { actions }) => ({
    summary: `Find tools for "${query}"`,
    effects: [],
    async run({ signal }) {
      const advertised = new Set(actions.advertised());
      const all = await abortable(actions.all(), signal);
      const ranked = rank(
        all.filter(({ name }) => name !== "find_tools" && name !== "use_tool"),
        query,
      );
      if (ranked.length === 0) return { text: "No tool matches. Try other words, in English." };
      const others = ranked.slice(SHOWN, SHOWN + NAMED).map(({ name }) => name);
      const lines = ranked.slice(0, SHOWN).map((action) => {
        const { name, description, schema } = toolSpec(action);
        return advertised.has(action)
          ? `${name}: you have this one already.`
          : `${name}: ${description}\ninput: ${JSON.stringify(schema)}`;
      });
      return { text: [...lines, ...(others.length > 0 ? [`Also: ${others.join(", ")}`] : [])].join("\n\n") };
    },
  }),
});

const Use = z.strictObject({ name: z.string(), input: z.looseObject({}).default({}) });

/** The tool list stays the same all through a conversation, so found tools are called through this one. */
export const useTool = defineAction({
  name: "use_tool",
  description: "Call a tool that find_tools showed.",
  input: Use,
  plan() {
    throw new Failure('use_tool takes {"name": "the tool", "input": {its arguments}}.');
  },
});

/** The call that a `use_tool` call stands for; any other call as it is. */
export function unwrap<Call extends { name: string; input: unknown }>(call: Call): Call {
  return call.name === useTool.name ? { ...call, ...Use.safeParse(call.input).data } : call;
}

function words(text: string): string[] {
  const spaced = text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").toLowerCase();
  return (
    spaced
      .replaceAll("_", " ")
      .replace(FILLER, "")
      .match(/\p{Script=Han}|[\p{L}\p{N}]+/gu) ?? []
  ).map((word) => word.replace(/(?<=.{3})(ing|es|e|s|ed)$/, ""));
}

/** Rare words count most, and a word counts more in the name than in the keywords, and least in the description. */
function rank(actions: Action[], query: string): Action[] {
  const indexed = actions.map((action) => ({
    action,
    weights: new Map([
      ...words(action.description).map((word) => [word, 1] as const),
      ...words(action.keywords ?? "").map((word) => [word, 1.5] as const),
      ...words(action.name).map((word) => [word, 2] as const),
    ]),
    score: query.includes(action.name) ? 100 + action.name.length : 0,
  }));
  for (const word of new Set(words(query))) {
    const alike = SAME_VERBS.find((verbs) => verbs.includes(word)) ?? [word];
    const hits = indexed.filter(({ weights }) => alike.some((each) => weights.has(each)));
    const rarity = Math.log(1 + indexed.length / hits.length);
    for (const hit of hits) hit.score += rarity * Math.max(...alike.map((each) => hit.weights.get(each) ?? 0));
  }
  return indexed
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ action }) => action);
}
