// The keys that people write into a server's config, and how that config is shown without them.
import { existsSync } from "node:fs";
import type { Host } from "../host/host.ts";
import { passwordsIn } from "../host/masks.ts";
import type { ServerConfig } from "./config.ts";

const SECRET_NAME = /secret|passw|(key|token|pass|auth|authorization|credentials?|cookie|(^|_)pat)$/i;
/** As in `--api-key VALUE` and `?token=VALUE`. */
const OPTION = /(?:[?&]|(?<!\S)--)([\w-]+)[= ]([^\s&-][^\s&]*)/g;
const BEARER = /\b(?:Bearer|Basic) +([\w.~+/=-]+)/g;
const DOTS = "••••••";

/** From now on they are masked in results, logs and requests to the model. */
export function hideKeys({ secrets }: Host, config: ServerConfig): void {
  for (const [name, value] of keysIn(config)) {
    // A password such as "postgres" is also a word, and masking it would garble ordinary text.
    if (!/^[a-z]{1,15}$/i.test(value)) secrets.hide(name, value);
  }
}

/** The whole of what Mori would start or contact. `masked` puts dots in place of the keys. */
export function describeTarget(config: ServerConfig, masked = true): string {
  const { command, args, env, cwd, url = "", headers } = config;
  const keys = masked ? keysIn(config).map(([, value]) => value) : [];
  const whole = (key: string): RegExp => new RegExp(`(?<=^|[\\s=:"])${RegExp.escape(key)}(?=$|[\\s@&"])`, "g");
  const shown = (word: string): string => quoted(keys.reduce((rest, key) => rest.replace(whole(key), DOTS), word));
  const named = (values: Record<string, string>, sign: string): string[] =>
    Object.entries(values).map(([name, value]) => `with ${quoted(name)}${sign}${shown(value)}`);
  const lines = command
    ? [[command, ...args].map(shown).join(" "), ...named(env, "="), ...(cwd ? [`in ${quoted(cwd)}`] : [])]
    : [shown(url), ...named(headers, ": ")];
  return lines.join("\n");
}

/** Characters that show nothing, or turn the text around, are written out. */
function quoted(word: string): string {
  if (/^[\w@%+=:,./\\~?&•-]+$/.test(word)) return word;
  return JSON.stringify(word).replace(/\p{Cf}/gu, (unseen) => `\\u{${unseen.codePointAt(0)?.toString(16)}}`);
}

function keysIn({ args, env, url = "", headers, oauth }: ServerConfig): [name: string, value: string][] {
  const words = [url, ...args, ...Object.values(env), ...Object.values(headers)];
  const line = words.join(" ");
  const named: [string, string][] = [
    ...Array.from(line.matchAll(BEARER), ([, value = ""]): [string, string] => ["TOKEN", value]),
    ...Array.from(line.matchAll(OPTION), ([, name = "", value = ""]): [string, string] => [name, value]),
    ...words
      .flatMap((word) => passwordsIn(word.replace(/^--[\w-]+=/, "")))
      .map((value): [string, string] => ["PASSWORD", value]),
    ...Object.entries({ ...env, ...headers, CLIENT_SECRET: oauth?.clientSecret ?? "" }),
  ];
  // A switch, the path of a key file and the address of a sign-in service are no secrets.
  const harmless = (value: string): boolean =>
    /^(true|false|\d?)$|^(~\/|https?:)/i.test(value) || (/^(\/|\w:\\)/.test(value) && existsSync(value));
  return named.filter(([name, value]) => SECRET_NAME.test(name) && !harmless(value));
}
