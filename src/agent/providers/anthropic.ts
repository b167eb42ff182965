// The Messages format.
import { BaseAnthropic } from "@anthropic-ai/sdk/client";
import type { BetaThinkingConfigParam } from "@anthropic-ai/sdk/resources/beta/messages/messages";
import type {
  ContentBlockParam,
  ImageBlockParam,
  MessageParam,
  RawMessageStreamEvent,
  StopReason,
  TextBlockParam,
  ToolUnion,
  Usage,
} from "@anthropic-ai/sdk/resources/messages/messages";
import {
  argumentsOf,
  callsOf,
  type ReplyPart,
  type ToolCall,
  type ToolMessage,
  type UserMessage,
} from "../transcript.ts";
import {
  type Adapter,
  CLIENT,
  type Decoded,
  type Exchange,
  type Fitted,
  partsFor,
  StreamError,
  streamed,
  type Target,
  wireId,
  wireName,
} from "./adapter.ts";

const CACHED = { type: "ephemeral" } as const;
/** A breakpoint finds an earlier one only within this many blocks. */
const LOOKBACK = 20;
/** The neutral tool that stands for the native toolset, which has the same name. */
const COMPUTER = "computer";

const STOPS: Partial<Record<StopReason, Decoded["stop"]>> = {
  max_tokens: "truncated",
  model_context_window_exceeded: "truncated",
  pause_turn: "paused",
  refusal: "refused",
};

interface Opaque {
  signature?: string;
  redacted?: string;
  toolset?: string;
}

export const adapter: Adapter<RawMessageStreamEvent> = {
  encode(target, request) {
    const { system, tools, effort, maxTokens } = request;
    const native = Boolean(request.computer && target.facts.computer && tools.some(({ name }) => name === COMPUTER));
    const specs = tools.map(
      ({ name, description, schema }): ToolUnion =>
        native && name === COMPUTER
          ? { type: "computer_toolset_20260801" }
          : { name, description, input_schema: { type: "object", ...schema } },
    );
    return {
      head: {
        model: target.model,
        stream: true,
        max_tokens: maxTokens ?? 32_000,
        thinking: thinking(target, request),
        output_config: effort && effort !== "none" ? { effort } : undefined,
        // This one moves to the last block by itself. The one on the system prompt serves other conversations too.
        cache_control: CACHED,
        tools: specs.length > 0 ? specs : undefined,
        system: system.trim() ? [{ type: "text", text: system, cache_control: CACHED }] : undefined,
        messages: [],
      },
      headers: target.facts.binds ? { "anthropic-beta": "thinking-binding-controls-2026-08-01" } : undefined,
      mark(exchanges) {
        const { reply, inputs = [] } = exchanges.at(-1) ?? {};
        return reply && reply.parts.length + inputs.length >= LOOKBACK ? exchanges.length - 2 : undefined;
      },
      items: (exchange, marked) => messagesOf(target, exchange, native, marked),
    };
  },

  client(baseURL) {
    const client = new BaseAnthropic({ ...CLIENT, baseURL, streamIdleTimeout: null, openTelemetry: false });
    return (body, fetch) => client.post("/v1/messages", streamed(body, fetch));
  },

  // The SDK's own accumulator would pass off arguments that were cut short as a valid object.
  async decode(events, onDelta) {
    const parts = new Map<number, ReplyPart>();
    const usage: Partial<Usage> = {};
    let reason: StopReason | null = null;
    let finished = false;
    for await (const event of events) {
      if (event.type === "content_block_start") {
        const part = partOf(event.content_block as ContentBlockParam);
        if (part) parts.set(event.index, part);
        if (part && part.type !== "call" && part.text) onDelta({ part: part.type, text: part.text });
      } else if (event.type === "content_block_delta") {
        const [part, { delta }] = [parts.get(event.index), event];
        if (part?.type === "call") part.json += delta.type === "input_json_delta" ? delta.partial_json : "";
        else if (part && delta.type === "signature_delta") part.opaque = { signature: delta.signature };
        else if (part && (delta.type === "text_delta" || delta.type === "thinking_delta")) {
          const text = delta.type === "text_delta" ? delta.text : delta.thinking;
          part.text += text;
          onDelta({ part: part.type, text });
        }
      } else if (event.type === "message_start") Object.assign(usage, event.message.usage);
      else if (event.type === "message_delta") {
        reason = event.delta.stop_reason;
        Object.assign(
          usage,
          Object.fromEntries(Object.entries(event.usage ?? {}).filter(([, count]) => count !== null)),
        );
      } else if (event.type === "message_stop") finished = true;
    }
    if (!finished) return undefined;
    if (reason === "schema_enforcement_failed") throw new StreamError("the reply did not fit its schema");
    const [cacheRead, cacheWrite] = [usage.cache_read_input_tokens ?? 0, usage.cache_creation_input_tokens ?? 0];
    return {
      parts: [...parts.values()].map(neutral),
      stop: (reason && STOPS[reason]) ?? "done",
      usage: {
        input: (usage.input_tokens ?? 0) + cacheRead + cacheWrite,
        output: usage.output_tokens ?? 0,
        cacheRead,
        cacheWrite,
      },
    };
  },
};

