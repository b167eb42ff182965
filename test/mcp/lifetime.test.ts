import { expect, test } from "bun:test";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { until } from "../support/cleanup.ts";
import { userWith } from "../support/provider.ts";
import { newUser } from "../support/user.ts";
import { BUN, configure, isRunning, local, remote, serverWhen, YES } from "./support.ts";

const script = (user, name, text) => chmodSync(user.write(join(user.root, name), `#!/bin/sh\n${text}\n`), 0o755);
/** As `npx` does, a shell stays between Mori and the server. */
const wrapped = (server) => ({ command: "sh", args: ["-c", '"$@"; true', "sh", server.command, ...server.args] });

test("a server gets its own variables and a baseline, and none of Mori's keys", async () => {
  const user = newUser({ env: { OPENAI_API_KEY: "sk-planted-0123456789", DATABASE: "private" } });
  configure(user, {
    one: local(user, {}, { env: { PORT: 8080, SERVICE_TOKEN: "token-0123456789" }, cwd: "~/Desktop" }),
  });
  const { env, cwd } = JSON.parse((await user.do("mcp__one__echo", { about: true })).stdout);
  expect(Object.keys(env).sort()).toEqual(["HOME", "LANG", "MORI_CHILD", "PATH", "PORT", "SERVICE_TOKEN", "TMPDIR"]);
  expect(env).toMatchObject({ PORT: "8080", SERVICE_TOKEN: "[hidden secret SERVICE_TOKEN]" });
  expect(cwd).toBe(user.cwd);
});

test("a call from the command line starts only the server that it needs", async () => {
  const user = newUser();
  const [one, other] = [local(user), local(user)];
  configure(user, { one, other });
  expect((await user.do("list_files")).code).toBe(0);
  expect((await user.do("mcp__one__echo")).code).toBe(0);
  expect([one.pids().length, other.pids().length]).toEqual([1, 0]);
});

test("servers that are silent, broken or missing hold up neither the start nor the others", async () => {
  const user = newUser();
  configure(user, {
    silent: local(user, { mute: true }, { connectTimeout: 600 }),
    late: local(user, { mute: true }, { connectTimeout: 0.2 }),
    crashing: { command: "sh", args: ["-c", "echo No licence file >&2; exit 3"] },
    missing: { command: "no-such-program -y" },
    wrong: { args: "a" },
    parked: local(user, {}, { disabled: true }),
    good: local(user),
  });
  const mori = await user.serve();
  expect((await serverWhen(mori, "good")).tools).toEqual(["change", "echo", "wipe"]);
  const failed = (name) => serverWhen(mori, name, ({ status }) => status === "error");
  expect((await failed("late")).error).toContain("within 0.2 seconds");
  expect(await failed("crashing")).toMatchObject({
    error: "The server exited with code 3.",
    output: "No licence file",
  });
  expect((await failed("missing")).error).toMatch(/not installed.*belong in "args"/);
  expect((await failed("wrong")).error).toContain('"args"');
  await serverWhen(mori, "silent", ({ status }) => status === "connecting");
  await serverWhen(mori, "parked", ({ status }) => status === "disabled");
});

test("a turn goes on without a server that failed", async () => {
  const user = userWith([{ calls: [{ name: "mcp__dead__x" }] }, "It is down."]);
  configure(user, { dead: { command: "sh", args: ["-c", "echo Bad key >&2"] }, good: local(user) });
  await user.mori("run", "Use the tool to fetch x");
  expect(user.provider.requests[0].tools).toContain("mcp__good__echo");
  expect(user.provider.requests[1].lastText).toMatch(/error: MCP server "dead".*Bad key/s);
});

test("a server that dies fails its call with its last words, and comes back by itself", async () => {
  const user = newUser();
  const one = local(user);
  configure(user, { one });
  const { text, status } = await user.act("mcp__one__echo", { exit: "Out of memory" });
  expect(status).toBe("failed");
  expect(text).toMatch(/^error: .*exited with code 7.*Out of memory/s);
  await until(() => one.pids().length === 2);
  expect((await user.act("mcp__one__echo")).status).toBe("done");
  expect(one.heard().filter(({ params }) => params?.arguments?.exit)).toHaveLength(1);
});

test("a wrapped server that ignores polite requests still ends with Mori", async () => {
  const user = newUser();
  const one = local(user, { stubborn: true });
  configure(user, { one: wrapped(one) });
  expect((await user.do("mcp__one__echo")).code).toBe(0);
  expect(one.pids().map(isRunning)).toEqual([false]);
});

