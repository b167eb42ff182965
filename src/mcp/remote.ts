import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport, StreamableHTTPError } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { RequestOptions } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type { FetchLike } from "@modelcontextprotocol/sdk/shared/transport.js";
import { explain, Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import type { ServerConfig } from "./config.ts";
import type { Credentials } from "./credentials.ts";

const GOODBYE_MS = 500;

/** Connects over Streamable HTTP, and over the older SSE transport if the server turns that down. */
export async function connectRemote(
  host: Host,
  config: ServerConfig,
  credentials: Credentials,
  client: Client,
  options: RequestOptions,
): Promise<void> {
  const url = new URL(config.url ?? "");
  const fetch = serverFetch(host, config, credentials);
  try {
    await client.connect(new StreamableHTTPClientTransport(url, { fetch }), options);
  } catch (error) {
    if (!(error instanceof StreamableHTTPError) || error.code === 401 || error.code === 403) throw error;
    const { SSEClientTransport } = await import("@modelcontextprotocol/sdk/client/sse.js");
    options.signal?.throwIfAborted();
    await client.connect(new SSEClientTransport(url, { fetch }), options).catch((second) => {
      throw new Failure(
        `HTTP ${error.code}. ${error.message.slice(0, 500)}\nThe older transport failed too. ${explain(second)}`,
      );
    });
  }
}

/** The SDK follows redirects only within the server's origin, so the headers reach nobody else. */
function serverFetch({ network }: Host, config: ServerConfig, credentials: Credentials): FetchLike {
  const ownKey = Object.keys(config.headers).some((name) => name.toLowerCase() === "authorization");
  return (url, init) => {
    async function request(token?: string): Promise<Response> {
      const headers = new Headers(init?.headers);
      for (const [name, value] of Object.entries(config.headers)) headers.set(name, value);
      if (token) headers.set("authorization", `Bearer ${token}`);
      try {
        return await network.fetch(url, { ...init, headers });
      } catch (error) {
        if (error instanceof Failure || init?.signal?.aborted) throw error;
        throw new Failure(`Cannot reach ${new URL(url).origin}: ${explain(error)}`);
      }
    }
    return ownKey ? request() : credentials.send(request);
  };
}

/** The server turned the request away unread, because it no longer knows the session. Many say 400 for 404. */
export function isExpiredSession(error: unknown, { transport }: Client): boolean {
  return error instanceof StreamableHTTPError && [400, 404].includes(error.code ?? 0) && Boolean(transport?.sessionId);
}

/** Lets the server free the session, without waiting long for one that has gone. */
export async function endSession({ transport }: Client): Promise<void> {
  if (!(transport instanceof StreamableHTTPClientTransport)) return;
  const patience = new Promise((resolve) => setTimeout(resolve, GOODBYE_MS).unref());
  await Promise.race([transport.terminateSession().catch(() => {}), patience]);
}
