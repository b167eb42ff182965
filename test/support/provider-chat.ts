import { chunks, contentOf, demand } from "./provider-rules.ts";

const assistants = ({ messages }) => messages.filter(({ role }) => role === "assistant");
const signed = (name) => ({ google: { thought_signature: `signed ${name}` } });

/** What each compatible provider demands beyond the common format. */
const QUIRKS = {
  deepseek(body) {
    const returned = assistants(body).every((message) => typeof message.reasoning_content === "string");
    demand(!body.tools || returned, "The `reasoning_content` in the thinking mode must be passed back to the API.");
  },
  groq(body) {
    demand(
      !assistants(body).some((message) => "reasoning_content" in message),
      "property 'reasoning_content' is unsupported",
    );
  },
  gemini(body) {
    for (const { tool_calls: [first] = [] } of assistants(body)) {
      const accepted = [`signed ${first?.function.name}`, "skip_thought_signature_validator"];
      demand(
        !first || accepted.includes(first.extra_content?.google.thought_signature),
        "Function call is missing a thought_signature",
      );
    }
  },
  mistral(body) {
    for (const name of ["max_completion_tokens", "stream_options"])
      demand(!(name in body), `${name}: Extra inputs are not permitted`);
    for (const [i, { role, tool_calls: calls = [] }] of body.messages.entries()) {
      demand(role !== "user" || body.messages[i - 1]?.role !== "tool", "Unexpected role 'user' after role 'tool'");
      for (const { id } of calls)
        demand(/^[a-z\d]{9}$/i.test(id), `Tool call id was ${id} but must be a-z, A-Z, 0-9, with a length of 9.`);
    }
  },
};

export const chat = {
  format: "chat",
  error: (status, message) => ({ error: { message, type: status < 500 ? "invalid_request_error" : "server_error" } }),
  overflow: (tokens, most) =>
    `This model's maximum context length is ${most} tokens. However, your messages resulted in ${tokens} tokens.`,

  view({ tools = [], messages }) {
    const seen = [];
    for (const {
      role,
      content,
      tool_calls: calls = [],
      tool_call_id: call,
      reasoning_content: reasoning,
    } of messages) {
      const { text, images } = contentOf(content);
      // A result holds only text here, so its pictures follow in a user message, after a line that names the call.
      if (role === "user" && Array.isArray(content)) {
        let result;
        const rest = content.filter((part) => {
          if (part.text) result = seen.find(({ call }) => call && part.text.endsWith(` ${call}]`));
          result?.images.push(...contentOf([part]).images);
          return !result;
        });
        if (rest.length > 0) seen.push({ role, ...contentOf(rest) });
      } else if (role === "assistant") {
        const made = calls.map(({ id, function: { name, arguments: json } }) => ({ id, name, json }));
        seen.push({ role, text, images, reasoning: reasoning ?? "", calls: made });
      } else if (role !== "system") seen.push({ role, text, images, ...(call && { call }) });
    }
    return {
      system: contentOf(messages.find(({ role }) => role === "system")?.content).text,
      specs: tools.map(({ function: { name, description, parameters: schema } }) => ({ name, description, schema })),
      messages: seen,
    };
  },

  check(body, { like }) {
    demand(body.tools?.length !== 0, "Invalid 'tools': empty array.");
    for (const { role, content, tool_calls: calls } of body.messages) {
      demand(
        role !== "tool" || contentOf(content).images.length === 0,
        "Image URLs are only allowed for messages with role 'user'.",
      );
      demand(role !== "assistant" || content || calls?.length, "An assistant message must have content or tool_calls.");
      for (const { id } of calls ?? []) demand(id.length <= 40, "Invalid 'tool_calls.id': string too long.");
    }
    QUIRKS[like]?.(body);
  },

  async *stream({ text, reasoning, calls, stop, usage, error, unfinished }, body, { like }) {
    const head = { id: "chatcmpl-1", object: "chat.completion.chunk", model: body.model };
    const chunk = (delta, finish = null) => ({ ...head, choices: [{ index: 0, delta, finish_reason: finish }] });
    yield chunk({ role: "assistant", content: "" });
    for await (const piece of chunks(reasoning ?? "")) {
      if (like === "mistral")
        yield chunk({ content: [{ type: "thinking", thinking: [{ type: "text", text: piece }] }] });
      else yield chunk({ [like === "groq" ? "reasoning" : "reasoning_content"]: piece });
    }
    for await (const content of chunks(text ?? "")) yield chunk({ content });
    for (const [index, { id, name, json }] of calls.entries()) {
      if (like === "gemini") {
        const extra = index === 0 ? signed(name) : undefined;
        yield chunk({
          tool_calls: [{ id, type: "function", function: { name, arguments: json }, extra_content: extra }],
        });
        continue;
      }
      yield chunk({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] });
      for await (const piece of chunks(json)) yield chunk({ tool_calls: [{ index, function: { arguments: piece } }] });
    }

    if (error) yield chat.error(500, error);
    if (unfinished) return;
    yield chunk(
      {},
      { refusal: "content_filter" }[stop] ?? stop ?? (calls.length > 0 && like !== "gemini" ? "tool_calls" : "stop"),
    );
    if (usage && (body.stream_options?.include_usage || like === "mistral")) {
      const details = { cached_tokens: usage.cacheRead, cache_write_tokens: usage.cacheWrite };
      const cached =
        like === "deepseek" ? { prompt_cache_hit_tokens: usage.cacheRead } : { prompt_tokens_details: details };
      yield {
        ...head,
        choices: [],
        usage: { prompt_tokens: usage.input, completion_tokens: usage.output, cost: usage.cost, ...cached },
      };
    }
    yield "[DONE]";
  },
};
