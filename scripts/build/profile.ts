// Records which functions a start uses, so that the next build can lay their bytecode side by side.
import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";

const CALLS = [
  { name: "read_file", input: { path: "note.txt" } },
  { name: "run_command", input: { command: "echo hello" } },
];
const PATIENCE_MS = 60_000;

/** Runs one turn and one server start, with `folder` as their home. Returns the profiles, the commonest start first. */
export async function recordProfiles(executable: string, folder: string): Promise<string[]> {
  const cwd = join(folder, "work");
  mkdirSync(cwd);
  writeFileSync(join(cwd, "note.txt"), "A line to read.\n");
  let replies = 0;
  using provider = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => reply(replies++) });

  const start = (profile: string, ...args: string[]) =>
    Bun.spawn([resolve(executable), ...args], {
      cwd,
      env: {
        PATH: process.env.PATH,
        SYSTEMROOT: process.env.SYSTEMROOT,
        HOME: folder,
        USERPROFILE: folder,
        MORI_HOME: join(folder, "data"),
        MORI_KEYCHAIN: "off",
        ANTHROPIC_BASE_URL: provider.url.origin,
        ANTHROPIC_API_KEY: "a-key-for-the-profile",
        BUN_BYTECODE_ORDER_OUT: profile,
      },
      stderr: "pipe",
      timeout: PATIENCE_MS,
    });
  const [turn, server] = [join(folder, "run.order"), join(folder, "headless.order")];

  const run = start(turn, "run", "--model", "anthropic/claude-sonnet-5-6", "Read note.txt and say hello");
  await run.exited;
  if (replies <= CALLS.length) throw new Error(`The profiled turn did not finish: ${await text(run.stderr)}`);

  const headless = start(server, "--headless", "--port", "0");
  const { value } = await headless.stdout.getReader().read();
  const address = /http:\/\/[\d.:]+/.exec(Buffer.from(value ?? []).toString());
  if (!address) throw new Error(`The profiled server did not start: ${await text(headless.stderr)}`);
  await fetch(`${address}/api/health`, { proxy: false }).finally(() => headless.kill());
  await headless.exited;
  // Windows ends a process without letting it write its profile.
  return process.platform === "win32" ? [turn] : [turn, server];
}

/** One streamed reply in Anthropic's format: each call in turn, then a sentence. */
function reply(index: number): Response {
  const call = CALLS[index];
  const [block, delta] = call
    ? [
        { type: "tool_use", id: `call_${index}`, name: call.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text: "I read the note. Hello." },
      ];
  const usage = { input_tokens: 1000, output_tokens: 10 };
  const events = [
    { type: "message_start", message: { id: `msg_${index}`, role: "assistant", content: [], usage } },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
  const body = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
  return new Response(body, { headers: { "content-type": "text/event-stream" } });
}
