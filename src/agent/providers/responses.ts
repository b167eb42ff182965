// The Responses format. Nothing is stored with the provider, so each request replays the earlier output items.
import type { Response, ResponseOutputItem, ResponseStreamEvent } from "openai/resources/responses/responses";
import type { AssistantMessage, ReplyPart, ToolMessage, UserMessage } from "../transcript.ts";
import {
  type Adapter,
  type Decoded,
  dataUrl,
  partsFor,
  StreamError,
  type Target,
  wireArguments,
  wireId,
  wireName,
} from "./adapter.ts";
import { openaiClient } from "./openai.ts";

interface Opaque {
  id?: string;
  phase?: string | null;
  summary?: unknown[];
  encrypted?: string | null;
}

export const adapter: Adapter<ResponseStreamEvent> = {
  encode: (target, { system, tools, effort, maxTokens, cacheKey }) => ({
    head: {
      model: target.model,
      stream: true,
      store: false,
      max_output_tokens: maxTokens && Math.max(16, maxTokens),
      prompt_cache_key: target.provider.quirks?.noCacheKey ? undefined : wireId(target, cacheKey),
      ...(effort && {
        reasoning: { effort, summary: effort === "none" ? undefined : "auto" },
        include: ["reasoning.encrypted_content"],
      }),
      // Left unsaid, `strict` can make the model fill in every optional argument.
      tools:
        tools.length > 0
          ? tools.map(({ name, description, schema }) => ({
              type: "function",
              name,
              description,
              parameters: schema,
              strict: false,
            }))
          : undefined,
      instructions: system || undefined,
      input: [],
    },
    items: ({ reply, inputs }) => [
      ...(reply ? replyItems(target, reply) : []),
      ...inputs.map((input) =>
        input.role === "user"
          ? { type: "message", role: "user", content: contentOf(input) }
          : {
              type: "function_call_output",
              call_id: wireId(target, input.call),
              output: input.images?.length ? contentOf(input) : input.text,
            },
      ),
    ],
  }),

  client: (baseURL) => openaiClient(baseURL, "/responses"),

  async decode(events, onDelta) {
    const items: ResponseOutputItem[] = [];
    let last: Response | undefined;
    for await (const event of events) {
      switch (event.type) {
        case "response.output_text.delta":
        case "response.refusal.delta":
          onDelta({ part: "text", text: event.delta });
          break;
        case "response.reasoning_summary_text.delta":
        case "response.reasoning_text.delta":
          onDelta({ part: "reasoning", text: event.delta });
          break;
        case "response.reasoning_summary_part.added":
          if (event.summary_index > 0) onDelta({ part: "reasoning", text: "\n\n" });
          break;
        case "response.output_item.done":
          items.push(event.item);
          break;
        case "response.completed":
        case "response.incomplete":
          last = event.response;
          break;
        case "response.failed":
          throw new StreamError(event.response.error);
        case "error":
          throw new StreamError(event);
      }
    }
    // An item that was cut short may be only in the final response.
    return last && decoded(last, last.output?.length > items.length ? last.output : items);
  },
};

function decoded({ status, incomplete_details: details, usage }: Response, items: ResponseOutputItem[]): Decoded {
  const refused =
    details?.reason === "content_filter" ||
    items.some((item) => item.type === "message" && item.content.some(({ type }) => type === "refusal"));
  return {
    parts: items.flatMap(partOf),
    stop: refused ? "refused" : status === "incomplete" ? "truncated" : "done",
    usage: usage
      ? {
          input: usage.input_tokens,
          output: usage.output_tokens,
          cacheRead: usage.input_tokens_details?.cached_tokens ?? 0,
          cacheWrite: usage.input_tokens_details?.cache_write_tokens ?? 0,
          // Perplexity's includes its searches.
          cost: (usage as { cost?: { total_cost?: number } }).cost?.total_cost,
        }
      : undefined,
  };
}

function partOf(item: ResponseOutputItem): ReplyPart | [] {
  switch (item.type) {
    case "message": {
      const text = item.content.map((part) => (part.type === "refusal" ? part.refusal : part.text)).join("");
      return { type: "text", text, opaque: { id: item.id, phase: item.phase } };
    }
    case "reasoning": {
      const { id, summary = [], encrypted_content: encrypted } = item;
      return {
        type: "reasoning",
        text: summary.map(({ text }) => text).join("\n\n"),
        opaque: { id, summary, encrypted },
      };
    }
    case "function_call":
      return { type: "call", id: item.call_id, name: item.name, json: item.arguments ?? "", opaque: { id: item.id } };
    default:
      return [];
  }
}

function replyItems(target: Target, reply: AssistantMessage): object[] {
  const all = partsFor(target, reply);
  const last = all.findLastIndex(({ type }) => type !== "reasoning");
  // Reasoning is refused without its content, or without an item after it.
  const parts = all.filter(
    ({ type, opaque }, i) => type !== "reasoning" || (i < last && (opaque as Opaque | undefined)?.encrypted),
  );
  // An item's id ties it to the reasoning before it, and is refused without that.
  const tied = parts.some(({ type }) => type === "reasoning");
  return parts.map((part) => {
    const { id, phase, summary, encrypted } = (part.opaque ?? {}) as Opaque;
    if (part.type === "reasoning") return { type: "reasoning", id, summary, encrypted_content: encrypted };
    const own = tied ? { id, status: "completed" } : {};
    return part.type === "call"
      ? {
          type: "function_call",
          ...own,
          call_id: wireId(target, part.id),
          name: wireName(part),
          arguments: wireArguments(part),
        }
      : {
          type: "message",
          ...own,
          role: "assistant",
          phase: phase ?? undefined,
          content: [{ type: "output_text", text: part.text, annotations: [] }],
        };
  });
}

function contentOf({ text, images = [] }: UserMessage | ToolMessage): object[] {
  const pictures = images.map((image) => ({ type: "input_image", image_url: dataUrl(image), detail: "auto" }));
  return text.trim() ? [{ type: "input_text", text }, ...pictures] : pictures;
}
