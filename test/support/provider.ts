// A scripted model provider on loopback. It speaks all three wire formats, and refuses what the real ones refuse.
import { afterTest } from "./cleanup.ts";
import { anthropic } from "./provider-anthropic.ts";
import { chat } from "./provider-chat.ts";
import { responses } from "./provider-responses.ts";
import { checkRequest, Refusal } from "./provider-rules.ts";
import { newUser } from "./user.ts";

export const FORMATS = ["anthropic", "chat", "responses"];
export const KEY = "scripted-key-0123456789";

const WIRES = { messages: anthropic, completions: chat, responses };
const MODELS = { anthropic: "anthropic/claude-sonnet-5-6", chat: "custom/scripted", responses: "openai/gpt-6.2-sol" };

/**
 * `script` is a list of replies, or `(request, index) => reply`; an item of the list may be such a function too.
 * A reply is a string, or an object with any of:
 *
 * - `text`, `reasoning`: a string, or a list or async iterable of chunks
 * - `calls`: `[{ name, input }]`, or `{ name, json }` for arguments as they are streamed
 * - `stop`: "length" or "refusal"
 * - `usage`: `{ input, output, cacheRead, cacheWrite, cost }`, or `null` for none
 * - `status`, `headers`, `error`: an HTTP error with that message; `error` alone comes in the middle of the stream
 * - `hang`, `drop`: after its content the stream goes silent, or closes unfinished
 * - `events`: the stream's events, exactly
 *
 * Options: `contextWindow` in tokens of four bytes, `key` (the only one accepted), `like` (a provider whose quirks the
 * chat format takes on), `pages` (JSON by path, for other requests) and `tls`.
 */
export function startProvider(script, options = {}) {
  const [requests, rejected, visits] = [[], [], []];
  let answered = 0;
  let made = 0;

  async function answer(incoming) {
    const { pathname: path } = new URL(incoming.url);
    const headers = Object.fromEntries(incoming.headers);
    const wire = incoming.method === "POST" ? WIRES[path.split("/").at(-1)] : undefined;
    const refuse = (status, message, headers) =>
      Response.json((wire ?? chat).error(status, message), { status, headers });
    const allowed = !options.key || headers.authorization === `Bearer ${options.key}`;
    if (!wire) {
      visits.push({ path, headers });
      const page = { "/v1/models": { data: [{ id: "scripted" }] }, ...options.pages }[path];
      if (!allowed) return refuse(401, "Invalid API key");
      return page ? Response.json(typeof page === "function" ? await page(incoming) : page) : refuse(404, "Not found");
    }

    const raw = await incoming.text();
    const body = JSON.parse(raw);
    const request = { raw, body, headers, path, format: wire.format, model: body.model, ...neutral(wire.view(body)) };
    requests.push(request);
    if (!allowed) return refuse(401, "Invalid API key");
    const tokens = countTokens(raw);
    try {
      if (tokens > options.contextWindow) throw new Refusal(wire.overflow(tokens, options.contextWindow));
      wire.check(body, options);
      checkRequest(request);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      rejected.push(error.message);
      return refuse(400, error.message);
    }

    const index = answered++;
    let reply = Array.isArray(script) ? script[index] : script;
    if (typeof reply === "function") reply = await reply(request, index);
    if (reply === undefined) return refuse(400, `The script has no reply number ${index + 1}.`);
    if (typeof reply === "string") reply = { text: reply };
    if (reply.status) return refuse(reply.status, reply.error ?? "Scripted failure", reply.headers);

    const calls = (reply.calls ?? []).map((call) => ({
      id: `call_${++made}`,
      json: JSON.stringify(call.input ?? {}),
      ...call,
    }));
    const usage =
      reply.usage === null ? null : { input: tokens, output: 10, cacheRead: 0, cacheWrite: 0, ...reply.usage };
    const unfinished = Boolean(reply.hang || reply.drop || reply.error);
    const events = reply.events ?? wire.stream({ ...reply, calls, usage, unfinished }, body, options);
    return new Response(ReadableStream.from(frames(events, reply, incoming.signal)), {
      headers: { "content-type": "text/event-stream", ...reply.headers },
    });
  }

  const server = Bun.serve({ hostname: "127.0.0.1", port: 0, idleTimeout: 0, tls: options.tls, fetch: answer });
  afterTest(() => void server.stop(true));
  const url = server.url.origin;
  return {
    url,
    /** Every request for a reply, refused ones included. */
    requests,
    /** The message of each 400 that a rule gave. */
    rejected,
    /** Every other request, as `{ path, headers }`. */
    visits,
    model: (format = "anthropic") => MODELS[format],
    env: (format = "anthropic") =>
      ({
        anthropic: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY },
        chat: { MORI_CUSTOM_BASE_URL: `${url}/v1`, MORI_CUSTOM_API_KEY: KEY },
        responses: { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: KEY },
      })[format],
  };
}

/** A new user whose model is scripted, with the provider as `user.provider`. */
export function userWith(script, { format = "anthropic", settings, env, command, ...options } = {}) {
  const provider = startProvider(script, options);
  const model = provider.model(format);
  const user = newUser({ command, env: { ...provider.env(format), ...env }, settings: { model, ...settings } });
  const { configure } = user;
  return Object.assign(user, { provider, configure: (values) => configure({ model, ...values }) });
}

/** `results` are all of the request's, and `lastText` is everything that follows the model's last reply. */
function neutral({ system, specs, messages }) {
  const fresh = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  return {
    system,
    specs,
    tools: specs.map(({ name }) => name),
    messages,
    results: messages.filter(({ role }) => role === "tool").map(({ text, images }) => ({ text, images })),
    lastText: fresh.map(({ text }) => text).join("\n\n"),
  };
}

/** Providers count a picture by its area, not by its bytes. */
function countTokens(raw) {
  return Math.ceil(raw.replace(/("data":"|;base64,)[^"]*/g, "x".repeat(4000)).length / 4);
}

async function* frames(events, { hang }, signal) {
  for await (const event of events) {
    const name = event.type ? `event: ${event.type}\n` : "";
    yield Buffer.from(`${name}data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
  }
  if (hang && !signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve));
}

/** A `baseUrls` setting under which no local server is found, and none is looked for on its usual port. */
export function noLocalServers() {
  const nowhere = `${startProvider([]).url}/nothing`;
  return { ollama: nowhere, lmstudio: nowhere, llamacpp: nowhere };
}
