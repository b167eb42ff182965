import { join } from "node:path";
import { editConfig, readConfig } from "./config.ts";

/** Variables whose values are masked wherever they turn up, and never reach a child process. */
export const SECRET_VARIABLE =
  /^(MORI_TOKEN|DISCORD_WEBHOOK_URL|(DISCORD|TELEGRAM)_BOT_TOKEN|(SMTP|IMAP)_URL|ANTHROPIC_AUTH_TOKEN|\w+_API_KEY)$/;

/** Shorter values are placeholders, and masking them would garble ordinary text. */
const SHORTEST_SECRET = 8;

export interface Secrets {
  /** The environment variable of that name, else what was stored. */
  get(name: string): Promise<string | undefined>;
  /** Where a secret would come from, without reading it. */
  source(name: string): "environment" | "stored" | undefined;
  /** `undefined` removes it. */
  set(name: string, value: string | undefined): Promise<void>;
  /** Masks a value that is kept elsewhere, such as a token. */
  hide(name: string, value: string): void;
  mask(text: string): string;
  /** Whether the text holds a mask, as when a model echoes a masked result. */
  isMasked(text: string): boolean;
}

export function openSecrets(home: string, env: NodeJS.ProcessEnv): Secrets {
  const path = join(home, "secrets.json");
  const stored = (): Record<string, string> => readConfig(path) as Record<string, string>;
  const masks = new Map<string, string>();

  function hide(name: string, value: string | undefined): void {
    if (value && value.length >= SHORTEST_SECRET) masks.set(value, `[hidden secret ${name}]`);
  }
  for (const [name, value] of Object.entries(env)) if (SECRET_VARIABLE.test(name)) hide(name, value);
  for (const [name, value] of Object.entries(stored())) hide(name, value);

  return {
    get: async (name) => env[name] || stored()[name],
    source: (name) => (env[name] ? "environment" : stored()[name] ? "stored" : undefined),
    async set(name, value) {
      hide(name, value);
      editConfig(path, [[[name], value]]);
    },
    hide,
    mask: (text) => masks.entries().reduce((masked, [value, mask]) => masked.replaceAll(value, mask), text),
    isMasked: (text) => masks.values().some((mask) => text.includes(mask)),
  };
}
