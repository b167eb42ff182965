import { chunks, contentOf, demand } from "./provider-rules.ts";

const ERRORS = {
  401: "authentication_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};
const blocksOf = ({ content }) => (typeof content === "string" ? [{ type: "text", text: content }] : content);
const isThinking = ({ type }) => type.endsWith("thinking");
const uncached = (value) => JSON.stringify(value, (key, inner) => (key === "cache_control" ? undefined : inner));

/** For each message, and for the reply, a signature over the model, the system prompt, the tools and all before it. */
function signatures({ model, system, tools, messages }) {
  const hasher = new Bun.CryptoHasher("sha256").update(uncached([model, system, tools]));
  const before = [hasher.copy().digest("base64")];
  for (const message of messages) {
    for (const block of blocksOf(message)) if (!isThinking(block)) hasher.update(message.role + uncached(block));
    before.push(hasher.copy().digest("base64"));
  }
  return before;
}

export const anthropic = {
  format: "anthropic",
  error: (status, message) => ({
    type: "error",
    error: { type: ERRORS[status] ?? (status < 500 ? "invalid_request_error" : "api_error"), message },
  }),
  overflow: (tokens, most) => `prompt is too long: ${tokens} tokens > ${most} maximum`,

  view: ({ system, tools = [], messages }) => ({
    system: contentOf(system).text,
    specs: tools.map(({ name, type, description, input_schema: schema }) => ({
      name: name ?? type,
      description,
      schema,
    })),
    messages: messages.flatMap((message) => {
      const blocks = blocksOf(message);
      if (message.role === "assistant") {
        const calls = blocks.filter(({ type }) => type === "tool_use");
        return {
          role: "assistant",
          ...contentOf(blocks),
          reasoning: blocks.map(({ thinking }) => thinking ?? "").join(""),
          calls: calls.map(({ id, name, input }) => ({ id, name, json: JSON.stringify(input) })),
        };
      }
      // Pictures belong to the text that follows them.
      const seen = [];
      let pending = [];
      for (const block of blocks) {
        if (block.type === "tool_result" && pending.length === 0) {
          seen.push({ role: "tool", call: block.tool_use_id, ...contentOf(block.content) });
        } else if (pending.push(block) && (block.type === "text" || block === blocks.at(-1))) {
          seen.push({ role: message.role, ...contentOf(pending) });
          pending = [];
        }
      }
      return seen;
    }),
  }),

  check(body) {
    demand(body.max_tokens > 0, "max_tokens: Field required");
    for (const name of ["temperature", "top_p", "top_k"])
      demand(!(name in body), `${name}: Extra inputs are not permitted`);
    demand(
      JSON.stringify(body).split('"cache_control":').length <= 5,
      "A maximum of 4 blocks with cache_control may be provided.",
    );
    for (const { name, input_schema: schema } of body.tools ?? []) {
      const keys = Object.keys(schema?.properties ?? {});
      demand(
        keys.every((key) => /^[\w.-]{1,64}$/.test(key)),
        `tools.${name}: Property keys should match ^[a-zA-Z0-9_.-]{1,64}$`,
      );
    }
    const signed = body.messages.some((message) => blocksOf(message).some(isThinking)) && signatures(body);
    const toolsets = new Map();
    for (const [i, message] of body.messages.entries()) {
      demand(message.content.length > 0, `messages.${i}: all messages must have non-empty content`);
      for (const block of blocksOf(message)) {
        for (const { type, text } of [block, ...(Array.isArray(block.content) ? block.content : [])]) {
          demand(type !== "text" || text.trim(), `messages.${i}: text content blocks must contain non-whitespace text`);
        }
        if (block.type === "tool_use") toolsets.set(block.id, block.toolset_name);
        if (block.type === "tool_result") {
          demand(
            block.toolset_name === toolsets.get(block.tool_use_id),
            `messages.${i}: toolset_name must match the call's`,
          );
          demand(
            !block.is_error || block.content?.length,
            `messages.${i}: content cannot be empty if is_error is true`,
          );
        }
        if (!isThinking(block)) continue;
        demand(
          (block.signature ?? block.data) === signed[i],
          `messages.${i}: Invalid \`signature\` in \`thinking\` block. The block is bound to a different conversation.`,
        );
      }
    }
  },

  async *stream({ text, reasoning, calls, stop, usage, error, unfinished }, body) {
    const counts = usage && {
      input_tokens: usage.input - usage.cacheRead - usage.cacheWrite,
      cache_read_input_tokens: usage.cacheRead,
      cache_creation_input_tokens: usage.cacheWrite,
      output_tokens: 1,
    };
    const message = { id: "msg_1", type: "message", role: "assistant", model: body.model, content: [] };
    yield { type: "message_start", message: { ...message, usage: counts ?? undefined } };

    let index = -1;
    async function* block(start, content, type, field, last) {
      yield { type: "content_block_start", index: ++index, content_block: start };
      for await (const chunk of chunks(content))
        yield { type: "content_block_delta", index, delta: { type, [field]: chunk } };
      if (last) yield { type: "content_block_delta", index, delta: last };
      if (!unfinished) yield { type: "content_block_stop", index };
    }
    if (reasoning !== undefined) {
      const signature = { type: "signature_delta", signature: signatures(body).at(-1) };
      yield* block(
        { type: "thinking", thinking: "", signature: "" },
        reasoning,
        "thinking_delta",
        "thinking",
        signature,
      );
    }
    if (text) yield* block({ type: "text", text: "" }, text, "text_delta", "text");
    for (const { id, name, json, toolset } of calls) {
      const start = { type: "tool_use", id, name, input: {}, toolset_name: toolset };
      yield* block(start, json, "input_json_delta", "partial_json");
    }

    if (error) yield anthropic.error(529, error);
    if (unfinished) return;
    const reason = { length: "max_tokens" }[stop] ?? stop ?? (calls.length > 0 ? "tool_use" : "end_turn");
    yield {
      type: "message_delta",
      delta: { stop_reason: reason },
      usage: usage ? { output_tokens: usage.output } : undefined,
    };
    yield { type: "message_stop" };
  },
};
