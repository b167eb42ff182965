// MCP in both directions: `MORI_BIN=dist/mori bun bench/mcp.ts`. Each row compares two things within this one run.
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { configure, EVERYTHING, local, manyTools } from "../test/mcp/support.ts";
import { afterTest, cleanUp } from "../test/support/cleanup.ts";
import { MORI, newUser } from "../test/support/user.ts";

const command = process.env.MORI_BIN ? [resolve(process.env.MORI_BIN)] : MORI;
const rows = [];

/** Times two things in turns, so that a busy machine slows both. One may return its own time. */
async function compare(what, base, rounds, ours, theirs) {
  const times = [[], []];
  for (let round = -Math.ceil(rounds / 5); round < rounds; round++) {
    for (const [side, work] of [ours, theirs].entries()) {
      const began = performance.now();
      const own = await work();
      if (round >= 0) times[side].push(typeof own === "number" ? own : performance.now() - began);
    }
  }
  const [ms, baseMs] = times.map((all) => all.sort((a, b) => a - b)[all.length >> 1]);
  const fixed = (value) => Number(value.toFixed(2));
  rows.push({
    what,
    ms: fixed(ms),
    against: base,
    "its ms": fixed(baseMs),
    added: fixed(ms - baseMs),
    ratio: fixed(ms / baseMs),
  });
}

async function connect(transport) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  afterTest(() => client.close());
  return client;
}

function userOf(servers) {
  const user = newUser({ command });
  configure(user, servers(user));
  return user;
}

const start = ({ cwd, env }, ...args) => Bun.spawn([...command, ...args], { cwd, env, stdin: "pipe" });

/** One `mori do -`, as a function that sends a line and waits for its answer. */
function session(user) {
  const child = start(user, "do", "--yes", "-");
  afterTest(() => Promise.all([child.stdin.end(), child.exited]));
  const lines = createInterface({ input: Readable.fromWeb(child.stdout) })[Symbol.asyncIterator]();
  const act = async (action, input) => {
    child.stdin.write(`${JSON.stringify({ action, input })}\n`);
    child.stdin.flush();
    const { ok, text } = JSON.parse((await lines.next()).value);
    if (!ok) throw new Error(text);
  };
  return Object.assign(act, { pid: child.pid });
}

async function timeToReady(user) {
  const began = performance.now();
  const child = start(user, "--headless", "--port", "0");
  const { value } = await child.stdout.getReader().read();
  await fetch(`${/http:\/\/[\d.:]+/.exec(Buffer.from(value).toString())[0]}/api/health`);
  const ms = performance.now() - began;
  child.kill();
  await child.exited;
  return ms;
}

try {
  const act = session(userOf(() => ({ all: EVERYTHING })));
  const bare = await connect(new StdioClientTransport({ ...EVERYTHING, stderr: "ignore" }));
  for (const size of [10, 10_000, 100_000]) {
    const input = { message: "x".repeat(size) };
    const direct = () => bare.callTool({ name: "echo", arguments: input });
    await compare(`a call of ${size} characters`, "the bare SDK", 500, () => act("mcp__all__echo", input), direct);
  }

  // Time on the processor says the same on a busy machine. Only Linux tells it for a running process.
  if (process.platform === "linux") {
    const used = (pid) => Number(readFileSync(`/proc/${pid}/schedstat`, "utf8").split(" ")[0]) / 1e6;
    const perCall = (pid, call) => async () => {
      const before = used(pid);
      for (let i = 0; i < 100; i++) await call();
      return (used(pid) - before) / 100;
    };
    const input = { message: "Hello" };
    const through = perCall(act.pid, () => act("mcp__all__echo", input));
    const direct = perCall(process.pid, () => bare.callTool({ name: "echo", arguments: input }));
    await compare("CPU for a call", "the bare SDK", 5, through, direct);
  }

  const none = userOf(() => ({}));
  const twenty = userOf((user) => Object.fromEntries(Array.from({ length: 20 }, (_, i) => [`s${i}`, local(user)])));
  await compare(
    "ready with 20 servers",
    "with none",
    21,
    () => timeToReady(twenty),
    () => timeToReady(none),
  );

  const [small, large] = [200, 2000].map((count) =>
    userOf((user) => ({ s: local(user, { tools: manyTools(count) }) })),
  );
  const once = (user) => () => start(user, "do", "mcp__s__tool_7").exited.then(() => {});
  await compare("mori do, 2,000 tools", "200 tools", 9, once(large), once(small));
  const search = (user) => {
    const act = session(user);
    return () => act("find_tools", { query: "records of shelf tool177" });
  };
  await compare("find_tools, 2,000 tools", "200 tools", 30, search(large), search(small));

  const user = newUser({ command });
  user.write(join(user.data, "mcp-server.json"), '{"enabled": true, "token": "bench-token", "port": 0}');
  const mori = await user.serve();
  const requestInit = { headers: { authorization: "Bearer bench-token" } };
  const { url } = await mori.api("GET", "/mcp-server");
  const client = await connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  for (const kilobytes of [5, 50]) {
    const path = user.write(`${kilobytes}.txt`, `${"x".repeat(99)}\n`.repeat(10 * kilobytes));
    const read = () => client.callTool({ name: "mori_read_file", arguments: { path } });
    await compare(`mori_read_file, ${kilobytes} kB`, "a ping", 200, read, () => client.ping());
  }
} finally {
  await cleanUp();
}
console.table(rows);
