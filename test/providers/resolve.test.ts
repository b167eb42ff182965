import { describe, expect, test } from "bun:test";
import { PROVIDERS } from "../../src/agent/providers/catalog.ts";
import { fastModel, resolveModel } from "../../src/agent/providers/resolve.ts";
import { KEY, noLocalServers, startProvider } from "../support/provider.ts";
import { newUser } from "../support/user.ts";
import { said, scripted } from "./support.ts";

function hostWith(env, { baseUrls, ...settings } = {}) {
  return newUser({ env, settings: { ...settings, baseUrls: { ...noLocalServers(), ...baseUrls } } }).engine().host;
}

describe("choosing", () => {
  const keys = { OPENROUTER_API_KEY: KEY, GROQ_API_KEY: KEY };

  test.each([
    [undefined, "groq/openai/gpt-oss-20b"],
    ["openrouter", "openrouter/anthropic/claude-sonnet-5.6"],
    [" OpenRouter/vendor/Model:free ", "openrouter/vendor/Model:free"],
  ])("%p comes to %s", async (choice, id) => {
    expect(await resolveModel(hostWith(keys, { model: "groq/openai/gpt-oss-20b" }), choice)).toMatchObject({
      model: { id },
      notice: undefined,
    });
  });

  test("a missing key leads to another provider, announced", async () => {
    const { model, notice } = await resolveModel(hostWith({ GROQ_API_KEY: KEY }), "anthropic/claude-opus-5-6");
    expect(model.id).toBe("groq/openai/gpt-oss-120b");
    expect(notice).toStartWith("Anthropic has no key, so Mori is using groq/openai/gpt-oss-120b instead.");
  });

  test.each([
    ["gpt-6.2-sol", "names no provider"],
    ["custom/any", "has no address"],
    ["ollama", "Ollama has no such model or route"],
    ["openai", "OpenAI has no key"],
  ])("%s does not lead to a cloud provider", async (choice, message) => {
    const host = hostWith({ ...keys, OPENAI_BASE_URL: startProvider([]).url });
    await expect(resolveModel(host, choice)).rejects.toThrow(message);
  });

  test("local servers are looked for only when no key is set", async () => {
    const local = startProvider([], {
      pages: { "/v1/models": { data: ["nomic-embed-text", "big:120b-cloud", "qwen3:8b"].map((id) => ({ id })) } },
    });
    const settings = { baseUrls: { ollama: local.url } };
    expect((await resolveModel(hostWith(keys, settings))).model.local).toBe(false);
    expect(local.visits).toEqual([]);
    expect((await resolveModel(hostWith({}, settings))).model).toMatchObject({ id: "ollama/qwen3:8b", local: true });
  });

  test.each([
    ["openrouter", undefined, "openrouter/anthropic/claude-haiku-5.5"],
    ["openrouter", "openrouter/tiny/one", "openrouter/tiny/one"],
    ["openrouter", "groq/tiny", "openrouter/anthropic/claude-haiku-5.5"],
    ["ollama/big", "groq/tiny", "ollama/big"],
    ["ollama/big", "ollama/tiny:cloud", "ollama/big"],
  ])("the fast model of %s with the setting %p is %s", async (choice, setting, id) => {
    const host = hostWith(keys, { fastModel: setting });
    expect((await fastModel(host, (await resolveModel(host, choice)).model)).id).toBe(id);
  });
});

describe("a local window", () => {
  test.each([
    ["ollama", { "/api/ps": { models: [{ name: "small:latest", context_length: 4096 }] } }],
    ["ollama", { "/api/show": { parameters: "stop  <end>\nnum_ctx    4096" } }],
    [
      "lmstudio",
      { "/api/v0/models": { data: [{ id: "small", max_context_length: 131072, loaded_context_length: 4096 }] } },
    ],
    ["llamacpp", { "/props": { default_generation_settings: { n_ctx: 4096 } } }],
  ])("is learnt from %s, with a warning when it is small", async (id, pages) => {
    const { model, notice } = await scripted(`${id}/small`, [], { pages });
    expect(model.contextWindow).toBe(4096);
    expect(notice).toContain("context window of 4096 tokens");
  });

  test("is learnt by loading the model, where Ollama picks it then", async () => {
    const models = [];
    const pages = {
      "/api/ps": () => ({ models }),
      "/api/generate": () => models.push({ name: "big:8b", context_length: 32768 }),
    };
    expect(await scripted("ollama/big:8b", [], { pages })).toMatchObject({
      model: { contextWindow: 32768 },
      notice: undefined,
    });
  });

  test("can be set, and Ollama is never sent a prompt that it would cut", async () => {
    const { ask, provider } = await scripted("ollama/small", [], {
      settings: { contextWindows: { "ollama/small": 4096 } },
    });
    await expect(ask([said("word".repeat(9000))])).rejects.toMatchObject({ trouble: "overflow" });
    expect([provider.requests, provider.visits]).toEqual([[], []]);
  });
});

test("a model that llama.cpp would not show the tools to is announced", async () => {
  const pages = { "/props": { chat_template_caps: { supports_tools: false } } };
  expect((await scripted("llamacpp/small", [], { pages })).notice).toContain("cannot use tools");
});

describe("the cost", () => {
  const costOf = async (choice, usage) => (await (await scripted(choice, [{ text: "Hi", usage }])).ask()).usage.cost;

  test.each([
    ["anthropic", { input: 1e6, cacheRead: 5e5, cacheWrite: 2e5, output: 1e5 }, 0.6 + 0.05 + 0.5 + 1],
    ["anthropic/claude-haiku-5-5", { input: 2e5, output: 1e6 }, 0.1 + 2.5],
    ["deepseek", { input: 1e6, cacheRead: 1e6, output: 0 }, 0.044],
    ["openai/gpt-4.1", { input: 1e6, cacheRead: 5e5, output: 1e6 }, 1 + 0.25 + 8],
    ["openrouter", { cost: 0.123 }, 0.123],
    ["ollama/any", {}, 0],
  ])("of %s with %j is %d", async (choice, usage, dollars) => {
    expect(await costOf(choice, usage)).toBeCloseTo(dollars, 6);
  });

  test.each(["openai/unheard-of", "custom/gpt-4.1", "ollama/big:cloud"])("of %s is unknown", async (choice) => {
    expect(await costOf(choice, {})).toBeNull();
  });

  test("of every default and fast model is known", async () => {
    for (const { id, model, fastModel } of PROVIDERS) {
      for (const name of [model, fastModel].filter(Boolean))
        expect(await costOf(`${id}/${name}`, {})).toBeGreaterThan(0);
    }
  });
});
