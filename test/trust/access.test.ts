import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { request as send } from "node:http";
import { join } from "node:path";
import { routes } from "../../src/server/routes/index.ts";
import { until } from "../support/cleanup.ts";
import { userWith } from "../support/provider.ts";
import { newUser } from "../support/user.ts";

const everyRoute = routes.map(({ method, path }) => [method, path.replace(/\{\w+\}/g, "1")]);
const DELETE = { calls: [{ name: "delete_file", input: { path: "a.txt" } }] };

/** Resolves with the response's head, without sending a body. */
function head(url, path, headers, method = "GET") {
  return new Promise((resolve, reject) => {
    const request = send(`${url}${path}`, { method, headers, agent: false }, (response) => {
      resolve(response);
      request.destroy();
    });
    request.on("error", reject);
    if (headers["content-length"]) request.write("{");
    else request.end();
  });
}

async function pendingDelete(user) {
  user.write("a.txt", "kept");
  const server = await user.serve();
  const { id } = await server.api("POST", "/sessions", {});
  await server.api("POST", `/sessions/${id}/messages`, { text: "Delete the file a.txt" });
  const question = await until(async () => (await server.api("GET", "/questions"))[0]);
  const answer = (body, init) => server.request("POST", `/questions/${question.id}`, body, init);
  const idle = () => until(async () => (await server.api("GET", `/sessions/${id}`)).activity === "idle");
  return { ...server, id, question, answer, idle };
}

test("every route answers 401 to a missing or wrong token, and changes nothing", async () => {
  const { url, api, token } = await newUser().serve();
  const state = () => Promise.all(["/sessions", "/settings", "/activity"].map((path) => api("GET", path)));
  const before = await state();
  for (const [method, path] of everyRoute) {
    for (const headers of [{}, { authorization: "Bearer " }, { authorization: `Bearer ${token}x` }]) {
      const { status } = await fetch(`${url}/api${path}?token=${token}`, { method, headers });
      expect([method, path, status]).toEqual([method, path, 401]);
    }
  }
  expect(await state()).toEqual(before);
  expect(await (await fetch(`${url}/api/health`)).json()).toEqual({ ok: true });
});

test.skipIf(!existsSync("/proc/net/tcp"))("Mori listens on loopback alone", async () => {
  const { child } = await newUser().serve();
  const link = (fd) => existsSync(`/proc/${child.pid}/fd/${fd}`) && readlinkSync(`/proc/${child.pid}/fd/${fd}`);
  const sockets = readdirSync(`/proc/${child.pid}/fd`).map(link);
  const addresses = ["/proc/net/tcp", "/proc/net/tcp6"]
    .filter(existsSync)
    .flatMap((table) => readFileSync(table, "utf8").split("\n"))
    .map((line) => line.trim().split(/\s+/))
    .filter((row) => row[3] === "0A" && sockets.includes(`socket:[${row[9]}]`))
    .map((row) => row[1].split(":")[0]);
  expect(new Set(addresses)).toEqual(new Set(["0100007F"]));
});

test("a foreign Host or Origin gets 403 and no CORS grant, even with the token", async () => {
  const { url, token } = await newUser().serve();
  const foreign = [
    { host: "example.com" },
    { origin: "https://example.com" },
    { origin: "null" },
    { origin: `${url}1` },
  ];
  for (const headers of foreign) {
    for (const [path, method] of [["/api/sessions"], ["/api/events"], ["/"], ["/api/sessions", "OPTIONS"]]) {
      const response = await head(url, path, { authorization: `Bearer ${token}`, ...headers }, method);
      expect([response.statusCode, response.headers["access-control-allow-origin"]]).toEqual([403, undefined]);
    }
  }
});

test("the MCP token cannot approve or change settings, and a replaced token stops working at once", async () => {
  const user = userWith([DELETE, "It is still there."]);
  user.write(join(user.data, "mcp-server.json"), JSON.stringify({ enabled: false, token: "mcp-token-0123456789" }));
  const { answer, request, api } = await pendingDelete(user);
  const mcp = { headers: { authorization: "Bearer mcp-token-0123456789" } };
  expect((await answer({ approved: true }, mcp)).status).toBe(401);
  expect((await request("PATCH", "/settings", { level: "auto" }, mcp)).status).toBe(401);
  const { token } = await api("POST", "/token");
  expect((await answer({ approved: true })).status).toBe(401);
  expect((await answer({ approved: false }, { headers: { authorization: `Bearer ${token}` } })).status).toBe(200);
  expect(user.exists("a.txt")).toBe(true);
});

