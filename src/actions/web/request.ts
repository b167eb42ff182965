import { explain, Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { isBun } from "../../host/runtime/runtime.ts";
import type { RunContext } from "../action.ts";
import { formatSize } from "../files/bytes.ts";
import type { Scope } from "../scope.ts";
import { isWeb } from "./address.ts";
import { approach } from "./approach.ts";

const MOST_REDIRECTS = 10;
const SILENCE_MS = 30_000;
const MOST_BYTES = 64 * 2 ** 20;
const HEADERS = {
  "user-agent": "Mozilla/5.0 (compatible; Mori)",
  accept: "text/markdown, text/html;q=0.9, */*;q=0.8",
};

export interface Sending {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
}

export interface Reply {
  url: URL;
  status: number;
  ok: boolean;
  headers: Headers;
  /** Fails when the server falls silent or breaks off. */
  body: AsyncIterable<Uint8Array>;
  /** Lets go of a body that will not be read. */
  drop(): void;
}

/** Requests an address that the gate has allowed, and gates each redirect before it is followed. */
export async function request(first: URL, sending: Sending, scope: Scope, context: RunContext): Promise<Reply> {
  // Consent and sign-in redirects loop unless their cookies come back.
  const cookies = new Map<string, Map<string, string>>();
  let url = first;
  let addresses = await approach(url, first, scope, context);
  for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
    const jar = cookies.get(url.origin) ?? new Map<string, string>();
    cookies.set(url.origin, jar);
    const headers = { ...(jar.size > 0 && { cookie: [...jar.values()].join("; ") }), ...sending.headers };
    const reply = await exchange(scope.host, url, { ...sending, headers }, context.signal, addresses);
    const location = reply.headers.get("location");
    if (![301, 302, 303, 307, 308].includes(reply.status) || !location) return reply;
    reply.drop();
    for (const [pair = ""] of reply.headers.getSetCookie().map((cookie) => cookie.split(";")))
      jar.set(pair.split("=")[0] ?? "", pair);

    const next = URL.parse(location, url);
    if (!next || !isWeb(next)) throw new Failure(`${url.host} redirects to something that is not a web address.`);
    if (reply.status < 307) sending = { headers: sending.headers };
    if (next.origin !== url.origin) {
      sending = { ...sending, headers: {} };
      addresses = await approach(next, first, scope, context);
      if (sending.method && sending.method !== "GET") {
        const effects = [{ kind: "send" as const, via: "http", to: [next.host] }];
        await context.permit({ summary: `${sending.method} ${next.href}`, preview: sending.body, effects });
      }
    }
    url = next;
  }
  throw new Failure(`${first.href} redirects over ${MOST_REDIRECTS} times. Try browser_open.`);
}

/** One request, with no gate and no redirects. */
export async function exchange(
  host: Host,
  url: URL,
  sending: Sending,
  stop: AbortSignal,
  addresses: URL[] = [],
): Promise<Reply> {
  const ending = new AbortController();
  const silent = new Failure(`${url.host} sent nothing for ${SILENCE_MS / 1000} seconds.`);
  const watch = (): NodeJS.Timeout => setTimeout(() => ending.abort(silent), SILENCE_MS);
  let timer = watch();
  const drop = (): void => {
    clearTimeout(timer);
    ending.abort();
  };
  const failure = (error: unknown, what: string): unknown =>
    ending.signal.reason === silent
      ? silent
      : error instanceof Failure
        ? error
        : new Failure(`${what} (${explain(error).replace(/\. For more information.*/s, "")}).`);

  const headers = new Headers(HEADERS);
  for (const [name, value] of Object.entries(sending.headers ?? {})) headers.set(name, value);
  // A name could resolve elsewhere the second time. HTTPS has its certificate against that, and a proxy its own DNS.
  const pinned = isBun && url.protocol === "http:" && !host.network.proxyFor(url) && addresses.length > 0;
  if (pinned) headers.set("host", url.host);
  const target = pinned ? (addresses.find(({ hostname }) => !hostname.startsWith("[")) ?? addresses[0]) : url;
  const signal = AbortSignal.any([stop, ending.signal]);
  const response = await host.network
    .fetch(target ?? url, { ...sending, headers, signal, redirect: "manual" })
    .catch((error) => Promise.reject(failure(error, `Cannot reach ${url.host}`)))
    // An approval may be pending before the body is read, and that is not the server's silence.
    .finally(() => clearTimeout(timer));

  async function* body(): AsyncGenerator<Uint8Array> {
    timer = watch();
    try {
      for await (const chunk of response.body ?? []) {
        timer.refresh();
        yield chunk;
      }
    } catch (error) {
      throw failure(error, `${url.host} broke off its answer`);
    } finally {
      drop();
    }
  }
  return { url, status: response.status, ok: response.ok, headers: response.headers, body: body(), drop };
}

export async function readAll({ url, body }: Reply): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MOST_BYTES)
      throw new Failure(`${url.href} is over the limit of ${formatSize(MOST_BYTES)}. Save it with download_file.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
