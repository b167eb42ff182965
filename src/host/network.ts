import { homedir } from "node:os";
import { errorCode, Failure } from "./failure.ts";
import { createTransport } from "./runtime/fetch.ts";
import type { SettingsStore } from "./settings.ts";

export type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>;

export interface Network {
  /** Every HTTP request that Mori makes itself goes through here. */
  fetch: Fetch;
  /** Throws when the offline switch forbids reaching this host. For connections that are not HTTP. */
  assertReachable(hostname: string): void;
  /** The proxy that a request to this address goes through, if any. */
  proxyFor(url: URL): string | undefined;
  /** Every trusted certificate in PEM, the system's and `caFile` included. For connections that are not HTTP. */
  certificates(): Promise<string[]>;
}

const REDIRECTS = [301, 302, 303, 307, 308];
const MOST_REDIRECTS = 20;

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[?::1\]?)$/i.test(hostname);
}

/** Whether a request failed because the server's certificate was not accepted. */
export function isUntrusted(error: unknown): boolean {
  const { message, cause } = error as Error;
  return /certificate|CERT_|_CERT|UNABLE_TO_VERIFY/.test(`${errorCode(error)} ${message} ${cause}`);
}

export function createNetwork(settings: SettingsStore, env: NodeJS.ProcessEnv): Network {
  const transport = createTransport();
  let trusted: { caFile?: string; ca: string[] } | undefined;

  function assertReachable(hostname: string): void {
    if (!isLoopback(hostname) && settings.get().offline) {
      throw new Failure(`Mori is offline, so it did not contact ${hostname}. Turn off "offline" in Settings.`);
    }
  }

  function proxyFor(url: URL): string | undefined {
    const variable = (name: string): string | undefined => env[name] || env[name.toUpperCase()];
    if (isLoopback(url.hostname) || isExempt(url, variable("no_proxy") ?? "")) return undefined;
    const proxy = settings.get().proxy ?? variable(`${url.protocol.slice(0, -1)}_proxy`) ?? variable("all_proxy");
    return proxy && !proxy.includes("://") ? `http://${proxy}` : proxy || undefined;
  }

  async function certificates(): Promise<string[]> {
    const caFile = settings.get().caFile?.replace(/^~(?=[\\/])/, () => env.HOME ?? homedir());
    if (!trusted || trusted.caFile !== caFile)
      trusted = { caFile, ca: (await import("./certificates.ts")).trustedCertificates(caFile) };
    return trusted.ca;
  }

  async function send(url: URL, init: RequestInit): Promise<Response> {
    assertReachable(url.hostname);
    const proxy = proxyFor(url);
    if (url.protocol !== "https:") return transport.fetch(url, init, { proxy });
    if (trusted || settings.get().caFile) return transport.fetch(url, init, { proxy, ca: await certificates() });
    // Reading the system's store is slow, so it waits for a certificate that needs it. Nothing was sent by then.
    return transport.fetch(url, init, { proxy }).catch(async (error: unknown) => {
      if (!isUntrusted(error)) throw error;
      return transport.fetch(url, init, { proxy, ca: await certificates() });
    });
  }

  /** Follows redirects itself, so that the offline switch and the proxy apply to each address. */
  async function follow(url: URL, init: RequestInit, hops = 0): Promise<Response> {
    if (init.redirect === "manual" || init.redirect === "error") return send(url, init);
    const response = await send(url, { ...init, redirect: "manual" });
    const location = REDIRECTS.includes(response.status) && response.headers.get("location");
    if (!location) return response;
    await response.body?.cancel();
    const next = URL.parse(location, url.href);
    if (!next || !/^https?:$/.test(next.protocol) || hops >= MOST_REDIRECTS) {
      throw new Failure(`${url.origin} redirects without end, or not to a web address. Check the address.`);
    }
    const headers = new Headers(init.headers);
    if (next.origin !== url.origin) for (const name of ["authorization", "cookie", "host"]) headers.delete(name);
    const method = init.method?.toUpperCase();
    const becomesGet = response.status === 303 ? method !== "HEAD" : response.status < 303 && method === "POST";
    if (becomesGet) headers.delete("content-type");
    return follow(next, { ...init, headers, ...(becomesGet && { method: "GET", body: undefined }) }, hops + 1);
  }

  return {
    assertReachable,
    proxyFor,
    certificates,
    async fetch(input, init = {}) {
      if (!(input instanceof Request)) return follow(new URL(input), init);
      const { url, method, headers, signal, redirect } = input;
      const body = input.body && (await input.arrayBuffer());
      return follow(new URL(url), { method, headers, signal, redirect, body, ...init });
    },
  };
}

/** NO_PROXY lists hosts, each with its subdomains and perhaps a port, or is `*`. */
function isExempt({ hostname, port, protocol }: URL, list: string): boolean {
  const names = [`.${hostname}`, `.${hostname}:${port || (protocol === "https:" ? 443 : 80)}`];
  return list
    .toLowerCase()
    .split(/[\s,]+/)
    .some(
      (entry) => entry === "*" || (entry !== "" && names.some((name) => name.endsWith(entry.replace(/^\*?\.?/, ".")))),
    );
}
