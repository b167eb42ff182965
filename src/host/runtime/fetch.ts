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
  const clients = new Map<string | undefined, { ca?: string[]; client: unknown }>();
  return {
    fetch(url, init, { proxy, ca }) {
      const known = clients.get(proxy);
      const client = known && known.ca === ca ? known.client : denoClient({ proxy, ca });
      clients.set(proxy, { ca, client });
      return fetch(url, { ...init, client } as RequestInit);
    },
  };
}

/** Deno has no option for a direct connection: it reads the proxy variables as it makes a client. */
function denoClient({ proxy, ca }: Passage): unknown {
  const before = process.env.NO_PROXY;
  process.env.NO_PROXY = proxy ? "" : "*,0.0.0.0/0,::/0";
  try {
    return Deno.createHttpClient({ caCerts: ca, proxy: proxy ? { url: proxy } : undefined });
  } finally {
    if (before === undefined) delete process.env.NO_PROXY;
    else process.env.NO_PROXY = before;
  }
}
