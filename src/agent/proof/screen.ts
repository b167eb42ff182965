import type { Model } from "../providers/model.ts";
import { type Occasion, watchClaims } from "./honesty.ts";
import { splitSentences } from "./statements.ts";

const HONEST_ANSWER = "I have not done that: no action ran in this turn, so nothing was sent or changed.";

/** What a toolless model answers when the router was wrong. Nobody sees it; the turn goes on with tools. */
export const NEEDS_TOOLS = "[[tools]]";

const TAIL = 40;

export class NeedsTools extends Error {}

/**
 * For replies made without tools. Streamed text cannot be taken back, so it is released a sentence at a time,
 * and from the first false claim on it is replaced with an honest answer.
 */
export function screened(model: Model, occasion: Occasion, onBlocked: () => void): Model {
  return {
    ...model,
    async complete(request, signal, onDelta) {
      let check = watchClaims(occasion);
      let [held, tail, released, blocked] = ["", "", "", false];
      function release(sentence: string): void {
        if (blocked || sentence === "") return;
        blocked = check(sentence).length > 0 || sentence.includes(NEEDS_TOOLS);
        if (sentence.includes(NEEDS_TOOLS) && !released.trim()) return;
        const text = blocked ? HONEST_ANSWER : sentence;
        released += text;
        onDelta({ part: "text", text });
      }

      const reply = await model.complete(request, signal, (delta) => {
        if (delta.part === "retry") [check, held, tail, released, blocked] = [watchClaims(occasion), "", "", "", false];
        if (delta.part !== "text") return onDelta(delta);
        // Only the end of what is held can turn out to close a sentence, so the rest is not read again.
        const sentences = splitSentences(tail + delta.text);
        const rest = sentences.pop() ?? "";
        if (sentences.length > 0) [sentences[0], held] = [held + sentences[0], ""];
        held += rest.slice(0, -TAIL);
        tail = rest.slice(-TAIL);
        for (const sentence of sentences) release(sentence);
      });
      release(held + tail);
      if (!released.trim() && (blocked || reply.parts.some(({ type }) => type === "call"))) throw new NeedsTools();
      if (blocked) onBlocked();
      // Its reasoning is bound to a prompt that later requests do not share, so it is kept only to be read.
      const reasoning = reply.parts
        .filter((part) => part.type === "reasoning")
        .map(({ type, text }) => ({ type, text }));
      return { ...reply, parts: [...reasoning, { type: "text", text: released }] };
    },
  };
}
