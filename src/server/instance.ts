// How a second start finds the engine that already runs on the same data folder, and gets a way in.
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { identify, isAlive } from "../host/identity.ts";
import type { Server } from "./route.ts";

/** Kept in the data folder, where only its owner can read it. */
export interface Running {
  identity: string;
  port: number;
  /** Good for this run alone, so that a record left by a crash gives nothing to whoever has the port next. */
  key: string;
}

export interface Welcome {
  /** It holds a one-time code. */
  address: string;
  /** The running engine has a window of its own, and has brought it to the front. */
  shown: boolean;
}

export interface Instance {
  key: string;
  /** Set by the start that owns a window. */
  show?(): void;
}

export function thisInstance(): Instance {
  return { key: randomBytes(32).toString("base64url") };
}

export function addressOf({ port, access }: Server): string {
  return `http://127.0.0.1:${port}/#code=${access.newCode()}`;
}

/** Records that this engine runs, and returns what takes the record away. */
export function announce({ agent: { host }, port }: Server): () => void {
  const path = join(host.home, "running", `${port}.json`);
  const running: Running = { identity: identify(process.pid) ?? "", port, key: host.use(thisInstance).key };
  mkdirSync(join(host.home, "running"), { recursive: true });
  writeFileSync(path, JSON.stringify(running), { mode: 0o600 });
  return () => rmSync(path, { force: true });
}

/** The engine that runs on that port or, with none given, on any. */
export function findRunning({ home }: Host, port: number | undefined): Running | undefined {
  const folder = join(home, "running");
  const records = existsSync(folder) ? readdirSync(folder).flatMap((name) => readLive(join(folder, name))) : [];
  return records.find((running) => port === undefined || running.port === port);
}

function readLive(path: string): Running[] {
  try {
    const running: Running = JSON.parse(readFileSync(path, "utf8"));
    if (isAlive(running.identity)) return [running];
    rmSync(path);
  } catch {
    // It is being written or removed just now.
  }
  return [];
}

export async function knock({ port, key }: Running, show: boolean): Promise<Welcome> {
  // Not fetch, which would send this through a proxy that the environment names.
  const { request } = await import("node:http");
  const { json } = await import("node:stream/consumers");
  return new Promise((resolve, reject) => {
    const silent = (): void =>
      reject(new Failure(`Mori is running on port ${port}, but does not answer. End it, and start it again.`));
    const options = {
      method: "POST",
      headers: { authorization: `Bearer ${key}` },
      signal: AbortSignal.timeout(10_000),
    };
    request(`http://127.0.0.1:${port}/knock${show ? "?show=1" : ""}`, options, (response) => {
      if (response.statusCode === 200) json(response).then((welcome) => resolve(welcome as Welcome), silent);
      else silent();
    })
      .on("error", silent)
      .end();
  });
}
