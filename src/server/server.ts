import type { Agent } from "../agent/agent.ts";
import { closeInterrupted } from "../agent/running.ts";
import { explain } from "../host/failure.ts";
import { serve } from "../host/runtime/runtime.ts";
import { Access } from "./access.ts";
import { createApi } from "./api.ts";
import type { Server } from "./route.ts";
import { services } from "./services/index.ts";
import { EventStream } from "./stream.ts";

export const DEFAULT_PORT = 4518;

export interface RunningServer extends Server {
  /** Stops the services, the turns and their children, and closes the engine. */
  close(): Promise<void>;
}

export function startServer(agent: Agent, port: number): RunningServer {
  const { host } = agent;
  closeInterrupted(host);
  const server: Server = { agent, access: new Access(host), stream: new EventStream(agent), port };
  const listener = serve(port, createApi(server).fetch);
  server.port = listener.port;
  host.ports.add(listener.port);

  // One that fails must not take the others, or the engine, with it.
  const running = services.map(async (start) => {
    try {
      return await start(agent);
    } catch (error) {
      host.log(`${start.name} failed: ${explain(error)}`);
      return undefined;
    }
  });
  return {
    ...server,
    async close() {
      await Promise.allSettled(running.map(async (stop) => (await stop)?.()));
      server.stream.disconnect();
      listener.close();
      host.ports.delete(listener.port);
      await agent.close();
    },
  };
}
