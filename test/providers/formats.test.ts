import { describe, expect, test } from "bun:test";
import { PROVIDERS } from "../../src/agent/providers/catalog.ts";
import { textOf } from "../../src/agent/transcript.ts";
import { FORMATS } from "../support/provider.ts";
import { CHOICES, PICTURE, said, scripted, TOOLS } from "./support.ts";

const read = { name: "read_file", input: { path: "a.txt" } };
const thinkAndRead = { reasoning: "Look first.", text: "Reading.", calls: [read, read] };

describe.each(FORMATS)("%s", (format) => {
  const choice = CHOICES[format];

  test("a reply streams, and comes back whole with its usage", async () => {
    const usage = { input: 1000, output: 50, cacheRead: 700, cacheWrite: 200 };
    const { ask, deltas } = await scripted(choice, [{ ...thinkAndRead, text: ["Rea", "ding 🌲"], usage }]);
    const call = { type: "call", name: "read_file", json: '{"path":"a.txt"}' };
    expect(await ask()).toMatchObject({
      parts: [{ type: "reasoning", text: "Look first." }, { type: "text", text: "Reading 🌲" }, call, call],
      stop: "done",
      usage,
    });
    expect(deltas.filter(({ part }) => part === "text").map(({ text }) => text)).toEqual(["Rea", "ding 🌲"]);
  });

  test("each request extends the bytes of the last, with its reasoning", async () => {
    const { step, provider } = await scripted(choice, () => thinkAndRead);
    const messages = [said("Hi"), said("More")];
    for (let i = 0; i < 4; i++) await step(messages);
    for (const [i, { raw }] of provider.requests.slice(1).entries())
      expect(raw).toStartWith(provider.requests[i].raw.slice(0, -2));
    expect(provider.requests[3].messages.filter(({ reasoning }) => reasoning === "Look first.")).toHaveLength(3);
  });

  test("arguments that were cut short stay as they came, and the conversation goes on", async () => {
    const json = '{"path":"a.txt","content":"half a fi';
    const { step } = await scripted(choice, [
      { calls: [{ name: "functions.write file", json }], stop: "length" },
      "Sorry.",
    ]);
    const messages = [said("Hi")];
    expect(await step(messages)).toMatchObject({ stop: "truncated", calls: [{ json }] });
    expect(textOf((await step(messages)).parts)).toBe("Sorry.");
  });

  test("a refusal is told apart", async () => {
    const { ask } = await scripted(choice, [{ text: "No.", stop: "refusal" }]);
    expect((await ask()).stop).toBe("refused");
  });

  test("pictures go with messages and with results", async () => {
    const { step, provider } = await scripted(choice, [{ calls: [read, read] }, "Seen."]);
    const messages = [said("", [PICTURE])];
    await step(messages);
    messages[2] = { ...messages[2], images: [PICTURE] };
    await step([...messages, said("And this", [PICTURE])]);
    const { results, messages: seen } = provider.requests[1];
    expect(results.map(({ images }) => images)).toEqual([[PICTURE], []]);
    expect(seen.filter(({ role }) => role === "user").map(({ images }) => images)).toEqual([[PICTURE], [PICTURE]]);
  });

  test("calls get ids of their own when a server repeats or omits them", async () => {
    const calls = ["call_0", "call_0", ""].map((id) => ({ ...read, id }));
    const { step } = await scripted(choice, [{ calls }, { calls }, "Done."]);
    const messages = [said("Hi")];
    const made = [await step(messages), await step(messages), await step(messages)].flatMap(({ calls }) => calls);
    expect(new Set(made.map(({ id }) => id)).size).toBe(6);
  });

  test("usage is estimated when the server sends none", async () => {
    const { ask } = await scripted(choice, [{ text: "word".repeat(100), usage: null }]);
    const { usage } = await ask([said("word".repeat(1000))]);
    expect(usage.output).toBe(100);
    expect(usage.input).toBeWithin(1000, 1100);
  });

  test("half of an emoji is not sent", async () => {
    const { ask, provider } = await scripted(choice, ["Fine."]);
    await ask([said(`\\ud83c ${"🌲🌲".slice(0, 3)}`)]);
    expect(provider.requests[0].lastText).toBe("\\ud83c 🌲\uFFFD");
  });

  test("requests that are made at once with one model do not mix", async () => {
    const { ask } = await scripted(choice, ({ lastText }) => lastText);
    const first = said("Hi");
    await ask([first]);
    const replies = await Promise.all(["one", "two", "six"].map((text) => ask([first, said(text)])));
    expect(replies.map(({ parts }) => textOf(parts))).toEqual(["Hi\n\none", "Hi\n\ntwo", "Hi\n\nsix"]);
  });
});

