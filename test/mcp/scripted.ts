// An MCP server written on the wire, so that it can misbehave in ways that no SDK allows.
// As a program it speaks stdio, and takes its options as JSON in the file that its first argument names.
import { appendFileSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const open = { type: "object" };
const reads = { readOnlyHint: true };
const USUAL = [
  { name: "echo", description: "Says it back.", inputSchema: open, annotations: reads },
  { name: "change", inputSchema: open },
  { name: "wipe", inputSchema: open, annotations: { destructiveHint: true } },
];

/**
 * Options: `tools`, `pageSize`, `cursor` (always given as the next), `mute` (never answers).
 * Every tool does what its arguments say: `result`, `fail`, `exit`, `hang`, `beats`, `grow`, `meet`, `form`, `about`.
 */
export function scripted({ tools = [...USUAL], pageSize = 1000, cursor, mute } = {}) {
  const answers = new Map();
  let running = 0;
  let met = Promise.withResolvers();

  async function call({ name, arguments: input, _meta }, send) {
    const text = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });
    if (input.fail) throw new Error(input.fail);
    if (input.exit) {
      console.error(input.exit);
      process.exit(7);
    }
    if (input.hang) await new Promise(() => {});
    for (let progress = 1; progress <= (input.beats ?? 0); progress++) {
      send({ method: "notifications/progress", params: { progressToken: _meta.progressToken, progress } });
      await Bun.sleep(100);
    }
    if (input.grow) {
      tools.push({ name: input.grow, inputSchema: open, annotations: reads });
      send({ method: "notifications/tools/list_changed" });
    }
    if (input.meet) {
      // Answers with how many calls ran at once, after waiting a while for company.
      if (++running === 2) met.resolve();
      await Promise.race([met.promise, Bun.sleep(input.meet)]);
      const together = running;
      await Bun.sleep(5);
      if (--running === 0) met = Promise.withResolvers();
      return text(together);
    }
    if (input.form) {
      const id = crypto.randomUUID();
      send({ id, method: "elicitation/create", params: input.form });
      return text(await new Promise((resolve) => answers.set(id, resolve)));
    }
    if (input.about) return text({ pid: process.pid, cwd: process.cwd(), env: process.env });
    return input.result ?? text({ name, input });
  }

  const methods = {
    initialize: ({ protocolVersion }) => ({
      protocolVersion,
      capabilities: { tools: { listChanged: true } },
      serverInfo: { name: "scripted", version: "1" },
    }),
    ping: () => ({}),
    "tools/list"(params) {
      const from = Number(params?.cursor) || 0;
      const more = from + pageSize < tools.length ? String(from + pageSize) : undefined;
      return { tools: tools.slice(from, from + pageSize), nextCursor: cursor ?? more };
    },
    "tools/call": call,
  };
  return async ({ id, method, params, result, error }, write) => {
    const send = (message) => write(JSON.stringify({ jsonrpc: "2.0", ...message }));
    if (!method) return answers.get(id)?.(result ?? error);
    if (id === undefined || mute) return;
    try {
      send({ id, result: await methods[method](params, send) });
    } catch ({ message }) {
      send({ id, error: { code: -32603, message } });
    }
  };
}

if (import.meta.main) {
  const file = process.argv[2];
  const options = JSON.parse(readFileSync(file, "utf8"));
  const handle = scripted(options);
  appendFileSync(`${file}.pids`, `${process.pid}\n`);
  console.log("Listening, says a line that is no JSON");
  if (options.stubborn) {
    process.on("SIGTERM", () => {});
    setInterval(() => {}, 1000);
  }
  for await (const line of createInterface({ input: process.stdin })) {
    appendFileSync(`${file}.heard`, `${line}\n`);
    void handle(JSON.parse(line), console.log);
  }
}
