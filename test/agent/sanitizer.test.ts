import { expect, test } from "bun:test";
import fc from "fast-check";
import { sanitize } from "../../src/agent/context/sanitizer.ts";
import { resolveModel } from "../../src/agent/providers/resolve.ts";
import { FORMATS, userWith } from "../support/provider.ts";

const MODEL = "some/other-model";
const words = fc.constantFrom("one", "two", "three");

const healthy = fc
  .array(fc.tuple(words, fc.array(fc.integer({ min: 1, max: 3 }), { maxLength: 3 })), { minLength: 1, maxLength: 4 })
  .map((turns) => {
    let made = 0;
    return turns
      .flatMap(([text, steps]) => [
        { role: "user", text },
        ...steps.flatMap((size) => {
          const parts = Array.from({ length: size }, () => ({
            type: "call",
            id: `call_${++made}`,
            name: "read_file",
            json: "{}",
          }));
          return [
            { role: "assistant", model: MODEL, parts },
            ...parts.map(({ id }) => ({ role: "tool", call: id, text, failed: false })),
          ];
        }),
        { role: "assistant", model: MODEL, parts: [{ type: "text", text }] },
      ])
      .concat({ role: "user", text: "last" });
  });

const DAMAGE = {
  drop: (messages, at) => messages.toSpliced(at, 1),
  repeat: (messages, at) => messages.toSpliced(at, 0, messages[at]),
  swap: (messages, at) => messages.toSpliced(at, 2, ...messages.slice(at, at + 2).reverse()),
  steer: (messages, at) => messages.toSpliced(at, 0, { role: "user", text: "steering" }),
  orphan: (messages, at) => messages.toSpliced(at, 0, { role: "tool", call: "nobody", text: "lost", failed: false }),
  empty: (messages, at) =>
    messages.with(
      at,
      messages[at].parts ? { ...messages[at], parts: [{ type: "text", text: " " }] } : { ...messages[at], text: "" },
    ),
  cut: (messages, at) =>
    messages.with(at, { ...messages[at], parts: messages[at].parts?.map((part) => ({ ...part, json: '{"path":"a' })) }),
};

const damaged = fc
  .tuple(
    healthy,
    fc.array(fc.tuple(fc.constantFrom(...Object.values(DAMAGE)), fc.nat()), { minLength: 1, maxLength: 5 }),
  )
  .map(([messages, blows]) =>
    blows
      .reduce((hurt, [damage, at]) => (hurt.length > 0 ? damage(hurt, at % hurt.length) : hurt), messages)
      .concat({ role: "user", text: "next" }),
  );

test("a healthy transcript comes out unchanged", () => {
  fc.assert(
    fc.property(healthy, (messages) => {
      expect(sanitize(messages)).toEqual({ messages, repairs: [] });
    }),
    { seed: 2 },
  );
});

test("a repaired transcript needs no more repair, and keeps all that the user said", () => {
  const said = (messages) => messages.filter(({ role, text }) => role === "user" && /^\w+$/.test(text));
  fc.assert(
    fc.property(damaged, (messages) => {
      const repaired = sanitize(messages).messages;
      expect(sanitize(repaired).repairs).toEqual([]);
      expect(said(repaired)).toEqual(said(messages));
    }),
    { seed: 3, numRuns: 500 },
  );
});

test.each(FORMATS)("any damaged transcript is accepted in the %s format", async (format) => {
  const user = userWith(() => "fine", { format });
  const { model } = await resolveModel(user.engine().host);
  const tools = [{ name: "read_file", description: "Read", schema: { type: "object", properties: {} } }];
  await fc.assert(
    fc.asyncProperty(damaged, async (messages) => {
      const request = { system: "s", tools, messages: sanitize(messages).messages, effort: "low", cacheKey: "k" };
      expect((await model.complete(request, new AbortController().signal, () => {})).stop).toBe("done");
    }),
    { seed: 4, numRuns: 150 },
  );
  expect(user.provider.rejected).toEqual([]);
});
