import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { identify, isAlive } from "./identity.ts";

export interface Ports {
  add(port: number): void;
  delete(port: number): void;
  has(port: number): boolean;
}

/** The ports of every living Mori on one data folder: a file for each, which names its process. */
export function openPorts(home: string): Ports {
  const folder = join(home, "ports");
  const file = (port: number): string => join(folder, String(port));
  return {
    add(port) {
      mkdirSync(folder, { recursive: true });
      writeFileSync(file(port), identify(process.pid) ?? "");
    },
    delete: (port) => rmSync(file(port), { force: true }),
    has(port) {
      try {
        return isAlive(readFileSync(file(port), "utf8"));
      } catch {
        return false;
      }
    },
  };
}
