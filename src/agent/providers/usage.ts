import type { ReplyPart } from "../transcript.ts";
import type { Decoded, Target } from "./adapter.ts";
import { onThisMachine } from "./endpoint.ts";
import { isLocal } from "./local.ts";
import type { Prompt, Usage } from "./model.ts";

type Counts = Omit<Usage, "cost">;

const BYTES_A_TOKEN = 4;
const TOKENS_A_PICTURE = 1000;

/** The usage with its cost. A server that counts nothing gets an estimate, so that the spending limits still hold. */
export async function priced(
  target: Target,
  prompt: Prompt,
  parts: ReplyPart[],
  reported: Decoded["usage"],
): Promise<Usage> {
  const counts = reported?.input
    ? reported
    : { input: promptTokens(prompt), output: replyTokens(parts), cacheRead: 0, cacheWrite: 0 };
  return { ...counts, cost: isLocal(target) ? 0 : (reported?.cost ?? (await costOf(target, counts))) };
}

/** An estimate. */
export function promptTokens({ system, tools, messages }: Prompt): number {
  let tokens = tokensIn(system) + tokensIn(JSON.stringify(tools));
  for (const message of messages) {
    tokens +=
      message.role === "assistant"
        ? replyTokens(message.parts)
        : tokensIn(message.text) + (message.images?.length ?? 0) * TOKENS_A_PICTURE;
  }
  return tokens;
}

function replyTokens(parts: ReplyPart[]): number {
  return parts.reduce((sum, part) => sum + tokensIn(part.type === "call" ? part.name + part.json : part.text), 0);
}

function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_A_TOKEN);
}

async function costOf(target: Target, counts: Counts): Promise<number | null> {
  const { rates, above } = target.facts;
  if (!rates) return (await listed(target, counts))?.cost ?? null;
  const { input, output, cacheRead, cacheWrite } = counts;
  const [perInput, perOutput, perRead, perWrite = perInput] = above && input > above[0] ? above[1] : rates;
  return (
    (Math.max(0, input - cacheRead - cacheWrite) * perInput +
      output * perOutput +
      cacheRead * perRead +
      cacheWrite * perWrite) /
    1e6
  );
}

/** What the price list has on a model. It is large, so it is loaded only for models that Mori has no facts about. */
export async function listed(
  { provider, model, baseUrl }: Target,
  counts?: Counts,
): Promise<{ cost: number | null; window?: number } | undefined> {
  if (provider.local || (!provider.baseUrl && onThisMachine(baseUrl))) return undefined;
  const { calcPrice } = await import("@pydantic/genai-prices");
  const usage = {
    input_tokens: counts?.input,
    output_tokens: counts?.output,
    cache_read_tokens: counts?.cacheRead,
    cache_write_tokens: counts?.cacheWrite,
  };
  try {
    const found = calcPrice(
      usage,
      model,
      provider.baseUrl ? { providerId: provider.pricedAs ?? provider.id } : { providerApiUrl: baseUrl },
    );
    // An entry without prices adds up to zero.
    return found ? { cost: found.total_price || null, window: found.model.context_window } : undefined;
  } catch {
    // It refuses counts that do not add up, and a reply must not be lost over its price.
    return undefined;
  }
}
