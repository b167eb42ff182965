import { explain } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { isOwnRequest, sameToken } from "../../host/loopback.ts";
import { type Listener, serve } from "../../host/runtime/runtime.ts";
import { readServing, type Serving, saveServing } from "./config.ts";

export interface EndpointState {
  enabled: boolean;
  port?: number;
  /** Set while it listens. */
  url?: string;
  error?: string;
}

/** For `host.use`. */
export function openEndpoint(host: Host): Endpoint {
  return new Endpoint(host);
}

/** The listener of Mori's own MCP server. It checks who is asking, and only then loads the protocol. */
export class Endpoint {
  /** Whether any conversation is in the middle of a turn. */
  busy = (): boolean => false;
  readonly #host: Host;
  #listening?: { wanted: number; listener: Listener };
  #answer?: Promise<(request: Request) => Promise<Response>>;

  constructor(host: Host) {
    this.#host = host;
  }

  /** Starts, moves or stops the listener, as mcp-server.json says now. */
  apply(): EndpointState {
    let serving: Serving | undefined;
    try {
      serving = readServing(this.#host);
      const { enabled, token, port } = serving;
      if (!enabled || port !== this.#listening?.wanted) this.close();
      if (!enabled) return { enabled, port };
      if (!token) saveServing(this.#host, {});
      this.#listening ??= { wanted: port, listener: serve(port, (request) => this.#handle(request)) };
      this.#host.ports.add(this.#listening.listener.port);
      return { enabled, port, url: `http://127.0.0.1:${this.#listening.listener.port}/mcp` };
    } catch (error) {
      this.close();
      return { enabled: serving?.enabled ?? false, port: serving?.port, error: explain(error) };
    }
  }

  close(): void {
    if (!this.#listening) return;
    this.#host.ports.delete(this.#listening.listener.port);
    this.#listening.listener.close();
    this.#listening = undefined;
  }

  async #handle(request: Request): Promise<Response> {
    const { headers, method, url } = request;
    if (!isOwnRequest(headers, this.#listening?.listener.port ?? 0))
      return refuse(403, "Mori answers only at its own address, and to no web page.");
    // Clients probe for OAuth here, and would drop their token for a sign-in unless told plainly that there is none.
    if (new URL(url).pathname !== "/mcp") return refuse(404, "Mori serves MCP at /mcp only.");
    if (!sameToken(headers.get("authorization"), this.#token()))
      return refuse(401, "Send the token from Mori's Settings → Connections as Authorization: Bearer TOKEN.", {
        "www-authenticate": "Bearer",
      });
    if (method !== "POST") return refuse(405, "Mori's MCP server takes POST only.", { allow: "POST" });
    this.#answer ??= import("./protocol.ts").then(({ createHandler }) => createHandler(this.#host, () => this.busy()));
    return (await this.#answer)(request);
  }

  /** Read for each request, so that a changed token, a switch turned off or a deleted file counts at once. */
  #token(): string {
    try {
      const { enabled, token } = readServing(this.#host);
      return enabled ? token : "";
    } catch {
      return "";
    }
  }
}

function refuse(status: number, message: string, headers?: HeadersInit): Response {
  return Response.json({ jsonrpc: "2.0", id: null, error: { code: -32000, message } }, { status, headers });
}
