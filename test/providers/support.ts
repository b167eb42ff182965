import { resolveModel } from "../../src/agent/providers/resolve.ts";
import { KEY, noLocalServers, startProvider } from "../support/provider.ts";
import { newUser } from "../support/user.ts";

export const TOOLS = [{ name: "read_file", description: "Reads.", schema: { type: "object", properties: {} } }];
export const PICTURE = { mime: "image/png", data: "aGVsbG8=" };
export const CHOICES = { anthropic: "anthropic", chat: "custom/scripted", responses: "openai" };

export const said = (text, images) => ({ role: "user", text, images });
const resultOf = ({ id }, more) => ({ role: "tool", call: id, text: "done", failed: false, ...more });

/** A user for whom `choice` is a scripted provider, and that model, to be asked directly. */
export async function scripted(choice, script, { settings, ...options } = {}) {
  const [id] = choice.split("/");
  const provider = startProvider(script, { like: id, ...options });
  const baseUrls = { ...noLocalServers(), [id]: `${provider.url}/v1` };
  const user = newUser({ env: { [`${id.toUpperCase()}_API_KEY`]: KEY }, settings: { baseUrls, ...settings } });
  const { host } = user.engine();
  const { model, notice } = await resolveModel(host, choice);
  const deltas = [];
  const ask = (messages = [said("Hi")], { signal = new AbortController().signal, ...more } = {}) =>
    model.complete(
      { system: "Be brief.", tools: TOOLS, messages, effort: "medium", cacheKey: "chat", ...more },
      signal,
      (delta) => deltas.push(delta),
    );

  /** Asks, and appends the reply and a result for each of its calls. */
  async function step(messages, more) {
    const reply = await ask(messages, more);
    const calls = reply.parts.filter(({ type }) => type === "call");
    // Through JSON, as a conversation is stored.
    messages.push(
      { role: "assistant", parts: JSON.parse(JSON.stringify(reply.parts)), model: model.id },
      ...calls.map((call) => resultOf(call)),
    );
    return { ...reply, calls };
  }
  return { user, host, provider, model, notice, deltas, ask, step };
}
