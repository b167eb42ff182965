// Reads a chat-completions stream. Compatible servers agree on little, so every field may be missing.
import { argumentsOf, type ReplyPart, type ToolCall } from "../transcript.ts";
import { type Decoded, StreamError } from "./adapter.ts";
import type { Delta } from "./model.ts";

export interface Chunk {
  choices?: { delta?: ChunkDelta; finish_reason?: string | null; error?: unknown }[];
  usage?: {
    prompt_tokens?: number;
    completion_tokens?: number;
    total_tokens?: number;
    prompt_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number } | null;
    prompt_cache_hit_tokens?: number;
    cost?: unknown;
  } | null;
}

interface ChunkDelta {
  content?: string | { text?: string; thinking?: { text?: string }[] }[] | null;
  refusal?: string | null;
  reasoning?: string | null;
  reasoning_content?: string | null;
  reasoning_details?: Detail[] | null;
  tool_calls?: Fragment[] | null;
}

interface Fragment {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: string | object | null };
  extra_content?: unknown;
}

interface Detail {
  type: string;
  index?: number;
  text?: string;
  summary?: string;
  signature?: string;
}

/** How reasoning arrived, which is how it goes back. */
export interface ReasoningSource {
  field?: "reasoning" | "reasoning_content";
  details?: Detail[];
}

type OpenCall = ToolCall & { index?: number };

const STOPS: Record<string, Decoded["stop"]> = {
  length: "truncated",
  model_length: "truncated",
  content_filter: "refused",
};

export async function decodeChat(
  chunks: AsyncIterable<Chunk>,
  onDelta: (delta: Delta) => void,
): Promise<Decoded | undefined> {
  const written = { text: "", reasoning: "" };
  const source: ReasoningSource = {};
  const calls: OpenCall[] = [];
  let stop: Decoded["stop"] | undefined;
  let refused = false;
  let usage: Chunk["usage"];

  function write(part: "text" | "reasoning", text: string | null | undefined): void {
    if (!text) return;
    written[part] += text;
    onDelta({ part, text });
  }

  for await (const chunk of chunks) {
    usage = chunk.usage ?? usage;
    const { delta, finish_reason: reason, error } = chunk.choices?.[0] ?? {};
    if (error || reason === "error" || reason === "insufficient_system_resource")
      throw new StreamError(error ?? reason);
    if (reason) stop = STOPS[reason] ?? stop ?? "done";
    if (!delta) continue;

    const field = delta.reasoning_content ? "reasoning_content" : delta.reasoning ? "reasoning" : undefined;
    if (field) write("reasoning", delta[field]);
    source.field ??= field;
    for (const detail of delta.reasoning_details ?? []) addDetail(source, detail);
    for (const { text, thinking = [] } of Array.isArray(delta.content) ? delta.content : [{ text: delta.content }]) {
      for (const thought of thinking) write("reasoning", thought.text);
      write("text", text);
    }
    write("text", delta.refusal);
    refused ||= Boolean(delta.refusal);
    for (const fragment of delta.tool_calls ?? []) addFragment(calls, fragment);
  }
  if (!stop) return undefined;

  const parts: ReplyPart[] = [];
  // A signed call stands for reasoning too, so that a refused signature can be dropped with it.
  if (written.reasoning || source.details || calls.some(({ opaque }) => opaque))
    parts.push({ type: "reasoning", text: written.reasoning, opaque: source });
  if (written.text) parts.push({ type: "text", text: written.text });
  parts.push(...calls.map(({ index, ...call }) => call));
  return { parts, stop: refused ? "refused" : stop, usage: usage ? usageOf(usage) : undefined };
}

/** A fragment belongs to the call with its index, else with its id, else to the last one. */
function addFragment(calls: OpenCall[], fragment: Fragment): void {
  const [index, id, name] = [
    fragment.index ?? undefined,
    fragment.id || undefined,
    fragment.function?.name || undefined,
  ];
  const given = fragment.function?.arguments ?? "";
  const json = typeof given === "string" ? given : JSON.stringify(given);
  const differs = <T>(mine: T | undefined, theirs: T | undefined): boolean =>
    mine !== undefined && theirs !== undefined && mine !== theirs;

  let call =
    calls.findLast((open) => index !== undefined && open.index === index) ??
    calls.findLast((open) => open.id === id) ??
    calls.at(-1);
  // Some servers give every call the same index or the same id, or neither.
  const another =
    !call ||
    differs(index, call.index) ||
    (differs(id, call.id || undefined) && (name !== undefined || (json === "" && index === undefined))) ||
    (name !== undefined && call.name !== "" && isWhole(call) && (json !== "" || name !== call.name));
  if (!call || another) {
    call = { type: "call", id: "", name: "", json: "" };
    calls.push(call);
  }
  call.index ??= index;
  call.id ||= id ?? "";
  call.name ||= name ?? "";
  call.json += json;
  if (fragment.extra_content) call.opaque = fragment.extra_content;
}

function isWhole(call: ToolCall): boolean {
  return call.json.trimEnd().endsWith("}") && argumentsOf(call) !== undefined;
}

/** Text and summaries stream in pieces and must go back whole. Encrypted details arrive whole. */
function addDetail(source: ReasoningSource, detail: Detail): void {
  source.details ??= [];
  const last = source.details.at(-1);
  const field = detail.type === "reasoning.text" ? "text" : detail.type === "reasoning.summary" ? "summary" : undefined;
  if (!field || last?.type !== detail.type || last.index !== detail.index || last.signature)
    source.details.push(detail);
  else Object.assign(last, detail, { [field]: (last[field] ?? "") + (detail[field] ?? "") });
}

function usageOf(usage: NonNullable<Chunk["usage"]>): Decoded["usage"] {
  const input = usage.prompt_tokens ?? 0;
  return {
    input,
    // Gemini counts thinking only in the total.
    output: Math.max(usage.completion_tokens ?? 0, (usage.total_tokens ?? 0) - input),
    cacheRead: usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens ?? 0,
    cacheWrite: usage.prompt_tokens_details?.cache_write_tokens ?? 0,
    cost: typeof usage.cost === "number" ? usage.cost : undefined,
  };
}
