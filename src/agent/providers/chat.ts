// The chat-completions format, as compatible providers speak it.
import type { ChatCompletionContentPart } from "openai/resources/chat/completions";
import { type AssistantMessage, callsOf, textOf, type UserMessage } from "../transcript.ts";
import {
  type Adapter,
  dataUrl,
  type Exchange,
  partsFor,
  type Target,
  wireArguments,
  wireId,
  wireName,
} from "./adapter.ts";
import { type Chunk, decodeChat, type ReasoningSource } from "./chunks.ts";
import { openaiClient } from "./openai.ts";

interface Item {
  role: "system" | "user" | "assistant" | "tool";
  content: string | ChatCompletionContentPart[];
  [field: string]: unknown;
}

export const adapter: Adapter<Chunk> = {
  encode(target, { system, tools, effort, maxTokens }) {
    const { nestedEffort, noStreamOptions, cacheMarks } = target.provider.quirks ?? {};
    const marks = cacheMarks?.test(target.model) ?? false;
    const specs = tools.map(({ name, description, schema }) => ({
      type: "function",
      function: { name, description, parameters: schema },
    }));
    return {
      head: {
        model: target.model,
        stream: true,
        stream_options: noStreamOptions ? undefined : { include_usage: true },
        max_tokens: maxTokens,
        ...(effort && (nestedEffort ? { reasoning: { effort } } : { reasoning_effort: effort })),
        tools: specs.length > 0 ? specs : undefined,
        messages: system.trim() ? markLast([{ role: "system", content: system }], marks) : [],
      },
      mark: (exchanges) => (marks ? exchanges.length - 1 : undefined),
      items: (exchange, marked) => markLast(itemsOf(target, exchange), marked),
    };
  },
  client: (baseURL) => openaiClient(baseURL, "/chat/completions"),
  decode: decodeChat,
};

function itemsOf(target: Target, { reply, inputs }: Exchange): Item[] {
  const items = reply ? [replyItem(target, reply)] : [];
  const said: Omit<UserMessage, "role">[] = [];
  for (const input of inputs) {
    if (input.role === "user") {
      said.push(input);
      continue;
    }
    const id = wireId(target, input.call);
    items.push({ role: "tool", tool_call_id: id, content: input.text });
    // A result holds only text in this format.
    if (input.images?.length) said.push({ text: `[The pictures of call ${id}]`, images: input.images });
  }
  if (said.length === 0) return items;
  if (target.provider.quirks?.noUserAfterTool && items.at(-1)?.role === "tool")
    items.push({ role: "assistant", content: "I have the results." });
  // One message, because many chat templates insist that roles alternate.
  return [...items, { role: "user", content: contentOf(said) }];
}

function contentOf(said: Omit<UserMessage, "role">[]): Item["content"] {
  if (!said.some(({ images }) => images?.length)) return said.map(({ text }) => text).join("\n\n");
  return said.flatMap(({ text, images = [] }): ChatCompletionContentPart[] => [
    ...(text.trim() ? [{ type: "text", text } as const] : []),
    ...images.map((image) => ({ type: "image_url", image_url: { url: dataUrl(image) } }) as const),
  ]);
}

function replyItem(target: Target, reply: AssistantMessage): Item {
  const quirks = target.provider.quirks ?? {};
  const parts = partsFor(target, reply);
  const reasoning = parts.find((part) => part.type === "reasoning");
  const signed = reasoning || !quirks.unsignedCall;
  const calls = callsOf(parts).map((call, i) => ({
    id: wireId(target, call.id),
    type: "function",
    function: { name: wireName(call), arguments: wireArguments(call) },
    extra_content: (signed ? call.opaque : undefined) ?? (i === 0 ? quirks.unsignedCall : undefined),
  }));
  const item: Item = { role: "assistant", content: textOf(parts), tool_calls: calls.length > 0 ? calls : undefined };

  const { field, details } = (reasoning?.opaque ?? {}) as ReasoningSource;
  if (quirks.reasoning === "refused") return item;
  if (quirks.reasoning === "demanded") item.reasoning_content = reasoning?.text ?? "";
  else if (details) item.reasoning_details = details;
  else if (field) item[field] = reasoning?.text;
  return item;
}

function markLast(items: Item[], marked: boolean): Item[] {
  const last = items.at(-1);
  if (!marked || !last?.content) return items;
  if (typeof last.content === "string") last.content = [{ type: "text", text: last.content }];
  Object.assign(last.content.at(-1) ?? {}, { cache_control: { type: "ephemeral" } });
  return items;
}
