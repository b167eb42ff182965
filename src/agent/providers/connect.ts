import type { Host } from "../../host/host.ts";
import type { Message, ReplyPart } from "../transcript.ts";
import type { Adapter, Decoded, Fitted, Target } from "./adapter.ts";
import { type Attempt, attempt } from "./attempt.ts";
import { Body } from "./body.ts";
import { nearestEffort } from "./facts.ts";
import { isLocal } from "./local.ts";
import { type Delta, type Model, type ModelRequest, ProviderError } from "./model.ts";
import { Passing } from "./trouble.ts";
import { priced, promptTokens } from "./usage.ts";

const ADAPTERS = {
  anthropic: () => import("./anthropic.ts"),
  chat: () => import("./chat.ts"),
  responses: () => import("./responses.ts"),
};

/** Assumed when nobody knows. A provider that has less says so, and the conversation is then shortened. */
const USUAL_WINDOW = 128_000;
/** Thinking counts towards a limit on output, and must not use up a small one. */
const THINKING_ROOM = 4096;
/** A provider that asks for a longer wait is not tried again. */
const LONGEST_WAIT = 60_000;

export function connect(host: Host, target: Target): Model {
  /** By the first message of their conversation, since subtasks share their parent's model. */
  const bodies = new WeakMap<object, Body>();
  let wire: Pick<Attempt, "adapter" | "send"> | undefined;
  return {
    id: target.id,
    local: isLocal(target),
    contextWindow: target.facts.window ?? USUAL_WINDOW,
    estimate: (prompt, text) => priced(target, prompt, [{ type: "text", text }], undefined),
    async complete(request, signal, onDelta) {
      wire ??= await load(target);
      refuseSilentCut(target, request);
      const encoding = wire.adapter.encode(target, fitted(target, request));
      const first = request.messages[0] ?? request;
      const body = bodies.get(first) ?? new Body();
      // It is taken out while it is being sent, so that a request made meanwhile cannot write over it.
      bodies.delete(first);
      const sent = { ...wire, target, body: body.encode(encoding, request.messages), headers: encoding.headers };
      const { parts, stop, usage } = await withRetries(host, sent, signal, onDelta);
      bodies.set(first, body);
      return {
        parts: withUniqueIds(parts, request.messages),
        stop,
        usage: await priced(target, request, parts, usage),
      };
    },
  };
}

async function load({ provider, baseUrl }: Target): Promise<Pick<Attempt, "adapter" | "send">> {
  const { adapter }: { adapter: Adapter } = await ADAPTERS[provider.format]();
  return { adapter, send: adapter.client(baseUrl) };
}

function fitted({ facts }: Target, request: ModelRequest): Fitted {
  const effort = nearestEffort(facts, request.effort);
  const room = effort && effort !== "none" ? THINKING_ROOM : 0;
  return { ...request, effort, maxTokens: request.maxTokens ? request.maxTokens + room : facts.output };
}

/** A model that was shown half of its instructions gives a wrong answer, and nobody could tell. */
function refuseSilentCut({ provider, facts: { window } }: Target, request: ModelRequest): void {
  const tokens = window && provider.quirks?.cutsSilently ? promptTokens(request) : 0;
  if (!window || tokens <= window) return;
  throw new ProviderError(
    "overflow",
    `This request has about ${tokens} tokens, and ${provider.name} would cut it to ${window}. Raise the context length in ${provider.name}, or start a new conversation.`,
  );
}

async function withRetries(
  host: Host,
  sent: Attempt,
  signal: AbortSignal,
  onDelta: (delta: Delta) => void,
): Promise<Decoded> {
  for (let failures = 0; ; failures++) {
    try {
      return await attempt(host, sent, signal, onDelta);
    } catch (error) {
      if (!(error instanceof Passing) || signal.aborted) throw error;
      const wait = error.wait ?? Math.min(500 * 2 ** failures, 8000);
      if (wait > LONGEST_WAIT)
        throw new Passing(error.reason, `Try again in ${Math.ceil(wait / 60_000)} minutes, or choose another model.`);
      if (failures >= host.settings.get().retries) throw error;
      host.log(`Trying ${sent.target.id} again: ${error.reason}`);
      onDelta({ part: "retry", text: error.reason });
      const { setTimeout: sleep } = await import("node:timers/promises");
      await sleep(wait, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }
}

/** Some servers send no call id, or number the calls of every reply from zero. */
function withUniqueIds(parts: ReplyPart[], messages: Message[]): ReplyPart[] {
  const taken = new Set<string>();
  return parts.map((part) => {
    if (part.type !== "call") return part;
    const used =
      !part.id || taken.has(part.id) || messages.some((message) => message.role === "tool" && message.call === part.id);
    taken.add(part.id);
    return used ? { ...part, id: `call_${crypto.randomUUID().replaceAll("-", "")}` } : part;
  });
}
