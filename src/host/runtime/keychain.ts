import { sha256 } from "../digest.ts";
import { isBun } from "./runtime.ts";

export interface Keychain {
  get(name: string): Promise<string | null>;
  set(name: string, value: string): Promise<void>;
  delete(name: string): Promise<unknown>;
}

/** The system's keychain, with entries of its own for each data folder. Opening it touches nothing. */
export function openKeychain(home: string, env: NodeJS.ProcessEnv): Keychain | undefined {
  // With no session bus, libsecret would try to start one.
  const reachable = process.platform !== "linux" || env.DBUS_SESSION_BUS_ADDRESS;
  if (!isBun || !reachable || env.MORI_KEYCHAIN === "off") return undefined;
  const entry = (name: string): { service: string; name: string } => ({
    service: `Mori ${sha256(home).slice(0, 12)}`,
    name,
  });
  return {
    get: (name) => Bun.secrets.get(entry(name)),
    set: (name, value) => Bun.secrets.set({ ...entry(name), value }),
    delete: (name) => Bun.secrets.delete(entry(name)),
  };
}
