import { openConnections } from "../../mcp/connections.ts";
import { openEndpoint } from "../../mcp/server/endpoint.ts";
import type { Service } from "./service.ts";

/** Lets the window load before the SDK does and the servers start. */
const HEAD_START_MS = 150;

export const startMcp: Service = (agent) => {
  const { host } = agent;
  const endpoint = host.use(openEndpoint);
  endpoint.busy = () => agent.busy().length > 0;
  const { error } = endpoint.apply();
  if (error) host.log(`Mori's MCP server did not start: ${error}`);
  const timer = setTimeout(() => host.use(openConnections).connectAll(), HEAD_START_MS);
  return () => {
    clearTimeout(timer);
    endpoint.close();
  };
};