test("one conversation passes through every provider, twice", async () => {
  const messages = [said("Hi")];
  const choices = PROVIDERS.map(({ id, model }) => (model ? id : `${id}/scripted`));
  for (const [i, choice] of [...choices, ...choices].entries()) {
    const calls = [
      { ...read, id: `functions.read_file:${i}|${"x".repeat(80)}` },
      { ...read, id: `toolu_${i}` },
    ];
    const { step, provider } = await scripted(choice, [{ reasoning: `thought of ${choice}.`, calls }, "Done."]);
    await step(messages);
    messages.push(said("A note after the results."));
    await step(messages);
    messages.push(said("Go on."));
    const thoughts = provider.requests[1].raw.match(/thought of [^.]+/g) ?? [];
    expect(thoughts.filter((thought) => thought !== `thought of ${choice}`)).toEqual([]);
  }
});

test.each([
  ["anthropic", "none", { output_config: { effort: "low" }, thinking: { type: "adaptive", display: "summarized" } }],
  ["anthropic/claude-haiku-5-5", "none", { thinking: { type: "disabled" } }],
  ["openai", "none", { reasoning: { effort: "low" }, store: false, prompt_cache_key: "chat" }],
  ["openai/gpt-6-luna", "none", { reasoning: { effort: "none" } }],
  ["xai", "max", { reasoning: { effort: "high" } }],
  ["openrouter", "max", { reasoning: { effort: "max" } }],
  ["deepseek", "medium", { reasoning_effort: "high" }],
])("%s is asked for the effort nearest to %s", async (choice, effort, expected) => {
  const { ask, provider } = await scripted(choice, ["Fine."]);
  await ask(undefined, { effort });
  expect(provider.requests[0].body).toMatchObject(expected);
});

test.each(["together", "custom/anything", "anthropic/claude-haiku-4-5"])("%s is sent no effort", async (choice) => {
  const { ask, provider } = await scripted(choice, ["Fine."]);
  await ask();
  expect(provider.requests[0].raw).not.toMatch(/effort|thinking/);
});

test("Claude gets cache marks, and one more behind a step of many calls", async () => {
  const { step, provider } = await scripted("anthropic", [
    { reasoning: "All.", calls: Array(12).fill(read) },
    { calls: [read] },
    "Done.",
  ]);
  const messages = [said("Hi")];
  for (let i = 0; i < 3; i++) await step(messages);
  expect(provider.requests.map(({ raw }) => raw.match(/cache_control/g).length)).toEqual([2, 3, 2]);
  expect(provider.requests[1].body.messages[0].content[0].cache_control).toEqual({ type: "ephemeral" });
});

test("Claude through OpenRouter gets marks on the system prompt and the last message", async () => {
  const { step, provider } = await scripted("openrouter", [{ calls: [read] }, "Done."]);
  const messages = [said("Hi")];
  await step(messages);
  await step(messages);
  expect(provider.requests[1].body.messages.map(({ content }) => Boolean(content[0]?.cache_control))).toEqual([
    true,
    false,
    false,
    true,
  ]);
});

describe("the computer tool", () => {
  const tools = [...TOOLS, { name: "computer", description: "Acts.", schema: { type: "object" } }];

  test("is the native toolset on a model that has it", async () => {
    const click = { name: "left_click", toolset: "computer", input: { coordinate: [3, 4] } };
    const { step, provider } = await scripted("anthropic", [
      { reasoning: "There.", calls: [click, { name: "screenshot", toolset: "computer", json: "" }] },
      "Done.",
    ]);
    const messages = [said("Hi")];
    const { calls } = await step(messages, { tools, computer: true });
    expect(calls.map(({ name, json }) => [name, JSON.parse(json)])).toEqual([
      ["computer", { action: "left_click", coordinate: [3, 4] }],
      ["computer", { action: "screenshot" }],
    ]);
    await step(messages, { tools, computer: true });
    const { body } = provider.requests[1];
    expect(body.tools[1]).toEqual({ type: "computer_toolset_20260801" });
    expect(body.messages[1].content[1]).toEqual({
      type: "tool_use",
      id: "call_1",
      name: "left_click",
      input: click.input,
      toolset_name: "computer",
    });
    expect(body.messages[2].content[0].toolset_name).toBe("computer");
  });

  test.each(["anthropic/claude-sonnet-4-6", "openai"])("is an ordinary tool on %s", async (choice) => {
    const { ask, provider } = await scripted(choice, ["Fine."]);
    await ask(undefined, { tools, computer: true });
    expect(provider.requests[0].tools).toEqual(["read_file", "computer"]);
  });
});
