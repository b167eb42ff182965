import { buffer } from "node:stream/consumers";
import { Failure } from "../../../host/failure.ts";
import type { Host } from "../../../host/host.ts";
import { childEnvironment, startChild } from "../../../host/processes.ts";

const LONGEST_MS = 30_000;
const MOST_BYTES = 64 * 2 ** 20;

export interface Command {
  program: string;
  args: string[];
  stdin?: string;
  env?: NodeJS.ProcessEnv;
}

/** The program ran, and said no. */
export class ToolError extends Failure {}

/** Runs a program to its end, without a shell, and gives its output. */
export async function runTool(host: Host, command: Command, stop?: AbortSignal): Promise<Buffer> {
  const { program, args, stdin, env } = command;
  const ending = new AbortController();
  const signal = AbortSignal.any([ending.signal, ...(stop ? [stop] : [])]);
  const { process: child, exited } = startChild(host, program, args, {
    env: { ...childEnvironment(host), ...env },
    signal,
  });
  const end = (why: string): void => ending.abort(new Failure(`${program} ${why}.`));
  const timer = setTimeout(end, LONGEST_MS, "did not answer. The screen may be locked, or a program frozen");
  async function output(): Promise<Buffer> {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of child.stdout ?? []) {
      size += chunk.length;
      if (size > MOST_BYTES) end("gave more than 64 MB");
      else chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  }
  try {
    child.stdin?.on("error", () => {}).end(stdin);
    const complaint = child.stderr ? buffer(child.stderr).catch(() => "") : "";
    const printed = output().catch(() => Buffer.alloc(0));
    const { code } = await exited;
    signal.throwIfAborted();
    if (code === 0) return await printed;
    throw new ToolError(`${program} failed: ${`${await complaint}`.trim().split("\n")[0] || `status ${code}`}`);
  } finally {
    clearTimeout(timer);
  }
}
