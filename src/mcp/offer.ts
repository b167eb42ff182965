// Which of the servers' tools go into every request.
import type { Action } from "../actions/action.ts";
import { toolSpec } from "../actions/registry.ts";
import type { Connection } from "./connection.ts";
import { type Find, listResources, listTools, readResource, signIn } from "./helpers.ts";

/** Characters of schema, at about four to a token. */
const ROOM = 32_000;
/** Beside this many tools the model searches anyway, so only the smallest servers still go along. */
const VAST = 1000;
const ROOM_WHEN_VAST = 1200;
/** With Mori's own, this stays under the 128 tools that some providers take. */
const MOST_TOOLS = 80;

export interface Offer {
  advertised: Action[];
  /** Mori's own actions for working with servers. */
  helpers: Action[];
}

export function makeOffer(connections: Connection[], find: Find): Offer {
  const whole = fitting(connections);
  const hidden = connections.filter(
    (connection) =>
      !connection.catalog || connection.catalog.tools.some(({ flaw }) => !whole.includes(connection) || flaw),
  );
  const stocked = connections.filter(({ catalog }) => catalog?.hasResources);
  const directory = listTools(hidden, find);
  const resources = [listResources(stocked, find), readResource(find)];
  return {
    advertised: [
      ...whole.flatMap(({ catalog }) => catalog?.tools.filter(({ flaw }) => !flaw) ?? []),
      ...(hidden.length > 0 ? [directory] : []),
      ...(stocked.length > 0 ? resources : []),
    ],
    helpers: connections.length > 0 ? [directory, ...resources, signIn(find)] : [],
  };
}

/** The servers that are advertised, each whole or not at all, the smallest first. */
function fitting(connections: Connection[]): Connection[] {
  const measured = connections.map((connection) => {
    const tools = connection.catalog?.tools ?? [];
    const size = tools.length > MOST_TOOLS ? Number.MAX_SAFE_INTEGER : JSON.stringify(tools.map(toolSpec)).length;
    return { connection, size, count: tools.length };
  });
  let room = measured.reduce((sum, { count }) => sum + count, 0) < VAST ? ROOM : ROOM_WHEN_VAST;
  let places = MOST_TOOLS;
  const taken: Connection[] = [];
  for (const { connection, size, count } of measured.sort((a, b) => a.size - b.size)) {
    if (size > room || count > places) continue;
    room -= size;
    places -= count;
    taken.push(connection);
  }
  return taken;
}
