// Which of the servers' tools go into every request.
import type { Action } from "../actions/action.ts";
import { toolSpec } from "../actions/registry.ts";
import type { Connection } from "./connection.ts";
import { type Find, listResources, listTools, readResource, signIn } from "./helpers.ts";

/** Characters of schema, at about four to a token. */
const ROOM = 32_000;
/** What small servers may still take once the whole does not fit. */
const SPARE_ROOM = 1200;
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
      !connection.catalog || connection.catalog.tools.some(({ flaw }) => flaw || !whole.includes(connection)),
  );
  const reachable = hidden.filter(({ catalog, status, needsSignIn }) => catalog || status !== "error" || needsSignIn);
  const stocked = connections.filter(({ catalog }) => catalog?.hasResources);
  const directory = listTools(reachable, find);
  const resources = [listResources(stocked, find), readResource(find)];
  return {
    advertised: [
      ...whole.flatMap(({ catalog }) => catalog?.tools.filter(({ flaw }) => !flaw) ?? []),
      ...(reachable.length > 0 ? [directory] : []),
      ...(stocked.length > 0 ? resources : []),
    ],
    helpers: connections.length > 0 ? [directory, ...resources, signIn(find)] : [],
  };
}

/** The servers that are advertised, each whole or not at all. */
function fitting(connections: Connection[]): Connection[] {
  const count = connections.reduce((sum, { catalog }) => sum + (catalog?.tools.length ?? 0), 0);
  const sizes = connections.map((connection) => {
    const tools = connection.catalog?.tools.filter(({ flaw }) => !flaw) ?? [];
    return { connection, size: tools.length > MOST_TOOLS ? Infinity : JSON.stringify(tools.map(toolSpec)).length };
  });
  if (count <= MOST_TOOLS && sizes.reduce((sum, { size }) => sum + size, 0) <= ROOM) return connections;
  let left = SPARE_ROOM;
  return sizes
    .sort((a, b) => a.size - b.size)
    .filter(({ size }) => {
      left -= size;
      return left >= 0;
    })
    .map(({ connection }) => connection);
}
