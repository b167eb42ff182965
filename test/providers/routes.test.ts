import { expect, test } from "bun:test";
import { KEY, noLocalServers, startProvider } from "../support/provider.ts";
import { newUser } from "../support/user.ts";

async function serve(baseUrls = {}, env = {}) {
  const user = newUser({ env, settings: { baseUrls: { ...noLocalServers(), ...baseUrls } } });
  return { user, ...(await user.serve()) };
}

test("a key is stored only if it works, is never shown, and can be forgotten", async () => {
  const models = [
    { id: "claude-sonnet-5-6", display_name: "Sonnet" },
    { id: "claude-old", lifecycle: "retired" },
  ];
  const provider = startProvider(() => "Hello.", { key: KEY, pages: { "/v1/models": { data: models } } });
  const { user, api, listen } = await serve({ anthropic: provider.url });
  const stream = await listen();
  expect(await api("GET", "/providers")).toMatchObject({ model: null, notice: expect.stringContaining("Add a key") });

  await expect(api("PUT", "/providers/anthropic", { key: "a-wrong-key" })).rejects.toThrow("Anthropic refused the key");
  await expect(api("PUT", "/providers/anthropic", { key: "“quoted-key”" })).rejects.toThrow("Copy it again");
  expect((await api("GET", "/providers")).providers[0]).toMatchObject({ keySource: null, setUp: false });

  const saved = await api("PUT", "/providers/anthropic", { key: ` ${KEY}\n` });
  expect(saved.models).toEqual([{ id: "anthropic/claude-sonnet-5-6", name: "Sonnet" }]);
  await stream.next((event) => Object.values(event).includes("providers"));
  const overview = await api("GET", "/providers");
  expect(overview.model).toBe("anthropic/claude-sonnet-5-6");
  expect(overview.providers[0]).toMatchObject({ keySource: "stored", setUp: true });
  expect(JSON.stringify([saved, overview])).not.toContain(KEY);
  expect((await user.mori("run", "Hi")).stdout).toContain("Hello.");

  expect(await api("DELETE", "/providers/anthropic")).toMatchObject({
    keySource: null,
    baseUrl: "https://api.anthropic.com",
  });
});

test("a list that is open to anyone does not prove a key", async () => {
  const provider = startProvider([{ status: 401, error: "User not found." }, "OK"]);
  const { api } = await serve({ openrouter: `${provider.url}/v1` });
  await expect(api("PUT", "/providers/openrouter", { key: "a-wrong-key" })).rejects.toThrow("refused the key");
  expect((await api("PUT", "/providers/openrouter", { key: KEY })).provider.keySource).toBe("stored");
});

test("a custom address is tested, stored and used without a key", async () => {
  const provider = startProvider([]);
  const { api } = await serve();
  await expect(api("PUT", "/providers/custom", { baseUrl: `${provider.url}/v2` })).rejects.toThrow(
    "Check the model's name, and the address",
  );
  await expect(api("PUT", "/providers/custom", { baseUrl: "myserver:8000" })).rejects.toThrow("must start with http");
  await api("PUT", "/providers/custom", { baseUrl: `${provider.url}/v1/chat/completions` });
  expect((await api("GET", "/providers")).model).toBe("custom/scripted");
  expect(provider.visits.at(-1).headers.authorization).toBeUndefined();
});

test("a key is not stored where a variable would hide it", async () => {
  const { api, request } = await serve({ groq: `${startProvider([]).url}/v1` }, { GROQ_API_KEY: KEY });
  await expect(api("PUT", "/providers/groq", { key: "another-key" })).rejects.toThrow("GROQ_API_KEY is set");
  expect((await request("PUT", "/providers/nobody", { key: KEY })).status).toBe(404);
});

test("models are read from the provider in whatever shape it lists them", async () => {
  const { url } = startProvider([], {
    pages: {
      "/together/models": [
        { id: "a/chat", type: "chat" },
        { id: "a/bge", type: "embedding" },
      ],
      "/gemini/models": { data: [{ id: "models/gemini-flash-latest" }] },
    },
  });
  const { api } = await serve(
    { together: `${url}/together`, gemini: `${url}/gemini`, ollama: url },
    { TOGETHER_API_KEY: KEY, GEMINI_API_KEY: KEY },
  );
  expect(await api("GET", "/providers/together/models")).toEqual([{ id: "together/a/chat", name: "a/chat" }]);
  expect(await api("GET", "/providers/gemini/models")).toMatchObject([{ id: "gemini/gemini-flash-latest" }]);
  expect(await api("GET", "/providers/local")).toEqual([
    { id: "ollama", name: "Ollama", baseUrl: `${url}/v1`, models: [{ id: "ollama/scripted", name: "scripted" }] },
  ]);
});
