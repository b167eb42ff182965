// What a server offers, read leniently: under the SDK's schemas one odd tool loses the whole list.
import type { Action } from "../actions/action.ts";
import { explain } from "../host/failure.ts";
import type { Connection } from "./connection.ts";
import { type Link, MOST_ITEMS } from "./link.ts";
import { type Prompt, readPrompts } from "./prompts.ts";
import { type ForeignTool, foreignTool, Tool } from "./tools.ts";

export interface Catalog {
  /** By name, whatever order the server lists them in, so that requests to the model stay the same. */
  tools: ForeignTool[];
  /** Under Mori's name for each, and under `mcp__server__tool` as the two really are. */
  byName: Map<string, Action>;
  prompts: Prompt[];
  hasResources: boolean;
  instructions?: string;
  /** What was left out or set aside, and why. */
  notes(): string[];
}

export async function readCatalog(connection: Connection, link: Link): Promise<Catalog> {
  const notes: string[] = [];
  const [listed, prompts] = await Promise.all([
    link.offers("tools") ? link.list("tools/list", "tools") : { items: [], more: false },
    link.offers("prompts")
      ? readPrompts(connection, link).catch((error) => {
          notes.push(`Its prompts could not be listed: ${explain(error)}`);
          return [];
        })
      : [],
  ]);
  const named = listed.items.flatMap((item) => Tool.safeParse(item).data ?? []);
  const tools = Array.from(new Map(named.map((tool) => [tool.name, tool])).values(), (tool) =>
    foreignTool(connection, tool),
  ).sort((a, b) => (a.name < b.name ? -1 : 1));

  if (listed.more) notes.push(`Its list of tools goes on, and Mori takes at most ${MOST_ITEMS}.`);
  if (named.length < listed.items.length)
    notes.push(`Tools with no name were left out: ${listed.items.length - named.length}.`);
  return {
    tools,
    byName: new Map([
      ...tools.map((tool) => [`mcp__${connection.name}__${tool.own}`, tool] as const),
      ...tools.map((tool) => [tool.name, tool] as const),
    ]),
    prompts,
    hasResources: link.offers("resources"),
    instructions: link.instructions,
    notes: () => [
      ...notes,
      ...tools.flatMap(({ own, flaw }) => (flaw ? `${own} is reached only through tool search: ${flaw}.` : [])),
    ],
  };
}
