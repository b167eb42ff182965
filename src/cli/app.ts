import { once } from "node:events";
import { openEngine } from "../server/engine.ts";
import { DEFAULT_PORT, startServer } from "../server/server.ts";
import { interruption } from "./lifetime.ts";
import { EXIT, readFlags, UsageError } from "./usage.ts";

export async function main(args: string[]): Promise<number> {
  const { values } = readFlags(args, { headless: { type: "boolean" }, port: { type: "string" } }, 0);
  const port = Number(values.port ?? DEFAULT_PORT);
  if (!Number.isInteger(port) || port < 0 || port > 65535)
    throw new UsageError(`"${values.port}" is not a port number.`);

  const server = startServer(openEngine(process.env), port);
  const interrupted = once(interruption(), "abort");
  console.log(`Mori is running. Open http://127.0.0.1:${server.port}/#code=${server.access.newCode()}`);
  await interrupted;
  await server.close();
  return EXIT.done;
}