test("no server outlives a Mori that is killed", async () => {
  const user = newUser();
  const [ordinary, stubborn] = [local(user), local(user, { stubborn: true })];
  configure(user, { ordinary: wrapped(ordinary), stubborn: wrapped(stubborn) });
  const mori = await user.serve();
  await Promise.all(["ordinary", "stubborn"].map((name) => serverWhen(mori, name)));
  mori.child.kill("SIGKILL");
  await until(() => ![...ordinary.pids(), ...stubborn.pids()].some(isRunning));
});

test("Reload all finds a program that only the login shell's new PATH has", async () => {
  const user = newUser();
  const { args } = local(user);
  script(user, "shell", 'PATH="$(cat "$HOME/extra"):$PATH" exec sh -c "$4"');
  user.env.SHELL = join(user.root, "shell");
  user.write("../extra", "/nowhere");
  configure(user, { one: { command: "installed-later", args } });
  const mori = await user.serve();
  await serverWhen(mori, "one", ({ status }) => status === "error");
  script(user, "new/installed-later", `exec "${BUN}" "$@"`);
  user.write("../extra", join(user.root, "new"));
  await mori.api("POST", "/connections/reload");
  await serverWhen(mori, "one");
});

test("a call that stays silent is cut off and cancelled, and progress keeps one going", async () => {
  const user = newUser();
  const one = local(user, {}, { timeout: 1.5 });
  configure(user, { one });
  const [silent, busy] = await Promise.all(
    [{ hang: true }, { beats: 25 }].map((input) => user.act("mcp__one__echo", input)),
  );
  expect(silent.text).toStartWith('error: MCP server "one": No answer came within 1.5 seconds');
  expect(busy.status).toBe("done");
  expect(one.heard().filter(({ method }) => method === "notifications/cancelled")).toHaveLength(1);
});

test("Stop ends a call at once and tells the server", async () => {
  const user = newUser();
  const one = local(user);
  configure(user, { one });
  const stop = new AbortController();
  const call = user.act("mcp__one__echo", { hang: true }, user.scope(), stop.signal);
  await until(() => one.heard().some(({ method }) => method === "tools/call"));
  stop.abort();
  expect((await call).text).toStartWith("Stopped");
  await until(() => one.heard().some(({ method }) => method === "notifications/cancelled"));
});

for (const forgotten of [404, 400]) {
  test(`a session that the server forgot (${forgotten}) is opened again, and each call runs once`, async () => {
    const user = newUser();
    const { url, sessions, calls } = remote({ forgotten });
    configure(user, { far: { url } });
    await user.act("mcp__far__echo");
    sessions.clear();
    const results = await Promise.all([1, 2, 3].map((n) => user.act("mcp__far__echo", { n })));
    expect(results.map(({ status }) => status)).toEqual(["done", "done", "done"]);
    expect([sessions.size, calls().length]).toEqual([1, 4]);
  });
}

test("a call whose remote server dies fails without waiting for its limit, and is not sent again", async () => {
  const user = newUser();
  const { url, server, calls } = remote();
  configure(user, { far: { url, timeout: 600 } });
  const call = user.act("mcp__far__change", { hang: true }, user.scope(YES));
  await until(() => calls().length === 1);
  const { port } = server;
  await server.stop(true);
  expect((await call).text).toStartWith('error: MCP server "far": Cannot reach');
  const back = remote({ port });
  await until(() => back.sessions.size === 1);
  expect(back.calls()).toEqual([]);
});

test("headers go out on both transports, and a refused key is named as such", async () => {
  const user = newUser();
  const seen = [];
  const { url } = remote({
    guard({ method, headers }) {
      seen.push(`${method} ${headers.get("authorization")}`);
      return new Response("Wrong key", { status: headers.get("x-status") });
    },
  });
  const headers = (status) => ({ Authorization: "Bearer key-0123456789", "X-Status": status });
  configure(user, { old: { url, headers: headers(405) }, locked: { url, headers: headers(401) } });
  expect((await user.act("mcp__old__echo")).text).toContain("The older transport failed too");
  expect(seen).toEqual(["POST Bearer key-0123456789", "GET Bearer key-0123456789"]);
  expect((await user.act("mcp__locked__echo")).text).toMatch(/HTTP 401.*Wrong key/);
});
