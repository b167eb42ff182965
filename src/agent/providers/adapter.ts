// What a wire format has to supply, and the pieces that the three formats share.

import type { Image } from "../../actions/action.ts";
import { sha256 } from "../../host/digest.ts";
import type { Fetch } from "../../host/network.ts";
import {
  type AssistantMessage,
  argumentsOf,
  type ReplyPart,
  type ToolCall,
  type ToolMessage,
  type UserMessage,
} from "../transcript.ts";
import type { Endpoint } from "./endpoint.ts";
import type { Facts } from "./facts.ts";
import type { Delta, Effort, ModelRequest, Reply, Usage } from "./model.ts";

/** One model at one endpoint. */
export interface Target extends Endpoint {
  /** `provider/model`. */
  id: string;
  /** The provider's own name for it. */
  model: string;
  facts: Facts;
}

/** A request, with an effort that the model accepts, or none. */
export type Fitted = Omit<ModelRequest, "effort"> & { effort?: Effort };

/** A reply and all that follows it up to the next. The first exchange of a conversation has no reply. */
export interface Exchange {
  reply?: AssistantMessage;
  inputs: (UserMessage | ToolMessage)[];
}

export interface Encoding {
  /** The body with the start of its list of messages, which must be the last field. */
  head: object;
  headers?: Record<string, string>;
  /** The index of the exchange that ends with a cache mark, if any. */
  mark?(exchanges: Exchange[]): number | undefined;
  /** The items that an exchange adds to the list. They may depend on nothing but the arguments and the head. */
  items(exchange: Exchange, marked: boolean): object[];
}

export interface Decoded {
  parts: ReplyPart[];
  stop: Reply["stop"];
  usage?: Omit<Usage, "cost"> & { cost?: number };
}

export type Send<Event = unknown> = (body: Uint8Array, fetch: Fetch) => Promise<AsyncIterable<Event>>;

export interface Adapter<Event = unknown> {
  encode(target: Target, request: Fitted): Encoding;
  /** Makes the vendor's client. */
  client(baseURL: string): Send<Event>;
  /** Gives nothing when the stream ends before the reply does. An `error` in the stream is thrown as a `StreamError`. */
  decode(events: AsyncIterable<Event>, onDelta: (delta: Delta) => void): Promise<Decoded | undefined>;
}

/** It has the shape of the SDKs' own errors, which hold what the provider sent in `error`. */
export class StreamError extends Error {
  readonly error: unknown;

  constructor(error: unknown) {
    super("The provider reported an error.");
    this.error = error;
  }
}

/** Mori does its own retries, timing and authorisation, and an SDK must take none of these from the environment. */
export const CLIENT = {
  apiKey: "unused",
  maxRetries: 0,
  timeout: 2 ** 31 - 1,
  logLevel: "off",
  fetch: ((url, init) => (init as { own: Fetch }).own(url, init)) as Fetch,
} as const;

/** The options of one streamed request. A client serves many, and each brings its own `fetch`. */
export function streamed(body: Uint8Array, own: Fetch): object {
  return { body, stream: true, fetchOptions: { own } };
}

/** The parts of a reply that this model may have back. Another model's reasoning and signatures are left out. */
export function partsFor({ id }: Target, { parts, model }: AssistantMessage): ReplyPart[] {
  return model === id
    ? parts
    : parts.flatMap((part) => (part.type === "reasoning" ? [] : { ...part, opaque: undefined }));
}

/** Any provider's call id in a form that this one accepts. The same id always gives the same form. */
export function wireId({ provider }: Target, id: string): string {
  const short = provider.quirks?.shortIds;
  if ((short ? /^[a-z\d]{9}$/i : /^[\w-]{1,40}$/).test(id)) return id;
  return sha256(id, "base64")
    .replace(/\W/g, "")
    .slice(0, short ? 9 : 24);
}

/** A model may call a name that no provider takes back. */
export function wireName({ name }: ToolCall): string {
  return name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed";
}

/** Servers parse the arguments of earlier calls, so broken ones go back empty. */
export function wireArguments(call: ToolCall): string {
  return call.json.trim() && argumentsOf(call) ? call.json : "{}";
}

export function dataUrl({ mime, data }: Image): string {
  return `data:${mime};base64,${data}`;
}
