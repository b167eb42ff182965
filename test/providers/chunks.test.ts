import { expect, test } from "bun:test";
import { said, scripted } from "./support.ts";

const stream = (deltas) => ({
  events: [...deltas.map((delta) => ({ choices: [{ delta }] })), { choices: [{ finish_reason: "stop" }] }, "[DONE]"],
});
const piece = (index, id, name, json) => ({ tool_calls: [{ index, id, function: { name, arguments: json } }] });
const _ = undefined;

test.each([
  [
    "the id first, the name second, then arguments without an index",
    [
      piece(0, "a"),
      piece(0, _, "one"),
      piece(_, _, _, '{"n"'),
      piece(_, _, _, ":1}"),
      piece(1, "b"),
      piece(_, _, "two"),
      piece(_, _, _, "{}"),
    ],
  ],
  [
    "interleaved by index",
    [piece(0, "a", "one", '{"n"'), piece(1, "b", "two", "{"), piece(0, _, _, ":1}"), piece(1, _, _, "}")],
  ],
  [
    "interleaved by id",
    [piece(_, "a", "one", '{"n"'), piece(_, "b", "two", "{"), piece(_, "a", _, ":1}"), piece(_, "b", _, "}")],
  ],
  ["one index for all", [piece(0, "a", "one", '{"n":1}'), piece(0, "b", "two", "{}")]],
  ["neither index nor id", [piece(_, _, "one", '{"n":1}'), piece(_, "", "two", "{}")]],
  [
    "the name on every fragment",
    [piece(0, "a", "one", '{"n"'), piece(0, "a", "one", ":1}"), piece(0, "a", "one", ""), piece(1, "b", "two", "{}")],
  ],
  [
    "a new id on every fragment",
    [piece(0, "a", "one", '{"n"'), piece(0, "b", _, ":1}"), piece(0, "c", _, ""), piece(1, "d", "two", "{}")],
  ],
  ["nulls and arguments as objects", [piece(null, null, "one", { n: 1 }), piece(null, null, "two", {})]],
])("calls are put together from %s", async (_name, deltas) => {
  const { ask } = await scripted("custom/scripted", [stream(deltas)]);
  expect((await ask()).parts.map(({ name, json }) => name + json)).toEqual(['one{"n":1}', "two{}"]);
});

test.each([
  ["deepseek", "deepseek", { reasoning_content: "Why not." }],
  ["custom/scripted", "deepseek", { reasoning_content: "Why not." }],
  ["gemini", "gemini", { tool_calls: [{ extra_content: { google: { thought_signature: "signed read_file" } } }] }],
  [
    "custom/scripted",
    "gemini",
    { tool_calls: [{ extra_content: { google: { thought_signature: "signed read_file" } } }] },
  ],
])("%s gets back what %s needs", async (choice, like, expected) => {
  const { step, provider } = await scripted(
    choice,
    [{ reasoning: "Why not.", calls: [{ name: "read_file" }] }, "Done."],
    { like },
  );
  const messages = [said("Hi")];
  await step(messages);
  await step(messages);
  expect(provider.requests[1].body.messages[2]).toMatchObject(expected);
});

test("OpenRouter's reasoning details go back merged", async () => {
  const text = (more) => ({ type: "reasoning.text", index: 0, ...more });
  const sealed = { type: "reasoning.encrypted", data: "xyz" };
  const details = [text({ text: "Look " }), text({ text: "first." }), text({ signature: "sig" }), sealed];
  const deltas = details.map((detail) => ({ reasoning: detail.text, reasoning_details: [detail] }));
  const { step, provider } = await scripted("openrouter", [
    stream([...deltas, piece(0, "a", "read_file", "{}")]),
    "Done.",
  ]);
  const messages = [said("Hi")];
  await step(messages);
  await step(messages);
  expect(provider.requests[1].body.messages[2].reasoning_details).toEqual([
    text({ text: "Look first.", signature: "sig" }),
    sealed,
  ]);
});
