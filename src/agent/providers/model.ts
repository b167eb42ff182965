import type { ToolSpec } from "../../actions/registry.ts";
import { Failure } from "../../host/failure.ts";
import type { Message, ReplyPart } from "../transcript.ts";

export type Effort = "none" | "low" | "medium" | "high" | "max";

export interface Prompt {
  system: string;
  tools: ToolSpec[];
  /** Sanitized: it starts with a user message, and each call's result follows it. User messages may be adjacent. */
  messages: Message[];
}

export interface ModelRequest extends Prompt {
  /** The adapter takes the nearest effort that the model accepts. */
  effort: Effort;
  /** The same for all requests of one conversation. */
  cacheKey: string;
  maxTokens?: number;
  /** Offers the provider's own computer-use tools, where it has them. */
  computer?: boolean;
}

export interface Usage {
  /** All input tokens, cached or not. */
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** In dollars; `null` when the price is unknown. */
  cost: number | null;
}

export interface Reply {
  parts: ReplyPart[];
  /** After `truncated` no call may run; after `paused` the model wants to be asked again. */
  stop: "done" | "truncated" | "refused" | "paused";
  usage: Usage;
}

export type Delta =
  | { part: "text" | "reasoning"; text: string }
  /** The request is being tried again, for the given reason, and what was streamed so far is void. */
  | { part: "retry"; text: string };

export interface Model {
  /** `provider/model`. */
  id: string;
  /** It runs on this machine. */
  local: boolean;
  /** In tokens. */
  contextWindow: number;
  /** Streams one reply, with the silence timeout and the retry. Throws a `ProviderError`, or the signal's reason. */
  complete(request: ModelRequest, signal: AbortSignal, onDelta: (delta: Delta) => void): Promise<Reply>;
  /** The likely usage of a request whose reply broke off after `text`, which is billed but never reported. */
  estimate?(prompt: Prompt, text: string): Promise<Usage>;
}

/** The last three can be mended by sending less: the context is too long, or a picture or old reasoning was refused. */
export type Trouble = "auth" | "quota" | "unavailable" | "rejected" | "overflow" | "image" | "reasoning";

export class ProviderError extends Failure {
  readonly trouble: Trouble;

  constructor(trouble: Trouble, message: string) {
    super(message);
    this.trouble = trouble;
  }
}
