import type { Host } from "../../host/host.ts";
import type { Fetch } from "../../host/network.ts";
import type { Adapter, Decoded, Send, Target } from "./adapter.ts";
import { headersFor } from "./endpoint.ts";
import type { Delta } from "./model.ts";
import { Passing, refusal, reported, unreachable } from "./trouble.ts";

/** A local server says nothing while it loads the model and reads the prompt, for this many silence timeouts. */
const LOCAL_PATIENCE = 8;
/** Keep-alives alone hold a stream open for this many. */
const KEEP_ALIVE_PATIENCE = 5;

export interface Attempt {
  adapter: Adapter;
  send: Send;
  target: Target;
  body: Uint8Array;
  headers?: Record<string, string>;
}

/** Sends one request and reads its reply. The SDKs' timeouts do not cover a stalled stream, so silence is timed here. */
export async function attempt(
  host: Host,
  { adapter, send, target, body, headers }: Attempt,
  signal: AbortSignal,
  onDelta: (delta: Delta) => void,
): Promise<Decoded> {
  const { name, local } = target.provider;
  signal.throwIfAborted();
  // Its reason is the true cause: the SDKs wrap errors, and end an aborted stream as if it were whole.
  const ending = new AbortController();
  const end = (reason: unknown): unknown => {
    ending.abort(reason);
    return reason;
  };
  const stop = (): unknown => end(signal.reason);
  signal.addEventListener("abort", stop);

  const silence = host.settings.get().silenceSeconds * 1000;
  let [lastByte, lastEvent] = [performance.now(), performance.now()];
  let loading = local;
  let timer: ReturnType<typeof setTimeout> | undefined;
  function watch(): void {
    const patience = loading
      ? lastEvent + silence * LOCAL_PATIENCE
      : Math.min(lastByte + silence, lastEvent + silence * KEEP_ALIVE_PATIENCE);
    const now = performance.now();
    if (patience > now) timer = setTimeout(watch, Math.min(patience - now, silence, 2 ** 30));
    else
      end(
        new Passing(
          `${name} sent nothing for ${Math.ceil((now - lastEvent) / 100) / 10} seconds.`,
          'Try again, or raise "silenceSeconds" in Settings.',
        ),
      );
  }
  watch();

  const fetch: Fetch = async (url, init) => {
    // The SDKs add headers from the environment, meant for one vendor, whatever the address.
    const own = { "user-agent": new Headers(init?.headers).get("user-agent") ?? "", ...headersFor(target), ...headers };
    const response = await host.network
      .fetch(url, { method: "POST", body: init?.body, headers: own, signal: ending.signal })
      .catch((error: unknown) => {
        throw end(unreachable(target, error));
      });
    if (!response.ok || /html|\/json/.test(response.headers.get("content-type") ?? ""))
      throw end(await refusal(target, response));
    lastByte = performance.now();
    return tapped(response, () => {
      lastByte = performance.now();
    });
  };

  async function* timed(events: AsyncIterable<unknown>): AsyncIterable<unknown> {
    for await (const event of events) {
      lastEvent = performance.now();
      yield event;
    }
  }

  const brokeOff = (): Passing => new Passing(`The reply from ${name} broke off.`);
  try {
    const reply = await adapter.decode(timed(await send(body, fetch)), (delta) => {
      loading = false;
      try {
        onDelta(delta);
      } catch (error) {
        throw end(error);
      }
    });
    signal.throwIfAborted();
    if (reply) return reply;
    throw end(brokeOff());
  } catch (thrown) {
    const { error } = thrown as { error?: unknown };
    end(error ? reported(target, error) : brokeOff());
    throw ending.signal.reason;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", stop);
  }
}

/** The SDKs drop keep-alives unseen, so the bytes are watched before they get them. */
function tapped(response: Response, onBytes: () => void): Response {
  const reader = response.body?.getReader();
  const body = new ReadableStream({
    async pull(controller) {
      const chunk = await reader?.read();
      onBytes();
      if (chunk?.value) controller.enqueue(chunk.value);
      else controller.close();
    },
    cancel: (reason) => reader?.cancel(reason),
  });
  return new Response(body, response);
}
