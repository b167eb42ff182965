import { describe, expect, test } from "bun:test";
import { findProvider } from "../../src/agent/providers/catalog.ts";
import { Passing, reported } from "../../src/agent/providers/trouble.ts";
import { textOf } from "../../src/agent/transcript.ts";
import { afterTest, until } from "../support/cleanup.ts";
import { FORMATS, KEY } from "../support/provider.ts";
import { CHOICES, said, scripted } from "./support.ts";

const failure = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );
const now = { "retry-after": "0" };

describe.each(FORMATS)("%s", (format) => {
  const choice = CHOICES[format];

  test.each([
    ["a rate limit", { status: 429, headers: now }],
    ["an overload", { status: 529, headers: now }],
    ["an error in the stream", { text: "Hal", error: "Overloaded" }],
    ["a stream that closes early", { text: "Hal", calls: [{ name: "read_file", json: "{}" }], drop: true }],
    ["a stream of nonsense", { events: [{ type: "ping" }, "{nonsense"] }],
  ])("after %s the request is sent once more", async (_, first) => {
    const { ask, deltas, provider } = await scripted(choice, [first, "Whole."]);
    expect((await ask()).parts).toMatchObject([{ text: "Whole." }]);
    expect(deltas.slice(-3).map(({ part }) => part)).toEqual(["retry", "text", "text"]);
    expect(provider.requests[1].raw).toBe(provider.requests[0].raw);
  });

  test("a second failure ends it", async () => {
    const { ask, provider } = await scripted(choice, () => ({ status: 503, error: "Down\nfor now", headers: now }));
    expect((await failure(ask())).message).toEndWith(
      "failed (503: Down for now). Try again later, or choose another model.",
    );
    expect(provider.requests).toHaveLength(2);
  });

  test.each([
    ["before the headers", () => new Promise(() => {})],
    ["in the stream", { text: "Hal", hang: true }],
  ])("silence %s ends the request", async (_, reply) => {
    const { ask } = await scripted(choice, [reply], { settings: { silenceSeconds: 0.1, retries: 0 } });
    expect((await failure(ask())).message).toMatch(/sent nothing for .* "silenceSeconds"/);
  });

  test("stopping in the middle of a call throws the reason, and gives no call", async () => {
    const stop = new AbortController();
    const { ask, deltas, provider } = await scripted(choice, [
      { text: "So", calls: [{ name: "read_file", json: '{"pa' }], hang: true },
    ]);
    const asked = failure(ask(undefined, { signal: stop.signal }));
    await until(() => deltas.length === 2);
    stop.abort("stopped");
    expect(await asked).toBe("stopped");
    expect(provider.requests).toHaveLength(1);
  });

  test("too long a prompt is an overflow", async () => {
    const { ask } = await scripted(choice, [], { contextWindow: 500 });
    expect((await failure(ask([said("word ".repeat(500))]))).trouble).toBe("overflow");
  });
});

test("changed history before signed thinking is trouble with reasoning", async () => {
  const { step } = await scripted("anthropic", [{ reasoning: "Hm.", text: "Yes." }]);
  const messages = [said("Hi")];
  await step(messages);
  expect((await failure(step([said("Changed"), messages[1], said("And?")]))).trouble).toBe("reasoning");
});

test("Retry-After is waited for, until Stop; a long one is not", async () => {
  const limited = (after) => ({ status: 429, headers: { "retry-after": after } });
  const { ask, deltas, provider } = await scripted("anthropic", [
    limited(new Date(Date.now() + 3_600_000).toUTCString()),
    limited("50"),
  ]);
  expect((await failure(ask())).message).toContain("Try again in 60 minutes");
  const stop = new AbortController();
  const asked = failure(ask(undefined, { signal: stop.signal }));
  await until(() => deltas.length > 0);
  stop.abort("stopped");
  expect(await asked).toBe("stopped");
  expect(provider.requests).toHaveLength(2);
});

