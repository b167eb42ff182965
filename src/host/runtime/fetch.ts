// Web `fetch` has no word for proxies or certificates, and each runtime has its own.
import { isBun } from "./runtime.ts";

declare const Deno: { createHttpClient(options: object): { close(): void } };

export interface Passage {
  /** Without one the connection is direct, whatever the environment says. */
  proxy?: string;
  /** Every trusted certificate, in PEM. Without it, the runtime's own. */
  ca?: string[];
}

export interface Transport {
  fetch(url: URL, init: RequestInit, passage: Passage): Promise<Response>;
}

export function createTransport(): Transport {
  if (isBun) {
    return {
      // Bun would give up after five quiet minutes, and a local model may need longer. Callers bring a signal.
      fetch: (url, init: BunFetchRequestInit, { proxy, ca }) =>
        fetch(url, {
          timeout: false,
          ...init,
          proxy: proxy ? { url: proxy, respectNoProxy: false } : false,
          tls: ca ? { ca, ...init.tls } : init.tls,
        }),
    };
  }
  const clients = new Map<string, { ca?: string[]; client: unknown }>();
  return {
    fetch(url, init, { proxy, ca }) {
      const port = Number(url.port || (url.protocol === "https:" ? 443 : 80));
      // Deno has no way to say "no proxy", but it can be told where to connect.
      const via = proxy ? { url: proxy } : { transport: "tcp", hostname: url.hostname.replace(/^\[|\]$/g, ""), port };
      const key = JSON.stringify(via);
      if (!clients.has(key) || clients.get(key)?.ca !== ca)
        clients.set(key, { ca, client: Deno.createHttpClient({ caCerts: ca, proxy: via }) });
      return fetch(url, { ...init, client: clients.get(key)?.client } as RequestInit);
    },
  };
}
