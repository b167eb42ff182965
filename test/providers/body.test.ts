import { expect, test } from "bun:test";
import fc from "fast-check";
import { sanitize } from "../../src/agent/context/sanitizer.ts";
import { adapter as anthropic } from "../../src/agent/providers/anthropic.ts";
import { Body } from "../../src/agent/providers/body.ts";
import { findProvider } from "../../src/agent/providers/catalog.ts";
import { adapter as chat } from "../../src/agent/providers/chat.ts";
import { adapter as responses } from "../../src/agent/providers/responses.ts";
import { anthropic as anthropicWire } from "../support/provider-anthropic.ts";
import { chat as chatWire } from "../support/provider-chat.ts";
import { responses as responsesWire } from "../support/provider-responses.ts";
import { checkRequest } from "../support/provider-rules.ts";
import { PICTURE, TOOLS } from "./support.ts";

const text = fc.oneof(fc.string({ unit: "binary", maxLength: 8 }), fc.constantFrom("", " ", "[", '"]}', "\ud83c"));
const id = fc.constantFrom("a", "b", "c.d:0", "x".repeat(70));
const images = fc.constantFrom(undefined, [], [PICTURE]);
const part = fc.oneof(
  fc.record({ type: fc.constantFrom("text", "reasoning"), text }),
  fc.record({ type: fc.constant("call"), id, name: text, json: fc.oneof(text, fc.constant('{"n":1}')) }),
);
const message = fc.oneof(
  fc.record({ role: fc.constant("user"), text, images }),
  fc.record({
    role: fc.constant("assistant"),
    parts: fc.array(part, { maxLength: 3 }),
    model: fc.constantFrom("own", "other"),
  }),
  fc.record({ role: fc.constant("tool"), call: id, text, failed: fc.boolean(), images }),
);
/** Keeps so many messages, adds these, and perhaps changes the system prompt. */
const edit = fc.record({
  keep: fc.nat(12),
  added: fc.array(message, { maxLength: 5 }),
  system: fc.constantFrom("A", "A", ""),
});

test.each([
  ["anthropic", anthropic, anthropicWire],
  ["openai", responses, responsesWire],
  ["openrouter", chat, chatWire],
  ["mistral", chat, chatWire],
  ["gemini", chat, chatWire],
  ["deepseek", chat, chatWire],
])("however a conversation changes, the body for %s is valid and the same as a fresh one", (like, adapter, wire) => {
  const target = { provider: findProvider(like), id: "own", model: "anthropic/any", facts: {} };
  const property = fc.property(fc.array(edit, { maxLength: 6 }), (edits) => {
    const reused = new Body();
    let history = [];
    for (const { keep, added, system } of edits) {
      history = [...history.slice(0, keep), ...added];
      const { messages } = sanitize([...history, { role: "user", text: "Go on." }]);
      const encoding = adapter.encode(target, { system, tools: TOOLS, messages, cacheKey: "chat" });
      const raw = reused.encode(encoding, messages).toString();
      expect(raw).toBe(new Body().encode(encoding, messages).toString());
      const body = JSON.parse(raw);
      wire.check(body, { like });
      checkRequest({ body, tools: ["read_file"], ...wire.view(body) });
    }
  });
  fc.assert(property, { seed: 2, numRuns: 200 });
});
