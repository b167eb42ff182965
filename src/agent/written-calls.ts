import type { Model } from "./providers/model.ts";
import { callsOf, type ToolCall, textOf } from "./transcript.ts";

const OPENINGS = ["<tool_call>", "[TOOL_CALLS]", '{"name"', '[{"name"'];
const TAGS = /<\/?tool_call>|\[TOOL_CALLS\]/;

/**
 * Small models, and servers without a parser for theirs, write calls as text. A reply that is nothing but such calls
 * becomes real ones. An example among other words, or in a code block, stays text.
 */
export function withWrittenCalls(model: Model): Model {
  return {
    ...model,
    async complete(request, signal, onDelta) {
      let held: string | undefined = "";
      const reply = await model.complete(request, signal, (delta) => {
        if (delta.part === "retry") held = "";
        if (delta.part !== "text" || held === undefined) return onDelta(delta);
        held += delta.text;
        const start = held.slice(0, 200).replace(/\s/g, "");
        if (OPENINGS.some((opening) => opening.startsWith(start.slice(0, opening.length)))) return;
        onDelta({ part: "text", text: held });
        held = undefined;
      });
      const calls =
        held && callsOf(reply.parts).length === 0 ? parseCalls(textOf(reply.parts), request.tools) : undefined;
      if (calls) return { ...reply, parts: [...reply.parts.filter(({ type }) => type !== "text"), ...calls] };
      if (held) onDelta({ part: "text", text: held });
      return reply;
    },
  };
}

function parseCalls(text: string, offered: { name: string }[]): ToolCall[] | undefined {
  const call = (name: string, json: string): ToolCall => ({
    type: "call",
    id: `call_${crypto.randomUUID().slice(0, 8)}`,
    name,
    json,
  });
  const tagged = TAGS.test(text);
  try {
    const written = text.split(TAGS).flatMap((piece) => (piece.trim() ? JSON.parse(piece) : []));
    const calls = written.map(({ name, arguments: input, parameters }) => {
      const given: unknown = input ?? parameters;
      // Untagged JSON may be the very answer that was asked for.
      const meant = tagged
        ? typeof name === "string"
        : given !== undefined && offered.some((tool) => tool.name === name);
      return meant ? call(name, typeof given === "string" ? given : JSON.stringify(given ?? {})) : undefined;
    });
    return calls.length > 0 && calls.every((each) => each !== undefined) ? calls : undefined;
  } catch {
    // As a call with broken arguments it never runs, and the model is asked to send it again.
    const name = /"name"\s*:\s*"([\w-]{1,64})"/.exec(text)?.[1];
    return tagged && name ? [call(name, "{")] : undefined;
  }
}