async function* slowly(item, times, pause) {
  for (let i = 0; i < times; i++) yield Bun.sleep(pause).then(() => item);
}

test("a healthy stream may outlast the silence timeout, and so may a local model's first word", async () => {
  const settings = { silenceSeconds: 1, retries: 0 };
  const models = [
    await scripted("anthropic", [{ text: slowly("a", 30, 50) }], { settings }),
    await scripted("ollama/scripted", [{ text: slowly("a".repeat(30), 1, 1500) }], { settings }),
  ];
  for (const { parts } of await Promise.all(models.map(({ ask }) => ask()))) expect(textOf(parts)).toHaveLength(30);
});

test("keep-alives put the silence timeout off, but not for ever", async () => {
  const events = slowly({ type: "ping" }, 10_000, 10);
  const { ask } = await scripted("anthropic", [{ events }], { settings: { silenceSeconds: 0.4, retries: 0 } });
  const [, seconds] = /sent nothing for ([\d.]+)/.exec((await failure(ask())).message);
  expect(Number(seconds)).toBeGreaterThan(1);
});

test("an address that serves a web page is named", async () => {
  const page = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: () => new Response("<html>", { headers: { "content-type": "text/html" } }),
  });
  afterTest(() => page.stop(true));
  const { ask } = await scripted("custom/any", [], { settings: { baseUrls: { custom: page.url.origin } } });
  expect((await failure(ask())).message).toContain(
    `it sent a web page). Check the model's name, and the address ${page.url.origin}.`,
  );
});

test.each([
  ["auth", 401, { error: { message: `Incorrect API key provided: ${KEY}` } }],
  ["auth", 400, [{ error: { message: "API key not valid. Please pass a valid API key." } }]],
  ["quota", 402, { error: { message: "Insufficient Balance" } }],
  ["quota", 429, { error: { message: "No more.", details: { error_code: "enforced_spend_limit_reached" } } }],
  ["quota", 429, { error: { message: "You exceeded your current quota", code: "insufficient_quota" } }],
  [
    "quota",
    413,
    { error: { message: "Request too large on tokens per minute (TPM), please reduce your message size" } },
  ],
  ["passing", 429, { error: { message: "Rate limit reached; reduce the length of the messages" } }],
  ["passing", 502, "upstream connect error"],
  ["passing", 500, { error: { message: "The vision service is restarting" } }],
  [
    "overflow",
    400,
    { object: "error", message: "Prompt contains 9 tokens, too large for model with 8 maximum context length" },
  ],
  ["overflow", 400, { error: "This model's maximum prompt length is 8 but the request contains 9 tokens." }],
  [
    "overflow",
    400,
    [{ error: { message: "The input token count (9) exceeds the maximum number of tokens allowed (8)." } }],
  ],
  ["overflow", 400, { error: { message: "the request exceeds the available context size, try increasing it" } }],
  ["overflow", undefined, { code: "context_length_exceeded", message: "Too much." }],
  ["image", 400, { error: { message: "messages.0.content.0.image.source.base64: image exceeds 5 MB maximum" } }],
  ["image", 404, { error: { message: "No endpoints found that support image input" } }],
  ["image", 500, { error: { message: "image input is not supported - hint: you may need to provide the mmproj" } }],
  [
    "reasoning",
    400,
    { error: { message: "Provider returned error", metadata: { raw: "Invalid signature in thinking block" } } },
  ],
  ["rejected", 404, { error: { message: "The model `llama-vision-thinking` does not exist" } }],
  ["rejected", 400, { error: { message: "gemma does not support tools" } }],
])("%s is what %p means with %j", (trouble, status, body) => {
  const error = reported({ provider: findProvider("openai"), baseUrl: "the address", key: KEY }, body, status);
  expect(error instanceof Passing ? "passing" : error.trouble).toBe(trouble);
  expect(error.message).toMatch(/^OpenAI [^\n{]+\. [A-Z].+\.$/);
  expect(error.message).not.toContain(KEY);
});
