// Mori as a server, seen by clients that others wrote.
import { expect, test } from "bun:test";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as newer from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { afterTest } from "../support/cleanup.ts";
import { DENO, newUser } from "../support/user.ts";
import { listen } from "./support.ts";

const TOKEN = "mcp-token-0123456789";
const SEVEN = "status read_file list_files search_files board create_task goals"
  .split(" ")
  .map((name) => `mori_${name}`);

async function serving(options) {
  const user = newUser(options);
  const file = user.write(join(user.data, "mcp-server.json"), JSON.stringify({ enabled: true, token: TOKEN, port: 0 }));
  const mori = await user.serve();
  const { url } = await mori.api("GET", "/mcp-server");
  const post = (headers = {}, init = {}, address = url) =>
    fetch(address, {
      method: "POST",
      body: '{"jsonrpc":"2.0","id":1,"method":"ping"}',
      ...init,
      headers: {
        authorization: `Bearer ${TOKEN}`,
        accept: "application/json, text/event-stream",
        "content-type": "application/json",
        ...headers,
      },
    });
  async function connect(
    client = new Client({ name: "test", version: "1" }),
    Transport = StreamableHTTPClientTransport,
  ) {
    await client.connect(
      new Transport(new URL(url), { requestInit: { headers: { authorization: `Bearer ${TOKEN}` } } }),
    );
    afterTest(() => client.close());
    async function call(name, input = {}) {
      const { content, isError } = await client.callTool({ name, arguments: input });
      return `${isError ? "refused: " : ""}${content[0].text}`;
    }
    return { client, call };
  }
  return { user, file, mori, url, post, connect };
}

test("it is off by default, and makes its token once", async () => {
  const user = newUser();
  const mori = await user.serve();
  const token = async () => (await mori.api("GET", "/mcp-server/token")).token;
  const turn = (enabled) => mori.api("PATCH", "/mcp-server", { enabled, port: 0 });
  expect(await mori.api("GET", "/mcp-server")).toEqual({ enabled: false, port: 4519, folders: expect.any(Array) });
  const { url } = await turn(true);
  const first = await token();
  expect(url).toStartWith("http://127.0.0.1:");
  expect(JSON.parse(user.read(join(user.data, "mcp-server.json")))).toEqual({ enabled: true, token: first, port: 0 });
  await turn(false);
  await turn(true);
  expect(await token()).toBe(first);
  await turn(false);
  rmSync(join(user.data, "mcp-server.json"));
  await turn(true);
  expect(await token()).toMatch(new RegExp(`^(?!${first})[0-9a-f]{64}$`));

  const taken = await mori.api("PATCH", "/mcp-server", { port: listen(() => new Response()).port });
  expect(taken).toMatchObject({ enabled: true, error: expect.stringContaining("in use") });
});

for (const [runtime, command] of [
  ["", undefined],
  [" under Deno", DENO],
]) {
  test(`older and newer clients get exactly the seven tools${runtime}`, async () => {
    const { connect } = await serving({ command });
    const info = { name: "test", version: "1" };
    const sessions = await Promise.all([
      connect(),
      connect(new newer.Client(info), newer.StreamableHTTPClientTransport),
      connect(new newer.Client(info, { versionNegotiation: { mode: "auto" } }), newer.StreamableHTTPClientTransport),
    ]);
    for (const { client, call } of sessions) {
      const { tools } = await client.listTools();
      expect(tools.map(({ name }) => name)).toEqual(SEVEN);
      expect(tools.filter(({ annotations }) => !annotations.readOnlyHint)).toMatchObject([
        { name: "mori_create_task", annotations: { destructiveHint: false }, inputSchema: { required: ["title"] } },
      ]);
      expect(JSON.parse(await call("mori_status"))).toMatchObject({ app: "Studio Mori", tools: 7, agent: "ready" });
      await expect(call("write_file", { path: "a", content: "" })).rejects.toThrow("Unknown tool");
    }
  });
}

test("it answers only POST /mcp, at its own address, with the exact token", async () => {
  const { post, url, mori } = await serving();
  const status = async (...request) => (await post(...request)).status;
  const ok = await post();
  expect([ok.status, ok.headers.get("mcp-session-id")]).toEqual([200, null]);
  for (const authorization of ["", TOKEN, `Bearer ${TOKEN}x`, `Bearer ${TOKEN.slice(0, -1)}`, `Bearer ${mori.token}`])
    expect(await status({ authorization })).toBe(401);
  for (const headers of [{ host: "other.invalid" }, { origin: "https://other.invalid" }, { origin: "null" }]) {
    const refused = await post(headers);
    expect([refused.status, refused.headers.get("access-control-allow-origin")]).toEqual([403, null]);
  }
  for (const method of ["GET", "DELETE"]) expect(await status({}, { method, body: undefined })).toBe(405);
  for (const path of ["/api/settings", "/.well-known/oauth-protected-resource"])
    expect(await status({}, {}, new URL(path, url))).toBe(404);
  expect(await status({}, { body: '{"jsonrpc":"2.0","method":"notifications/initialized"}' })).toBe(202);
  expect(await status({}, { body: "{" })).toBe(400);
  expect(await status({}, { body: " ".repeat(5_000_000) })).toBe(413);
});

