import { describe, expect, test } from "bun:test";
import { FORMATS, KEY, noLocalServers, startProvider, userWith } from "../support/provider.ts";
import { DENO, MORI, newUser } from "../support/user.ts";

describe.each(FORMATS)("%s", (format) => {
  test.each([
    ["Bun", MORI],
    ["Deno", DENO],
  ])("a turn with reasoning and a call runs under %s", async (_, command) => {
    const user = userWith(
      [{ reasoning: "The note has it.", calls: [{ name: "read_file", input: { path: "note.txt" } }] }, "It says 42."],
      { format, command },
    );
    user.write("note.txt", "forty-two");
    const { code, stdout, stderr } = await user.mori("run", "forge: What is in the file note.txt?");
    expect({ code, stdout }, stderr).toEqual({ code: 0, stdout: expect.stringContaining("It says 42.") });
    const second = user.provider.requests[1];
    expect(second.results[0].text).toContain("forty-two");
    expect(second.messages.find(({ role }) => role === "assistant").reasoning).toBe("The note has it.");
    expect([user.provider.rejected, user.provider.visits]).toEqual([[], []]);
  });

  test("a wrong key gets one line, and no retry", async () => {
    const user = userWith([], { format, key: "another-key" });
    const { code, stderr } = await user.mori("run", "Hi");
    expect(code).toBe(1);
    expect(stderr).toMatch(
      /refused the key \(401: Invalid API key\)\. Enter a valid key in Settings, or set \w+_API_KEY\.\n/,
    );
    expect(user.provider.requests).toHaveLength(1);
  });

  test("the SDKs take nothing from the environment", async () => {
    const stray = "X-Stray: stray\nAuthorization: Bearer stray";
    const env = {
      OPENAI_CUSTOM_HEADERS: stray,
      ANTHROPIC_CUSTOM_HEADERS: stray,
      OPENAI_LOG: "debug",
      ANTHROPIC_LOG: "debug",
    };
    for (const name of [
      "OPENAI_ORG_ID",
      "OPENAI_PROJECT_ID",
      "OPENAI_ADMIN_KEY",
      "ANTHROPIC_AUTH_TOKEN",
      "ANTHROPIC_PROFILE",
    ])
      env[name] = "stray";
    const user = userWith(["Hello."], { format, env, key: KEY });
    expect((await user.mori("run", "Hi")).stdout).toBe("Hello.\n");
    expect(JSON.stringify(user.provider.requests[0].headers)).not.toContain("stray");
  });
});

test("with nothing set up, Mori says how to add a key", async () => {
  const user = newUser({ settings: { baseUrls: noLocalServers() } });
  expect(await user.mori("run", "Hi")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Add a key in Settings"),
  });
});

test("a fallback is announced", async () => {
  const user = userWith(["Hello."], { format: "responses" });
  const { stdout, stderr } = await user.mori("run", "--model", "groq", "Hi");
  expect(stdout).toContain("Hello.");
  expect(stderr).toContain("Groq has no key, so Mori is using openai/gpt-6.2-sol instead.");
});

test.each([
  ["Bun", MORI],
  ["Deno", DENO],
])("under %s a local server that is down is named, and nothing goes to a cloud", async (_, command) => {
  const closed = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response() });
  const ollama = closed.url.origin;
  const user = userWith([], { command, settings: { model: "ollama/small", retries: 0, baseUrls: { ollama } } });
  await closed.stop(true);
  const line = `Cannot reach Ollama at ${ollama}/v1: nothing answers there. Start Ollama`;
  expect(await user.mori("run", "Hi")).toMatchObject({ code: 1, stderr: expect.stringContaining(line) });
  expect(user.provider.requests).toEqual([]);
});

test("with no key, a local server is found and used", async () => {
  const local = startProvider(["Hello."]);
  const user = newUser({ settings: { baseUrls: { ...noLocalServers(), llamacpp: local.url } } });
  expect((await user.mori("run", "Hi")).stdout).toContain("Hello.");
  expect(local.requests[0].model).toBe("scripted");
});

test("the executable shows a model the same tools as the source does", async () => {
  const [built, source] = await Promise.all(
    [MORI, DENO].map(async (command) => {
      const user = userWith(["Fine."], { command });
      await user.mori("run", "Look at the files");
      return user.provider.requests[0].body.tools;
    }),
  );
  expect(built.length).toBeGreaterThan(10);
  expect(built).toEqual(source);
});
