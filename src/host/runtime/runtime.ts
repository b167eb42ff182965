// The seam between Bun and Deno: outside this folder and the window launcher, neither is named.
import { join } from "node:path";
import { errorCode, Failure } from "../failure.ts";

declare const Deno: {
  serve(
    options: { hostname: string; port: number; onListen(): void; signal: AbortSignal },
    handler: Handler,
  ): { addr: { port: number } };
};

type Handler = (request: Request) => Response | Promise<Response>;

export const isBun = typeof Bun !== "undefined";
export const isCompiled = isBun && Bun.isStandaloneExecutable;

const sourceRoot = join(import.meta.dirname, "..", "..");

export interface Listener {
  port: number;
  close(): void;
}

export class PortInUse extends Failure {}

/** Listens on loopback only. Port 0 takes a free one. */
export function serve(port: number, handler: Handler): Listener {
  const hostname = "127.0.0.1";
  try {
    if (isBun) {
      // Bun's default idle timeout would cut a quiet event stream.
      const server = Bun.serve({ hostname, port, idleTimeout: 0, fetch: handler });
      // A process that listens runs long enough to gain from compiling its hot code.
      Bun.unsafe.setJITPolicy(1);
      return { port: server.port ?? port, close: () => void server.stop(true) };
    }
    const closing = new AbortController();
    const { addr } = Deno.serve({ hostname, port, onListen() {}, signal: closing.signal }, handler);
    return { port: addr.port, close: () => closing.abort() };
  } catch (error) {
    if (errorCode(error) !== "EADDRINUSE") throw error;
    throw new PortInUse(`Port ${port} is in use. Stop the program that holds it, or choose another port.`);
  }
}

/** A folder that the build writes under `dist/` and embeds, such as "ui". */
export function assetFolder(name: string): string {
  return isCompiled ? join(import.meta.dirname, name) : join(sourceRoot, "..", "dist", name);
}

/** The command line that starts this same Mori again. */
export function selfCommand(): [string, ...string[]] {
  if (isCompiled) return [process.execPath];
  const main = join(sourceRoot, "main.ts");
  return isBun ? [process.execPath, "--no-env-file", main] : [process.execPath, "run", "-A", main];
}
