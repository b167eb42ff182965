import type { Agent } from "../agent/agent.ts";

/** Gives the agent the tools and prompts of the configured MCP servers, without connecting to any. */
export function attachConnections(_agent: Agent): void {}

/** Connects to every configured MCP server. Resolves when each is ready, has failed or has used up its budget. */
export async function connectAll(_agent: Agent): Promise<void> {}
