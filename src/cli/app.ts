// `mori` and `mori --headless`: start the engine, or join the one that runs already.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Agent } from "../agent/agent.ts";
import { Failure } from "../host/failure.ts";
import { PortInUse } from "../host/runtime/runtime.ts";
import { openEngine } from "../server/engine.ts";
import { addressOf, announce, findRunning, knock, type Running } from "../server/instance.ts";
import { DEFAULT_PORT, type RunningServer, startServer } from "../server/server.ts";
import { interruption } from "./lifetime.ts";
import { EXIT, readFlags, UsageError } from "./usage.ts";

const FLAGS = { headless: { type: "boolean" }, port: { type: "string" }, window: { type: "boolean" } } as const;

/** How long the winner of two starts at once may take to record itself. */
const RACE_MS = 300;

export async function main(args: string[]): Promise<number> {
  const { values } = readFlags(args, FLAGS, 0);
  if (values.window) return (await import("../webview/window.ts")).runWindow();
  if (values.port !== undefined && !(/^\d+$/.test(values.port) && Number(values.port) <= 65535))
    throw new UsageError(`"${values.port}" is not a port number.`);

  const desktop = values.headless ? undefined : await import("./desktop.ts");
  const signal = interruption();
  let started: RunningServer | Running;
  let agent: Agent;
  try {
    agent = openEngine(process.env);
    started = await startOrFind(agent, values.port === undefined ? undefined : Number(values.port));
  } catch (error) {
    if (desktop) return desktop.showTrouble(error, signal);
    throw error;
  }

  if ("key" in started) {
    const { softwareRendering } = agent.host.settings.get();
    await agent.close();
    if (desktop) await desktop.joinRunning(started, softwareRendering, signal);
    else console.log(`Mori is running already. Open ${(await knock(started, false)).address}`);
    return EXIT.done;
  }

  const withdraw = announce(started);
  try {
    if (!desktop) console.log(`Mori is running. Open ${addressOf(started)}`);
    await (desktop ? desktop.runDesktop(started, signal) : signal.aborted || once(signal, "abort"));
  } finally {
    withdraw();
    for (const session of agent.busy()) {
      const text = "Mori was closed before this was finished. Send “continue” to take it up again.";
      agent.turn(session)?.thread.append({ kind: "notice", text });
    }
    await started.close();
  }
  return EXIT.done;
}

async function startOrFind(agent: Agent, port: number | undefined): Promise<RunningServer | Running> {
  try {
    return findRunning(agent.host, port) ?? startServer(agent, port ?? DEFAULT_PORT);
  } catch (error) {
    if (!(error instanceof PortInUse)) throw error;
    await sleep(RACE_MS);
    const running = findRunning(agent.host, port);
    if (running) return running;
    throw new Failure(
      `Port ${port ?? DEFAULT_PORT} is in use by another program. Stop that program, or start Mori with --port and another number.`,
    );
  }
}