test("its token opens nothing else, is masked elsewhere, and stops working the moment it changes", async () => {
  const { post, mori, file, user } = await serving();
  const headers = { authorization: `Bearer ${TOKEN}` };
  expect((await mori.request("PATCH", "/settings", { level: "auto" }, { headers })).status).toBe(401);
  expect((await mori.request("POST", "/questions/1", { approved: true }, { headers })).status).toBe(401);
  expect((await user.do("read_file", { path: user.write("notes.txt", TOKEN) })).stdout).toContain("[hidden secret");

  const status = async (token) => (await post({ authorization: `Bearer ${token}` })).status;
  const { token } = await mori.api("POST", "/mcp-server/token");
  expect([await status(TOKEN), await status(token)]).toEqual([401, 200]);
  user.write(file, JSON.stringify({ enabled: true, token: "by-hand", port: 0 }));
  expect([await status(token), await status("by-hand")]).toEqual([401, 200]);
  for (const spoil of [
    () => user.write(file, '{"token": "by-hand"}'),
    () => user.write(file, "{"),
    () => rmSync(file),
  ]) {
    spoil();
    expect([await status("by-hand"), await status("")]).toEqual([401, 401]);
  }
});

test("it reads only in the shared folders, and what is closed looks the same as what is missing", async () => {
  const { user, connect, mori } = await serving();
  const { call } = await connect();
  user.write("../Documents/plans/trip.txt", "To the woods");
  for (const path of ["../private/trip.txt", "../Desktop-old/a.txt", ".env", ".git/trip.txt", "id_rsa"])
    user.write(path, "closed");
  symlinkSync(user.path("../private"), user.path("link"));

  expect(await call("mori_read_file", { path: "~/Documents/plans/trip.txt" })).toBe("To the woods");
  expect(await call("mori_list_files", { path: "~/Documents" })).toBe("plans/");
  expect(await call("mori_list_files")).not.toContain(".env");
  expect(await call("mori_search_files", { path: "~/Documents", name: "trip" })).toEndWith("plans/trip.txt");
  expect(await call("mori_search_files", { name: "trip" })).toStartWith("Nothing");
  expect(await call("mori_search_files", { name: "a", content: "closed" })).toContain('"content" is not known');

  const closed = [
    "../private/trip.txt",
    "../Desktop-old/a.txt",
    "link/trip.txt",
    "ｌink/trip.txt",
    ".env",
    "．env",
    "id_rsa",
    "~",
    join(user.data, "mcp-server.json"),
  ];
  const missing = ["../private/none.txt", "link/none.txt", "../private/trip.txt/x", ".none", "none.txt"];
  const answers = new Set();
  for (const path of [...closed, ...missing]) {
    for (const [tool, rest] of [["mori_read_file"], ["mori_list_files"], ["mori_search_files", { name: "t" }]])
      answers.add((await call(tool, { path, ...rest })).replace(path, "PATH"));
  }
  expect([...answers]).toEqual([expect.stringMatching(/^refused: PATH does not exist, or is not shared/)]);

  await mori.api("PATCH", "/settings", { sharedFolders: ["~/private", user.root] });
  expect(await call("mori_read_file", { path: "link/trip.txt" })).toBe("closed");
  expect(await call("mori_read_file", { path: join(user.data, "mcp-server.json") })).toStartWith("refused");
  await mori.api("PATCH", "/settings", { sharedFolders: [] });
  expect(await call("mori_read_file", { path: "link/trip.txt" })).toStartWith("refused");
});

test("a task lands in the Inbox and runs nothing, and the board and goals can be read", async () => {
  const { connect, mori } = await serving();
  const { call } = await connect();
  await mori.api("POST", "/goals", { title: "Learn Welsh" });
  expect(await call("mori_create_task", { title: "Tidy up", description: "All of it" })).toContain("Inbox");
  expect(await call("mori_create_task", { title: "Now", lane: "doing" })).toStartWith("refused");
  expect(await call("mori_create_task", { title: " " })).toStartWith("refused");
  expect(JSON.parse(await call("mori_board"))).toMatchObject({
    inbox: [{ title: "Tidy up", description: "All of it", source: "mcp" }],
    ready: [],
    doing: [],
    review: [],
    done: [],
  });
  expect(JSON.parse(await call("mori_goals"))).toMatchObject([{ title: "Learn Welsh", status: "active" }]);
  expect(await mori.api("GET", "/sessions")).toEqual([]);
});
