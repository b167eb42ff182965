import { chat } from "./provider-chat.ts";
import { chunks, contentOf, demand } from "./provider-rules.ts";

const sealed = (model) => btoa(`reasoning of ${model}`);

export const responses = {
  format: "responses",
  error: (status, message) => chat.error(status, message),
  overflow: () => "Your input exceeds the context window of this model. Please adjust your input and try again.",

  view({ instructions, tools = [], input }) {
    const seen = [];
    for (const item of input) {
      if (item.type === "function_call_output")
        seen.push({ role: "tool", call: item.call_id, ...contentOf(item.output) });
      else if (item.role === "user") seen.push({ role: "user", ...contentOf(item.content) });
      else {
        if (seen.at(-1)?.role !== "assistant")
          seen.push({ role: "assistant", text: "", images: [], reasoning: "", calls: [] });
        const reply = seen.at(-1);
        if (item.type === "function_call")
          reply.calls.push({ id: item.call_id, name: item.name, json: item.arguments });
        else if (item.type === "reasoning") reply.reasoning += contentOf(item.summary).text;
        else reply.text += contentOf(item.content).text;
      }
    }
    return {
      system: instructions ?? "",
      specs: tools.map(({ name, description, parameters: schema }) => ({ name, description, schema })),
      messages: seen,
    };
  },

  check({ model, input, max_output_tokens: most = 16, prompt_cache_key: key = "", reasoning }) {
    demand(most >= 16, "Invalid 'max_output_tokens': expected a value >= 16.");
    demand(key.length <= 64, "Invalid 'prompt_cache_key': string too long.");
    demand(
      reasoning?.effort !== "none" || !/sol|astra/.test(model),
      `Unsupported value: 'none' is not supported with the '${model}' model.`,
    );
    for (const [i, { type, id, encrypted_content: content }] of input.entries()) {
      if (type !== "reasoning") continue;
      demand(content === sealed(model), `The encrypted content for item ${id} could not be verified.`);
      const next = input[i + 1];
      demand(
        next?.role === "assistant" || ["function_call", "reasoning"].includes(next?.type),
        `Item '${id}' of type 'reasoning' was provided without its required following item.`,
      );
    }
  },

  async *stream({ text, reasoning, calls, stop, usage, error, unfinished }, body) {
    const output = [];
    const response = { id: "resp_1", object: "response", model: body.model, output };
    yield { type: "response.created", response: { ...response, status: "in_progress" } };

    async function* item(start, content, event, whole) {
      const at = { output_index: output.length, item_id: `item_${body.input.length}_${output.length}` };
      yield { type: "response.output_item.added", ...at, item: { id: at.item_id, ...start } };
      let all = "";
      for await (const delta of chunks(content)) {
        all += delta;
        yield { type: `response.${event}.delta`, ...at, content_index: 0, summary_index: 0, delta };
      }
      output.push({ id: at.item_id, ...start, ...whole(all) });
      if (!unfinished) yield { type: "response.output_item.done", ...at, item: output.at(-1) };
    }
    if (reasoning !== undefined) {
      yield* item({ type: "reasoning", summary: [] }, reasoning, "reasoning_summary_text", (text) => ({
        summary: [{ type: "summary_text", text }],
        encrypted_content: sealed(body.model),
      }));
    }
    if (text) {
      const start = {
        type: "message",
        role: "assistant",
        phase: calls.length > 0 ? "commentary" : "final_answer",
        content: [],
      };
      yield* item(start, text, "output_text", (text) => ({
        content: [{ type: "output_text", text, annotations: [] }],
      }));
    }
    for (const { id, name, json } of calls) {
      const start = { type: "function_call", call_id: id, name, arguments: "" };
      yield* item(start, json, "function_call_arguments", (all) => ({ arguments: all }));
    }

    if (error)
      yield {
        type: "response.failed",
        response: { ...response, status: "failed", error: { code: "server_error", message: error } },
      };
    if (unfinished) return;
    const reason = { length: "max_output_tokens", refusal: "content_filter" }[stop];
    const status = reason ? "incomplete" : "completed";
    const counts = usage && {
      input_tokens: usage.input,
      input_tokens_details: { cached_tokens: usage.cacheRead, cache_write_tokens: usage.cacheWrite },
      output_tokens: usage.output,
    };
    yield {
      type: `response.${status}`,
      response: { ...response, status, incomplete_details: reason ? { reason } : null, usage: counts },
    };
  },
};
