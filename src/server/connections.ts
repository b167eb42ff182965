import type { Agent } from "../agent/agent.ts";
import { openConnections } from "../mcp/connections.ts";
import { errorText } from "../mcp/foreign.ts";

/** Gives the agent the tools and prompts of the configured MCP servers, without connecting to any. */
export function attachConnections({ host, actions, commandSources }: Agent): void {
  const connections = host.use(openConnections);
  actions.add(connections);
  commandSources.push(() => connections.prompts());
}

/**
 * Connects to every configured MCP server. Resolves when each is ready, has failed or has used up its budget,
 * with a message for each that cannot be used.
 */
export async function connectAll({ host }: Agent): Promise<string[]> {
  const connections = host.use(openConnections);
  await connections.connectAll();
  const failed = connections.list().filter(({ status }) => status === "error");
  const problems = failed.map((connection) => errorText(connection, connection.error));
  return connections.error ? [connections.error, ...problems] : problems;
}
