import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterTest, until } from "../support/cleanup.ts";
import { ROOT } from "../support/user.ts";
import { scripted } from "./scripted.ts";

export const BUN = process.execPath;
export const ON_LOOPBACK = [BUN, "--preload", join(import.meta.dirname, "loopback.ts")];
export const peer = (name) => join(ROOT, "node_modules/@modelcontextprotocol", name, "dist/index.js");
export const EVERYTHING = { command: BUN, args: [peer("server-everything"), "stdio"] };
export const YES = { answer: { approved: true } };

export const configure = (user, mcpServers) => user.write(join(user.data, "mcp.json"), JSON.stringify({ mcpServers }));

/** The config of a scripted stdio server. `pids()` are those of its starts, and `heard()` is what it was sent. */
export function local(user, options = {}, extra = {}) {
  const file = user.write(join(user.root, `${crypto.randomUUID()}.json`), JSON.stringify(options));
  const lines = (kind) => {
    const text = existsSync(`${file}.${kind}`) ? readFileSync(`${file}.${kind}`, "utf8") : "";
    return text
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  };
  const args = [join(import.meta.dirname, "scripted.ts"), file];
  return { command: BUN, args, ...extra, pids: () => lines("pids"), heard: () => lines("heard") };
}

export const manyTools = (count, prefix = "tool") =>
  Array.from({ length: count }, (_, i) => ({
    name: `${prefix}_${i}`,
    description: `Fetches the records of shelf ${prefix}${i} from the warehouse.`,
    inputSchema: { type: "object", properties: { query: { type: "string", description: "What to look for" } } },
    annotations: { readOnlyHint: true },
  }));

export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return !(existsSync(`/proc/${pid}`) && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8")));
  } catch {
    return false;
  }
}

/** Waits until the named server, as the API shows it, passes the check. */
export const serverWhen = (mori, name, check = ({ status }) => status === "ready") =>
  until(async () => (await mori.api("GET", "/connections")).servers.find((one) => one.name === name && check(one)));

export function listen(fetch, port = 0) {
  const server = Bun.serve({ hostname: "127.0.0.1", port, idleTimeout: 0, fetch });
  afterTest(() => void server.stop(true));
  return server;
}

/** The scripted server over Streamable HTTP. `guard` may answer a request in its place. */
export function remote({ guard, port, forgotten = 404 } = {}) {
  const handle = scripted();
  const sessions = new Set();
  const heard = [];
  const server = listen(async (request) => {
    const refusal = await guard?.(request);
    if (refusal) return refusal;
    if (request.method !== "POST") return new Response(null, { status: 405 });
    const message = await request.json();
    const session = request.headers.get("mcp-session-id") ?? crypto.randomUUID();
    if (message.method === "initialize") sessions.add(session);
    if (!sessions.has(session)) return new Response("No such session", { status: forgotten });
    heard.push(message);
    if (message.id === undefined) return new Response(null, { status: 202 });
    const body = new ReadableStream({
      start(stream) {
        stream.enqueue(": open\n\n");
        handle(message, (json) => stream.enqueue(`data: ${json}\n\n`)).then(() => stream.close());
      },
    });
    return new Response(body, { headers: { "content-type": "text/event-stream", "mcp-session-id": session } });
  }, port);
  const calls = () => heard.filter(({ method }) => method === "tools/call");
  return { url: `${server.url.origin}/mcp`, server, sessions, calls };
}

/** The reference server over "streamableHttp" or "sse". */
export async function everythingOver(transport, port = 0) {
  const child = Bun.spawn([...ON_LOOPBACK, peer("server-everything"), transport], {
    env: { PORT: String(port), SAY_PORT: "1" },
    stderr: "ignore",
  });
  const stop = () => {
    child.kill("SIGKILL");
    return child.exited;
  };
  afterTest(stop);
  let printed = "";
  (async () => {
    for await (const bytes of child.stdout) printed += Buffer.from(bytes);
  })();
  const [, taken] = await until(() => /port=(\d+);/.exec(printed));
  return { url: `http://127.0.0.1:${taken}/${transport === "sse" ? "sse" : "mcp"}`, port: taken, stop };
}

/** Stands in for a person who signs in at once: the desktop's opener follows the address to its end. */
export function stubBrowser(user) {
  const opener = user.write(
    join(user.root, "browser/xdg-open"),
    `#!${BUN}\nrequire("node:fs").appendFileSync(__filename + ".log", process.argv[2] + "\\n");\nfetch(process.argv[2]);`,
  );
  chmodSync(opener, 0o755);
  user.env.PATH = `${join(user.root, "browser")}:${user.env.PATH}`;
  return () => (existsSync(`${opener}.log`) ? readFileSync(`${opener}.log`, "utf8").trim().split("\n") : []);
}
