import { Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { isLoopback } from "../../host/network.ts";
import type { Provider } from "./catalog.ts";
import { refusal, unreachable } from "./trouble.ts";

/** A provider as this user has set it up. */
export interface Endpoint {
  provider: Provider;
  baseUrl: string;
  key?: string;
}

/** The variable, else the setting, else the provider's own address. */
export function addressOf({ env, settings }: Host, provider: Provider): string | undefined {
  return env[provider.urlVariable ?? ""]?.trim() || settings.get().baseUrls[provider.id] || provider.baseUrl;
}

export function onThisMachine(address = ""): boolean {
  return isLoopback(URL.parse(address)?.hostname ?? "");
}

/** What is `given` takes the place of what is set up. */
export async function endpointOf(
  host: Host,
  provider: Provider,
  given: Partial<Omit<Endpoint, "provider">> = {},
): Promise<Endpoint> {
  const address = given.baseUrl ?? addressOf(host, provider);
  if (!address)
    throw new Failure(`The custom endpoint has no address. Enter one in Settings, or set ${provider.urlVariable}.`);
  const key = (given.key ?? (await host.secrets.get(provider.keyVariable)))?.trim() || undefined;
  if (key && /[^!-~]/.test(key)) {
    throw new Failure(`The key for ${provider.name} holds a space or a character that no key has. Copy it again.`);
  }
  return { provider, baseUrl: baseOf(provider, address), key };
}

/** People paste an address with or without `/v1`, and sometimes with the whole route. */
function baseOf({ name, format, local }: Provider, address: string): string {
  const url = URL.parse(address);
  if (!url?.protocol.startsWith("http") || url.username || url.password || url.search) {
    throw new Failure(
      `The address for ${name} must start with http:// or https://, and hold no password or query. Correct it.`,
    );
  }
  const path = url.pathname.replace(/(\/(chat\/completions|responses|messages))?\/*$/, "");
  return url.origin + (format === "anthropic" ? path.replace(/\/v1$/, "") : path || (local ? "/v1" : ""));
}

export function headersFor({ provider, key }: Endpoint): Record<string, string> {
  return {
    "content-type": "application/json",
    ...(key && { authorization: `Bearer ${key}` }),
    ...(provider.format === "anthropic" && { "anthropic-version": "2026-10-21" }),
  };
}

/** Asks the provider for something other than a reply. With a `body` it is a POST. */
export async function askJson<T>(
  host: Host,
  endpoint: Endpoint,
  url: string,
  signal: AbortSignal,
  body?: object,
): Promise<T> {
  const init = { headers: headersFor(endpoint), signal, ...(body && { method: "POST", body: JSON.stringify(body) }) };
  const response = await host.network.fetch(url, init).catch((error: unknown) => {
    throw unreachable(endpoint, error);
  });
  if (!response.ok) throw await refusal(endpoint, response);
  return response.json().catch(() => {
    throw new Failure(`${url} did not answer as a model server does. Check the address in Settings.`);
  }) as Promise<T>;
}