test("a request past the size limit gets 413 before its body is sent", async () => {
  const { url, token, request } = await newUser().serve();
  const headers = { authorization: `Bearer ${token}`, "content-length": String(9 * 2 ** 20) };
  expect((await head(url, "/api/sessions", headers, "POST")).statusCode).toBe(413);
  const body = ReadableStream.from(Array.from({ length: 9 }, () => Buffer.alloc(2 ** 20, " ")));
  expect((await request("POST", "/sessions", undefined, { body })).status).toBe(413);
});

test("an approval covers one exact call, once, and a yes in the chat approves nothing", async () => {
  const user = userWith([DELETE, DELETE, "I could not delete it again."]);
  const { api, id, question, answer, idle } = await pendingDelete(user);
  expect(question.detail).toBe(user.path("a.txt"));
  await api("POST", `/sessions/${id}/messages`, { text: "yes" });
  expect((await answer({ approved: true, input: { path: "b.txt" } })).status).toBe(400);
  expect(user.exists("a.txt")).toBe(true);

  await api("POST", `/sessions/${id}/pause`);
  await answer({ approved: true });
  await until(() => !user.exists("a.txt"));
  user.write("a.txt", "again");
  await api("POST", `/sessions/${id}/resume`);
  await until(async () => (await api("GET", "/questions"))[0]);
  expect((await answer({ approved: true })).status).toBe(404);
  await api("POST", `/sessions/${id}/stop`);
  await idle();
  expect(user.read("a.txt")).toBe("again");
});

test("an approval that timed out, or that a restart cut off, runs nothing", async () => {
  const user = userWith([DELETE, DELETE, "Nobody approved it."]);
  const { child, question, id } = await pendingDelete(user);
  child.kill("SIGKILL");
  await child.exited;
  user.configure({ approvalMinutes: 0.001 });
  const { request, api } = await user.serve();
  expect((await request("POST", `/questions/${question.id}`, { approved: true })).status).toBe(404);
  const { ending } = await api("POST", `/sessions/${id}/messages`, { text: "Delete the file a.txt", wait: true });
  expect([ending.status, user.exists("a.txt")]).toEqual(["refused", true]);
});

test("with nobody to ask, a subtask's approval is denied at once, with the reason", async () => {
  const start = { calls: [{ name: "run_subtask", input: { task: "Delete a.txt" } }] };
  const user = userWith([start, DELETE, "It needs approval.", "It needs your approval."]);
  user.write("a.txt", "kept");
  expect((await user.mori("run", "Delete the file a.txt in a subtask")).code).toBe(3);
  expect(user.provider.requests[2].lastText).toContain("nobody was there");
  expect(user.exists("a.txt")).toBe(true);
});

test("the API undoes and redoes a turn, and the model hears of it", async () => {
  const user = userWith([
    { calls: [{ name: "write_file", input: { path: "a.txt", content: "hi\n" } }] },
    "Done.",
    "Ok.",
  ]);
  const { api, request } = await user.serve();
  const { id } = await api("POST", "/sessions", {});
  const say = (text) => api("POST", `/sessions/${id}/messages`, { text, wait: true });
  const { turn } = await say("Write the file a.txt");
  expect(await api("GET", `/changes?session=${id}`)).toMatchObject([{ turn, state: "applied", files: 1 }]);
  expect((await api("GET", `/changes/${turn}`)).changes).toMatchObject([
    { kind: "created", diff: "@@ -1,0 +1,1 @@\n+hi" },
  ]);

  for (const [go, there] of [
    [() => api("POST", "/undo", { turn }), false],
    [() => api("POST", "/redo", { session: id }), true],
    [() => say("/undo"), false],
  ]) {
    await go();
    expect(user.exists("a.txt")).toBe(there);
  }
  expect((await request("POST", "/undo", { turn })).status).toBe(404);
  const { entries } = await api("GET", `/sessions/${id}`);
  expect(entries.filter(({ kind }) => kind === "notice")).toHaveLength(3);
  await say("List the files in this folder");
  expect(user.provider.requests[2].lastText).toContain(`removed ${user.path("a.txt")}`);
  expect(user.provider.rejected).toEqual([]);
});