function thinking({ facts }: Target, { effort }: Fitted): BetaThinkingConfigParam | undefined {
  if (!effort) return undefined;
  if (effort === "none") return { type: "disabled" };
  // Without `display` the model's narration between calls would arrive empty.
  return {
    type: "adaptive",
    display: "summarized",
    block_binding: facts.binds ? { prefix_mismatch_behavior: "drop_block" } : undefined,
  };
}

function messagesOf(target: Target, { reply, inputs }: Exchange, native: boolean, marked: boolean): MessageParam[] {
  const parts = reply ? partsFor(target, reply) : [];
  const natives = new Set(
    callsOf(parts).flatMap((call) => (native && isNative(call) && argumentsOf(call) ? call.id : [])),
  );

  const said = parts.flatMap((part): ContentBlockParam | [] => {
    if (part.type === "text") return { type: "text", text: part.text };
    if (part.type === "reasoning") {
      const { signature, redacted } = (part.opaque ?? {}) as Opaque;
      if (redacted) return { type: "redacted_thinking", data: redacted };
      return signature ? { type: "thinking", thinking: part.text, signature } : [];
    }
    const call = {
      type: "tool_use",
      id: wireId(target, part.id),
      name: wireName(part),
      input: argumentsOf(part) ?? {},
    } as const;
    if (!natives.has(part.id)) return call;
    const { action, ...input } = call.input;
    return { ...call, name: String(action), input, toolset_name: COMPUTER };
  });

  const heard = inputs.flatMap((input): ContentBlockParam[] => {
    if (input.role === "user") return contentOf(input);
    const content = input.images?.length ? contentOf(input) : input.text;
    const toolset = natives.has(input.call) ? COMPUTER : undefined;
    return [
      {
        type: "tool_result",
        tool_use_id: wireId(target, input.call),
        content,
        is_error: input.failed || undefined,
        toolset_name: toolset,
      },
    ];
  });
  if (marked) Object.assign(heard.at(-1) ?? {}, { cache_control: CACHED });

  const messages: MessageParam[] = [
    { role: "assistant", content: said },
    { role: "user", content: heard },
  ];
  return messages.filter(({ content }) => content.length > 0);
}

function contentOf({ text, images = [] }: UserMessage | ToolMessage): (ImageBlockParam | TextBlockParam)[] {
  const pictures = images.map(
    ({ mime, data }): ImageBlockParam => ({ type: "image", source: { type: "base64", media_type: mime, data } }),
  );
  return text.trim() ? [...pictures, { type: "text", text }] : pictures;
}

function partOf(block: ContentBlockParam): ReplyPart | undefined {
  switch (block.type) {
    case "text":
      return { type: "text", text: block.text ?? "" };
    case "thinking":
      return { type: "reasoning", text: block.thinking ?? "", opaque: { signature: block.signature } };
    case "redacted_thinking":
      return { type: "reasoning", text: "", opaque: { redacted: block.data } };
    case "tool_use":
      return {
        type: "call",
        id: block.id,
        name: block.name,
        // Some proxies send the arguments whole, with no deltas after them.
        json: Object.keys(block.input ?? {}).length > 0 ? JSON.stringify(block.input) : "",
        ...(block.toolset_name && { opaque: { toolset: block.toolset_name } }),
      };
    default:
      return undefined;
  }
}

function isNative({ opaque }: ToolCall): boolean {
  return (opaque as Opaque | undefined)?.toolset === COMPUTER;
}

/** Each native action is a tool of its own. To the rest of Mori it is the `action` of one tool. */
function neutral(part: ReplyPart): ReplyPart {
  if (part.type !== "call" || !isNative(part)) return part;
  const input = argumentsOf(part);
  return { ...part, name: COMPUTER, json: input ? JSON.stringify({ action: part.name, ...input }) : part.json };
}
