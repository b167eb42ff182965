import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { RequestOptions } from "@modelcontextprotocol/sdk/shared/protocol.js";
import { takeResult } from "@modelcontextprotocol/sdk/shared/responseMessage.js";
import { type ClientRequest, ElicitRequestSchema, McpError } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import type { RunContext } from "../actions/action.ts";
import type { Scope } from "../actions/scope.ts";
import { explain, Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { VERSION } from "../host/version.ts";
import type { ServerConfig } from "./config.ts";
import type { Credentials } from "./credentials.ts";
import { SessionExpired, SignInNeeded } from "./refusals.ts";
import { StdioTransport } from "./stdio.ts";

export const MOST_ITEMS = 2000;
/** However much progress a call reports. */
const LONGEST_CALL_MS = 24 * 3600_000;

/** On whose behalf a request is made. */
export type Caller = Partial<RunContext & Pick<Scope, "ask">>;

export interface LinkOwner {
  host: Host;
  name: string;
  config: ServerConfig;
  /** Takes what the server prints. */
  print(text: string): void;
  /** The server's tools or prompts are no longer what it listed. */
  changed(): void;
  closed(link: Link, why: string): void;
}

interface Call extends Caller {
  /** Starts the time limit again. */
  extend(): void;
  /** Questions that the person has not answered yet, during which the time limit does not run. */
  asking: number;
}

/** One session with a server, from its start to its end. */
export class Link {
  /** Why the session is over. */
  ended?: string;
  readonly #owner: LinkOwner;
  readonly #client = new Client(
    { name: "Mori", version: VERSION },
    {
      capabilities: { elicitation: { form: {}, url: {} } },
      // Results are passed on whether or not they fit their output schema, so no validator need be built.
      jsonSchemaValidator: {
        getValidator: () => (data) => ({ valid: true, data: data as never, errorMessage: undefined }),
      },
    },
  );
  readonly #calls = new Set<Call>();
  #stdio?: StdioTransport;
  #remote?: typeof import("./remote.ts");
  #probing = false;

  constructor(owner: LinkOwner) {
    this.#owner = owner;
    this.#client.fallbackNotificationHandler = async ({ method }) => {
      if (/^notifications\/(tools|prompts)\/list_changed$/.test(method)) owner.changed();
    };
    this.#client.setRequestHandler(ElicitRequestSchema, async ({ params }, { signal }) => {
      // The protocol does not say which call a question belongs to, so it goes to the latest.
      const call = [...this.#calls].findLast(({ ask }) => ask);
      if (!call?.ask || !call.signal) return { action: "cancel" };
      call.asking++;
      try {
        const { elicit } = await import("./elicit.ts");
        return await elicit(owner.name, params, { ...owner, ask: call.ask }, AbortSignal.any([signal, call.signal]));
      } finally {
        call.asking--;
        if (this.#calls.has(call)) call.extend();
      }
    });
  }

  offers(capability: "tools" | "prompts" | "resources"): boolean {
    return Boolean(this.#client.getServerCapabilities()?.[capability]);
  }

  get instructions(): string | undefined {
    return this.#client.getInstructions();
  }

  async open(credentials: Credentials | undefined, signal: AbortSignal): Promise<void> {
    const { host, config, print } = this.#owner;
    const client = this.#client;
    const options = { signal, timeout: LONGEST_CALL_MS };
    try {
      if (credentials) {
        this.#remote = await import("./remote.ts");
        signal.throwIfAborted();
        await this.#remote.connectRemote(host, config, credentials, client, options);
      } else {
        this.#stdio = new StdioTransport(host, config, print);
        await client.connect(this.#stdio, options);
      }
    } catch (error) {
      throw this.#explained(error);
    }
    client.onclose = () => void this.close(this.#stdio?.ended);
    client.onerror = (error) => void this.#probe(error);
  }

  /** Each report of progress starts the server's time limit again. */
  async request<T>(request: ClientRequest, result: z.ZodType<T>, caller: Caller = {}, asTask = false): Promise<T> {
    const { timeout } = this.#owner.config;
    const ending = new AbortController();
    const stop = (): void => ending.abort(caller.signal?.reason);
    const late = (): void =>
      ending.abort(new Failure(`No answer came within ${timeout} seconds. Its "timeout" in mcp.json sets that limit.`));
    let timer: ReturnType<typeof setTimeout> | undefined;
    const over = new AbortController();
    const call: Call = {
      ask: caller.ask,
      signal: over.signal,
      asking: 0,
      extend() {
        clearTimeout(timer);
        timer = setTimeout(() => call.asking || late(), timeout * 1000);
      },
    };
    const options: RequestOptions = {
      signal: ending.signal,
      timeout: LONGEST_CALL_MS,
      onprogress({ progress, total, message }) {
        call.extend();
        caller.progress?.({ text: `${message ?? (total ? `${progress} of ${total}` : progress)}\n` });
      },
    };
    caller.signal?.throwIfAborted();
    caller.signal?.addEventListener("abort", stop);
    this.#calls.add(call);
    call.extend();
    try {
      if (!asTask) return await this.#client.request(request, result, options);
      const updates = this.#client.experimental.tasks.requestStream(request, result, { ...options, task: {} });
      return (await takeResult(alive(updates, call) as never)) as T;
    } catch (error) {
      throw ending.signal.aborted ? ending.signal.reason : this.#explained(error);
    } finally {
      clearTimeout(timer);
      this.#calls.delete(call);
      caller.signal?.removeEventListener("abort", stop);
      if (call.asking) over.abort();
    }
  }

  /** Follows `nextCursor` to the end or the limit. A cursor that comes round again, or leads on for ever, ends it too. */
  async list(method: string, key: string, caller?: Caller): Promise<{ items: unknown[]; more: boolean }> {
    const Page = z.looseObject({ nextCursor: z.string().nullish() });
    const items: unknown[] = [];
    const seen = new Set<string | undefined>();
    let cursor: string | undefined;
    do {
      seen.add(cursor);
      const page = await this.request({ method, params: { cursor } } as ClientRequest, Page, caller);
      if (Array.isArray(page[key])) items.push(...page[key].slice(0, MOST_ITEMS + 1));
      cursor = page.nextCursor || undefined;
    } while (!seen.has(cursor) && items.length < MOST_ITEMS && seen.size < MOST_ITEMS);
    return { items: items.slice(0, MOST_ITEMS), more: items.length > MOST_ITEMS || !seen.has(cursor) };
  }

  async close(why = "Mori closed the connection."): Promise<void> {
    if (this.ended) return;
    this.ended = why;
    this.#owner.closed(this, why);
    await this.#remote?.endSession(this.#client);
    await (this.#stdio ?? this.#client).close();
  }

  /** Over HTTP nothing says that a server has died, so trouble on the wire is followed by a ping. */
  async #probe(trouble: Error): Promise<void> {
    // A new stream of the older transport is a new session, which nobody has initialised.
    if (trouble.message.startsWith("SSE error")) return this.close("The server closed the connection.");
    if (!this.#remote || this.#probing || this.ended || "code" in trouble || trouble instanceof SignInNeeded) return;
    this.#probing = true;
    await this.#client.ping().catch((error) => (error instanceof McpError ? undefined : this.close(explain(error))));
    this.#probing = false;
  }

  #explained(error: unknown): Failure {
    if (error instanceof Failure) return error;
    if (this.#remote?.isExpiredSession(error, this.#client)) return new SessionExpired(explain(error));
    if (error instanceof z.core.$ZodError) return new Failure(`Its answer is not valid MCP: ${z.prettifyError(error)}`);
    const status = (error as { code?: number }).code ?? 0;
    const ended = /(Connection closed|Not connected)$/.test(explain(error)) && (this.#stdio?.ended ?? this.ended);
    return new Failure(
      ended || `${status >= 300 && !(error instanceof McpError) ? `HTTP ${status}. ` : ""}${explain(error)}`,
    );
  }
}

/** A task that still answers for its status is making progress. */
async function* alive<T>(updates: AsyncIterable<T>, call: Call): AsyncGenerator<T> {
  for await (const update of updates) {
    call.extend();
    yield update;
  }
}
