import { builtins } from "../actions/builtins.ts";
import { createRegistry } from "../actions/registry.ts";
import { upkeepOnClose } from "../actions/upkeep.ts";
import { agentActions } from "../agent/actions.ts";
import { Agent } from "../agent/agent.ts";
import { openHost } from "../host/host.ts";
import { sweepOrphans } from "../host/processes.ts";
import { attachConnections } from "./connections.ts";

/** Everything that a turn or an action needs. It listens on nothing and starts nothing. */
export function openEngine(env: NodeJS.ProcessEnv): Agent {
  const host = openHost(env);
  host.settings.get();
  sweepOrphans(host);
  host.use(upkeepOnClose);
  const agent = new Agent(host, createRegistry([builtins, agentActions]));
  attachConnections(agent);
  return agent;
}
