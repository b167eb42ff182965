// Hands one message to a chat service, at the pace that it allows, and tells "not sent" from "may have been sent".
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode, explain, Failure } from "../../../host/failure.ts";
import type { Host } from "../../../host/host.ts";
import { isUntrusted } from "../../../host/network.ts";
import type { Delivery } from "../outbox.ts";

/** The service may have acted on the request. */
export class Uncertain extends Failure {}

/** The request did not get through, and may later. */
export class Postponed extends Failure {}

export interface Post {
  service: "Telegram" | "Discord";
  url: string;
  /** Without one, the request is a GET. */
  body?: object | FormData;
  headers?: Record<string, string>;
  /** Requests in one lane keep `gapMs` apart, and share a rate limit. */
  lane: string;
  gapMs?: number;
}

/** The answer, as either service words it. */
export interface Answer {
  status: number;
  json: { description?: string; message?: string; retry_after?: number; parameters?: { retry_after?: number } };
}

const PATIENCE_MS = 180_000;
const LONGEST_WAIT_MS = 120_000;
const MOST_TRIES = 5;
const NEVER_CONNECTED =
  /ConnectionRefused|FailedToOpenSocket|ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|client error \(Connect\)/;

/** When each lane is free again. */
function createLanes(): Map<string, number> {
  return new Map();
}

/** Resolves with any answer that is a clear yes or no. Only a 429 is tried again. */
export async function post(host: Host, request: Post, signal: AbortSignal): Promise<Answer> {
  const { service, lane, gapMs = 0 } = request;
  const lanes = host.use(createLanes);
  const hold = (ms: number): unknown => lanes.set(lane, Math.max(lanes.get(lane) ?? 0, performance.now() + ms));
  const wait = (): number => (lanes.get(lane) ?? 0) - performance.now();
  for (let tries = 0; tries < MOST_TRIES && wait() <= LONGEST_WAIT_MS; tries++) {
    while (wait() > 0) await sleep(wait(), undefined, { signal });
    signal.throwIfAborted();
    hold(gapMs);
    const { headers, ...answer } = await exchange(host, request, signal);
    hold(gapMs);
    if (headers.get("x-ratelimit-remaining") === "0") hold(1000 * Number(headers.get("x-ratelimit-reset-after")) || 0);
    if (answer.status !== 429) return answer;
    const { parameters, retry_after = parameters?.retry_after } = answer.json;
    hold(1000 * (Number(retry_after ?? headers.get("retry-after")) || 1));
  }
  throw new Postponed(
    `${service} is limiting how fast Mori may send. Try again in ${Math.ceil(wait() / 1000)} seconds.`,
  );
}

async function exchange(
  { network, secrets }: Host,
  { service, url, body, headers }: Post,
  signal: AbortSignal,
): Promise<Answer & { headers: Headers }> {
  const isJson = body !== undefined && !(body instanceof FormData);
  let response: Response;
  try {
    response = await network.fetch(url, {
      method: body ? "POST" : "GET",
      // When a kept connection breaks, the runtime may send the request again by itself, as Deno does.
      headers: { ...headers, connection: "close", ...(isJson && { "content-type": "application/json" }) },
      body: isJson ? JSON.stringify(body) : body,
      redirect: "manual",
      keepalive: false,
      signal: AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MS)]),
    });
  } catch (error) {
    if (error instanceof Failure) throw new Postponed(error.message);
    const why = secrets.mask(explain(error)).replace(/\. For more information.*/s, "");
    if (isUntrusted(error) || NEVER_CONNECTED.test(`${errorCode(error)} ${why} ${(error as Error).cause}`))
      throw new Postponed(`${service} could not be reached (${why}).`);
    throw new Uncertain(`${service} gave no answer (${why}).`);
  }
  const json = await response.json().catch(() => undefined);
  if (response.status >= 500 || (response.ok && !json))
    throw new Uncertain(`${service} gave no clear answer (HTTP ${response.status}).`);
  return { status: response.status, headers: response.headers, json: json ?? {} };
}

/** Sends the parts of one message in order, and stops at the first that fails. */
export async function deliverParts(to: string, parts: (() => Promise<unknown>)[]): Promise<Delivery[]> {
  for (const [sent, part] of parts.entries()) {
    try {
      await part();
    } catch (error) {
      if (sent === 0 && !(error instanceof Uncertain)) throw error;
      const progress = sent > 0 ? `The first ${sent} of its ${parts.length} parts arrived. ` : "";
      return [{ to, state: "uncertain", detail: progress + explain(error) }];
    }
  }
  return [{ to, state: "accepted", detail: "" }];
}
