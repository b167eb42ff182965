import type { Agent } from "../agent/agent.ts";
import { openEngine } from "../server/engine.ts";

/** Aborts on Ctrl+C or a request to end. A second one ends the process at once. */
export function interruption(): AbortSignal {
  const interrupted = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(name, () => (interrupted.signal.aborted ? process.exit(130) : interrupted.abort()));
  }
  return interrupted.signal;
}

/** Runs a command with the engine open, and closes it, with its children, however the command ends. */
export async function withEngine(command: (agent: Agent, signal: AbortSignal) => Promise<number>): Promise<number> {
  const agent = openEngine(process.env);
  try {
    return await command(agent, interruption());
  } finally {
    await agent.close();
  }
}
