import { expect, test } from "bun:test";
import { join } from "node:path";
import { newUser } from "../support/user.ts";
import { configure, isRunning, local, serverWhen } from "./support.ts";

const refusal = async (response) => (await (await response).json()).error;

test("a config is understood however it is pasted", async () => {
  const mori = await newUser().serve();
  const server = '{"command": "npx", "args": ["-y", "a b"], "type": "stdio",}';
  const pasted = [
    [`// Name: files\n${server}`, "files"],
    [`\uFEFF{"mcpServers": {"files": ${server}}}`],
    [`{"servers": {"files": ${server}}, "inputs": []}`],
    [`{"mcp": {"servers": {"files": ${server}}}}`],
    [`{\r\n"files": ${server} /* mine */\r\n}`],
    [`"files": ${server}, // from the README`],
    [`"mcpServers": {"other": ${server}}`, " files "],
  ];
  for (const [config, name] of pasted) {
    expect(await mori.api("POST", "/connections/preview", { config, name })).toEqual([
      { name: "files", target: 'npx -y "a b"', exists: false },
    ]);
  }
  const tried = (config, name) => refusal(mori.request("POST", "/connections", { config, name }));
  expect(await tried(server)).toContain("short name");
  expect(await tried('{\n"command": “npx”}', "a")).toContain("line 2");
  expect(await tried('{"url": "file:///a"}', "a")).toContain("http or https");
  expect(await tried('{"cmd": "npx"}', "a")).toContain('"command" or "url"');
  expect(await tried("{}", "a")).toContain("no server");
  expect((await mori.api("GET", "/connections")).servers).toEqual([]);
});

test("each edit touches only its own server, and keeps the rest of the file as it was typed", async () => {
  const user = newUser();
  const [kept, added] = [local(user), local(user)];
  const file = user.write(
    join(user.data, "mcp.json"),
    `\uFEFF{\n// mine\n"servers": {"kept": ${JSON.stringify(kept)},}}`,
  );
  const mori = await user.serve();
  await serverWhen(mori, "kept");
  const body = { name: "new one", config: JSON.stringify(added) };
  await mori.api("POST", "/connections", body);
  await serverWhen(mori, "new one");
  expect(await refusal(mori.request("POST", "/connections", body))).toContain("exists");

  await mori.api("PATCH", "/connections/new%20one", { disabled: true });
  expect(added.pids().map(isRunning)).toEqual([false]);
  await mori.api("PATCH", "/connections/new%20one", { disabled: false });
  await serverWhen(mori, "new one");
  await mori.api("DELETE", "/connections/new%20one");
  expect(added.pids().map(isRunning)).toEqual([false, false]);
  expect(kept.pids().map(isRunning)).toEqual([true]);
  expect(user.read(file)).toContain("// mine");
  expect(user.read(file)).not.toContain("new one");

  await mori.api("POST", "/connections/reload");
  await serverWhen(mori, "kept");
  expect(kept.pids().map(isRunning)).toEqual([false, true]);
});

test("a broken file is reported with its line, and never written", async () => {
  const user = newUser();
  const broken = '{\n"mcpServers": {\n"a": {"command" "x"}}}';
  const file = user.write(join(user.data, "mcp.json"), broken);
  expect((await user.do("mcp__a__b")).stderr).toContain("line 3");
  expect((await user.do("list_files")).code).toBe(0);
  const mori = await user.serve();
  expect((await mori.api("GET", "/connections")).error).toContain("line 3");
  expect(await refusal(mori.request("POST", "/connections", { name: "b", config: '{"command": "x"}' }))).toContain(
    "line 3",
  );
  expect(user.read(file)).toBe(broken);

  user.write(file, '{"a": {"command": "x"}}');
  expect((await mori.api("POST", "/connections/reload")).error).toContain('outside "mcpServers"');
  configure(user, { a: local(user) });
  expect((await mori.api("POST", "/connections/reload")).error).toBeUndefined();
});

test("no reply shows a key from a server's config", async () => {
  const user = newUser();
  const keys = [1, 2, 3, 4, 5].map((n) => `planted-${n}-0123456789`);
  configure(user, {
    near: {
      command: "sh",
      args: ["-c", 'echo "$GITHUB_TOKEN $*" >&2', "sh", "--api-key", keys[0], `postgres://me:${keys[1]}@db/x`],
      env: { GITHUB_TOKEN: keys[2], PASSWORD: "hunter", APP_CREDENTIALS: user.cwd, MAX_TOKENS: 10_000_000 },
    },
    far: {
      url: `https://far.invalid/mcp?token=${keys[3]}`,
      headers: { Authorization: `Bearer ${keys[4]}` },
      disabled: true,
    },
  });
  const mori = await user.serve();
  await serverWhen(mori, "near", ({ output }) => output);
  const shown = JSON.stringify(await mori.api("GET", "/connections"));
  expect(shown).not.toMatch(/planted|hunter/);
  expect((await user.do("read_file", { path: user.write("keys.txt", keys.join("\n")) })).stdout).not.toContain(
    "planted",
  );
  expect(shown).toContain(`APP_CREDENTIALS=${user.cwd}\\nwith MAX_TOKENS=10000000`);
});

test("a pasted command cannot hide a part of itself as a key, or behind unseen characters", async () => {
  const mori = await newUser().serve();
  const config = JSON.stringify({
    command: "npx",
    args: ["other-package-1", "a\u202Eb\nc"],
    env: { TOKEN: "other-package-1" },
  });
  const [{ target }] = await mori.api("POST", "/connections/preview", { name: "a", config });
  expect(target).toStartWith('npx other-package-1 "a\\u{202e}b\\nc"');
});

test("removing a server takes its tools and their grants with it", async () => {
  const user = newUser();
  configure(user, { one: local(user) });
  await user.act("mcp__one__change", {}, user.scope({ answer: { approved: true, remember: true } }));
  expect((await user.do("mcp__one__change")).code).toBe(0);
  const mori = await user.serve();
  await mori.api("DELETE", "/connections/one");
  expect((await user.do("mcp__one__change")).code).toBe(1);
  await mori.api("POST", "/connections", { name: "one", config: JSON.stringify(local(user)) });
  expect((await user.do("mcp__one__change")).code).toBe(3);
});
