import { mkdirSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { type Database, openDatabase } from "./database.ts";
import { createEmitter, type Emitter } from "./emitter.ts";
import { explain } from "./failure.ts";
import { createLog, type Log } from "./log.ts";
import { createNetwork, type Network } from "./network.ts";
import { openPorts, type Ports } from "./ports.ts";
import { openSecrets, type Secrets } from "./secrets.ts";
import { openSettings, type SettingsStore } from "./settings.ts";

/** A kind of stored thing that screens show, announced when it changes so that they fetch it again. */
export type Topic =
  | "sessions"
  | "settings"
  | "providers"
  | "grants"
  | "undo"
  | "connections"
  | "board"
  | "goals"
  | "memory"
  | "messaging"
  | "schedules"
  | "window";

/** What Mori needs for itself. Code reads the environment and the user's folders from here, never from the process. */
export interface Host {
  /** The data folder. */
  readonly home: string;
  readonly userHome: string;
  readonly temp: string;
  readonly env: NodeJS.ProcessEnv;
  readonly db: Database;
  readonly settings: SettingsStore;
  readonly secrets: Secrets;
  readonly network: Network;
  readonly log: Log;
  readonly changes: Emitter<Topic>;
  /** Ports that Mori listens on; actions may not reach them. */
  readonly ports: Ports;
  /** This host's one instance of something, made on first use. Its `close`, if any, runs when the host closes. */
  use<T>(create: (host: Host) => T): T;
  close(): Promise<void>;
}

export function openHost(env: NodeJS.ProcessEnv): Host {
  const userHome = (process.platform === "win32" ? env.USERPROFILE : env.HOME) || homedir();
  const home = resolve(env.MORI_HOME || defaultHome(userHome, env));
  mkdirSync(home, { recursive: true, mode: 0o700 });

  const changes = createEmitter<Topic>();
  const settings = openSettings(join(home, "settings.json"), () => changes.emit("settings"));
  const secrets = openSecrets(home, env);
  const instances = new Map<unknown, unknown>();

  const host: Host = {
    home,
    userHome,
    temp: env.TMPDIR || tmpdir(),
    env,
    db: openDatabase(join(home, "mori.db")),
    settings,
    secrets,
    network: createNetwork(settings, env),
    log: createLog(join(home, "mori.log"), secrets.mask),
    changes,
    ports: openPorts(home),
    use<T>(create: (host: Host) => T): T {
      if (!instances.has(create)) instances.set(create, create(host));
      return instances.get(create) as T;
    },
    async close() {
      for (const instance of [...instances.values()].reverse()) {
        try {
          await (instance as { close?(): unknown } | undefined)?.close?.();
        } catch (error) {
          host.log(`While closing: ${explain(error)}`);
        }
      }
      host.db.close();
    },
  };
  return host;
}

function defaultHome(userHome: string, env: NodeJS.ProcessEnv): string {
  if (process.platform === "darwin") return join(userHome, "Library", "Application Support", "Mori");
  if (process.platform === "win32") return join(env.APPDATA || join(userHome, "AppData", "Roaming"), "Mori");
  return join(env.XDG_DATA_HOME || join(userHome, ".local", "share"), "mori");
}
