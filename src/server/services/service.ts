import type { Agent } from "../../agent/agent.ts";

type Stop = () => void | Promise<void>;

/** Work that goes on while the server runs. It starts once the server listens, and returns what ends it. */
export type Service = (agent: Agent) => Stop | Promise<Stop>;
