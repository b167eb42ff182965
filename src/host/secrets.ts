import { statSync } from "node:fs";
import { join } from "node:path";
import { editConfig, readConfig } from "./config.ts";
import { explain, Failure } from "./failure.ts";
import { createMasks, type Masks, passwordsIn } from "./masks.ts";
import { openKeychain } from "./runtime/keychain.ts";

/** Variables whose values are masked wherever they turn up, and never reach a child process. */
export const SECRET_VARIABLE =
  /^(MORI_TOKEN|DISCORD_WEBHOOK_URL|(DISCORD|TELEGRAM)_BOT_TOKEN|(SMTP|IMAP)_URL|ANTHROPIC_AUTH_TOKEN|\w+_API_KEY)$/;

export interface Secrets extends Masks {
  /** The environment variable of that name, else what was stored. */
  get(name: string): Promise<string | undefined>;
  /** Where a secret would come from, without reading it. */
  source(name: string): "environment" | "stored" | undefined;
  /** Where the stored secrets are, by name. */
  stored(): Record<string, "keychain" | "file">;
  /** `undefined` removes it. */
  set(name: string, value: string | undefined): Promise<void>;
  /** Brings the masks up to date with the keychain, and with what another Mori stored. Cheap when nothing changed. */
  load(): Promise<void>;
}

/** In `secrets.json`: the value itself, or when it went into the keychain. */
type Stored = Record<string, string | { keychain: number } | undefined>;

export function openSecrets(home: string, env: NodeJS.ProcessEnv, keychain = openKeychain(home, env)): Secrets {
  const [path, serverPath] = [join(home, "secrets.json"), join(home, "mcp-server.json")];
  const masks = createMasks();
  const fetched = new Map<string, Promise<string | undefined>>();
  let known: { stamp: string; stored: Stored; loaded?: Promise<unknown> } | undefined;

  function current(): NonNullable<typeof known> {
    const stamp = [path, serverPath]
      .map((file) => statSync(file, { throwIfNoEntry: false }))
      .map((file) => file && `${file.ino} ${file.mtimeMs} ${file.size}`)
      .join();
    if (known?.stamp === stamp) return known;
    const stored = (stamp.startsWith(",") ? {} : readConfig(path)) as Stored;
    for (const [name, value] of Object.entries(stored)) if (typeof value === "string") masks.hide(name, value);
    if (!stamp.endsWith(",")) masks.hide("MCP_SERVER_TOKEN", serverToken(serverPath));
    known = { stamp, stored };
    return known;
  }

  async function read(name: string): Promise<string | undefined> {
    const entry = current().stored[name];
    if (!entry || typeof entry === "string") return entry;
    const key = `${name} ${entry.keychain}`;
    if (!fetched.has(key)) fetched.set(key, fromKeychain(name));
    return fetched.get(key)?.catch((error: unknown) => {
      fetched.delete(key);
      throw error;
    });
  }

  async function fromKeychain(name: string): Promise<string | undefined> {
    try {
      if (!keychain) throw new Failure("it cannot be reached from here");
      const value = (await keychain.get(name)) ?? undefined;
      if (value) masks.hide(name, value);
      return value;
    } catch (error) {
      throw new Failure(`${name} is in the system keychain (${explain(error)}). Unlock that, or enter it again.`);
    }
  }

  for (const [name, value = ""] of Object.entries(env)) {
    if (SECRET_VARIABLE.test(name)) masks.hide(name, value);
    else if (/^(https?|all)_proxy$/i.test(name)) for (const password of passwordsIn(value)) masks.hide(name, password);
  }
  current();

  return {
    ...masks,
    get: async (name) => env[name] || read(name),
    source: (name) => (env[name] ? "environment" : current().stored[name] ? "stored" : undefined),
    stored: () =>
      Object.fromEntries(
        Object.entries(current().stored).map(([name, entry]) => [
          name,
          typeof entry === "string" ? "file" : "keychain",
        ]),
      ),
    async set(name, value) {
      const was = current().stored[name];
      if (value) masks.hide(name, value);
      const kept =
        value &&
        (await keychain?.set(name, value).then(
          () => true,
          () => false,
        ));
      const version = Math.max(Date.now(), typeof was === "object" ? was.keychain + 1 : 0);
      editConfig(path, [[[name], kept ? { keychain: version } : value || undefined]]);
      known = undefined;
      if (!kept && typeof was === "object") await keychain?.delete(name).catch(() => {});
    },
    async load() {
      const now = current();
      // A locked keychain is reported when one of its secrets is needed, not on every action.
      now.loaded ??= Promise.allSettled(Object.keys(now.stored).map(read));
      await now.loaded;
    },
  };
}

function serverToken(path: string): string {
  try {
    return String((readConfig(path) as { token?: unknown }).token ?? "");
  } catch {
    // The MCP server reports its own broken file.
    return "";
  }
}
