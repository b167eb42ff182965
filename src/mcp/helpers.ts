// Mori's own actions for working with servers.
import * as z from "zod";
import { type Action, defineAction, type Outcome } from "../actions/action.ts";
import type { Connection } from "./connection.ts";
import { foreignPlan } from "./foreign.ts";
import type { Caller } from "./link.ts";

/** Throws for a name that is not configured. */
export type Find = (server: string) => Connection;

const NAMES_ROOM = 500;
const LINE = 120;

const Server = z.strictObject({ server: z.string() });

export function listTools(hidden: Connection[], find: Find): Action {
  const where = ` These servers have tools that find_tools searches and use_tool calls: ${named(hidden)}.`;
  return reading(find, {
    name: "list_mcp_tools",
    description: `List the tools of an MCP server.${hidden.length > 0 ? where : ""}`,
    input: Server,
    summary: ({ server }) => `List the tools of ${server}`,
    async read(connection, caller) {
      await connection.use(async () => {}, caller);
      const { tools = [], instructions = "" } = connection.catalog ?? {};
      const lines = tools.map(({ name, description }) => `${name}: ${description.slice(0, LINE).split("\n")[0]}`);
      return { text: `${lines.join("\n") || "It has no tools."}\n\n${instructions}`.trim().toWellFormed() };
    },
  });
}

export function listResources(stocked: Connection[], find: Find): Action {
  return reading(find, {
    name: "list_mcp_resources",
    description: `List the resources (documents, data) of an MCP server: ${named(stocked) || "none has any"}.`,
    input: Server,
    summary: ({ server }) => `List the resources of ${server}`,
    read: async (connection, caller) => (await import("./resources.ts")).listResources(connection, caller),
  });
}

export function readResource(find: Find): Action {
  return reading(find, {
    name: "read_mcp_resource",
    description: "Read a resource of an MCP server.",
    input: Server.extend({ uri: z.string() }),
    summary: ({ server, uri }) => `Read ${uri} from ${server}`,
    read: async (connection, caller, { uri }) => (await import("./resources.ts")).readResource(connection, uri, caller),
  });
}

export function signIn(find: Find): Action {
  return defineAction({
    name: "sign_in_mcp",
    description: "Sign in (OAuth log in) to a remote MCP server, in the user's browser.",
    input: Server,
    plan({ server }) {
      const connection = find(server);
      return {
        summary: `Sign in to ${server}`,
        // The person is asked once the address of the sign-in page is known.
        effects: [],
        async run(context) {
          await connection.signInWith(context);
          return { text: `Signed in to ${server}. Its tools are ready.` };
        },
      };
    },
  });
}

interface Reading<Input> extends Omit<Action<Input>, "plan"> {
  summary(input: Input): string;
  read(connection: Connection, caller: Caller, input: Input): Promise<Outcome>;
}

function reading<Input extends { server: string }>(find: Find, { summary, read, ...declared }: Reading<Input>): Action {
  return defineAction({
    ...declared,
    plan(input, scope) {
      const connection = find(input.server);
      const run = (caller: Caller): Promise<Outcome> => read(connection, caller, input);
      return foreignPlan({ connection, tool: declared.name, hint: "read-only", summary: summary(input), run }, scope);
    },
  });
}

function named(connections: Connection[]): string {
  const names = connections.map(({ name }) => name).join(", ");
  if (names.length <= NAMES_ROOM) return names;
  return `${names.slice(0, NAMES_ROOM).toWellFormed()}… (${connections.length} in all)`;
}
