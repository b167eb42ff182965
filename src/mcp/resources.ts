import * as z from "zod";
import type { Outcome } from "../actions/action.ts";
import type { Connection } from "./connection.ts";
import { type Caller, MOST_ITEMS } from "./link.ts";
import { Contents, readBlocks } from "./results.ts";

const Read = z.looseObject({ contents: z.array(Contents) });

export function listResources(connection: Connection, caller: Caller): Promise<Outcome> {
  return connection.use(async (link) => {
    if (!link.offers("resources")) return { text: "It has no resources." };
    const [resources, templates] = await Promise.all([
      link.list("resources/list", "resources", caller),
      // Many servers with resources do not know this request.
      link.list("resources/templates/list", "resourceTemplates", caller).catch(() => ({ items: [] })),
    ]);
    const lines = [...resources.items, ...templates.items].map((item) =>
      JSON.stringify(item, ["uri", "uriTemplate", "name", "description", "mimeType"]),
    );
    if (resources.more) lines.push(`[The list goes on, and Mori takes at most ${MOST_ITEMS}.]`);
    return { text: lines.join("\n") || "It has no resources." };
  }, caller);
}

export async function readResource(connection: Connection, uri: string, caller: Caller): Promise<Outcome> {
  const { contents } = await connection.request({ method: "resources/read", params: { uri } }, Read, caller);
  const { text, images } = await readBlocks(contents.map((resource) => ({ type: "resource", resource }) as never));
  return { text: text || "[The resource is empty.]", images };
}
