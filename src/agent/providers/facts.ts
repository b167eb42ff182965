// What Mori knows of models without asking anyone, so that the first request is the only one.
import type { Effort } from "./model.ts";

/** Dollars for a million tokens. Writing to the cache costs as much as other input, unless it is given. */
export type Rates = [input: number, output: number, cacheRead: number, cacheWrite?: number];

export interface Facts {
  window?: number;
  /** The output limit to ask for, where the provider needs one or its own is low. */
  output?: number;
  /** The efforts that it accepts, lowest first. Without them, none is sent. */
  efforts?: Effort[];
  rates?: Rates;
  /** The rates for a request with more input tokens than this. */
  above?: [tokens: number, rates: Rates];
  /** Its thinking is bound to all that came before it. */
  binds?: boolean;
  /** It has Anthropic's computer toolset. */
  computer?: boolean;
  /** Its server accepts tools, but never shows them to it. */
  toolless?: boolean;
}

const THREE: Effort[] = ["low", "medium", "high"];
const FOUR: Effort[] = [...THREE, "max"];
const FIVE: Effort[] = ["none", ...FOUR];

const claude: Facts = { window: 1_000_000, output: 64_000, efforts: FOUR };
const bound: Facts = { ...claude, binds: true, computer: true };
const sonnet: Facts = { ...bound, rates: [2, 10, 0.1, 2.5] };
const haiku: Facts = {
  ...bound,
  computer: false,
  efforts: FIVE,
  rates: [0.1, 0.5, 0.01, 0.125],
  above: [100_000, [0.5, 2.5, 0.05, 0.625]],
};

/** The window ends where the price would double. */
function gpt(efforts: Effort[], [input, output, read]: Rates): Facts {
  const above: Rates = [input * 2, output * 1.5, read * 2, input * 2.5];
  return { window: 272_000, efforts, rates: [input, output, read, input * 1.25], above: [272_000, above] };
}

/** By `provider/model`. A name that ends in `*` stands for a family, and the first that matches counts. */
const FACTS: Record<string, Facts> = {
  "anthropic/claude-sonnet-5-6": sonnet,
  "anthropic/claude-sonnet-5-5": sonnet,
  "anthropic/claude-opus-5-6": { ...bound, rates: [4, 20, 0.2, 5] },
  "anthropic/claude-opus-5-5": { ...bound, rates: [4, 20, 0.2, 5] },
  "anthropic/claude-fable-5-2": { ...bound, rates: [8, 40, 0.2, 10] },
  "anthropic/claude-haiku-5-5": haiku,
  "anthropic/claude-sonnet-4-6": { ...claude, efforts: FIVE, rates: [3, 15, 0.3, 3.75] },
  "anthropic/claude-haiku-4-5*": { window: 200_000, output: 64_000, rates: [1, 5, 0.1, 1.25] },
  "anthropic/claude-opus-4-5*": { window: 200_000, output: 64_000 },
  "anthropic/claude-*": claude,

  "openai/gpt-6.2-sol": gpt(FOUR, [2, 10, 0.1]),
  "openai/gpt-6.3-astra": gpt(FOUR, [8, 40, 0.4]),
  "openai/gpt-6.1-terra": gpt(FIVE, [1, 5, 0.05]),
  "openai/gpt-6-luna": gpt(FIVE, [0.1, 0.5, 0.01]),
  "openai/gpt-6*": { window: 272_000, efforts: FOUR },
  "openai/gpt-5*": { window: 272_000, efforts: THREE },
  "openai/o*": { window: 200_000, efforts: THREE },

  "openrouter/anthropic/claude-sonnet-5.6": sonnet,
  "openrouter/anthropic/claude-haiku-5.5": haiku,
  "openrouter/*": { efforts: THREE },

  "gemini/gemini-flash-latest": { window: 1_048_576, efforts: THREE, rates: [1.5, 7.5, 0.15] },
  "gemini/gemini-flash-lite-latest": { window: 1_048_576, efforts: THREE, rates: [0.3, 2.5, 0.03] },
  "gemini/gemini-*": { efforts: THREE },

  "xai/grok-4.7": { window: 500_000, efforts: THREE, rates: [2, 6, 0.5], above: [200_000, [4, 12, 1]] },
  "deepseek/deepseek-v4-pro": { window: 1_000_000, efforts: ["high", "max"], rates: [1.32, 3.96, 0.044] },
  "deepseek/deepseek-flash": { window: 1_000_000, efforts: ["low", "high", "max"], rates: [0.3, 1.2, 0.006] },
  "mistral/mistral-medium-latest": { window: 262_144, efforts: ["none", "high"], rates: [1.5, 7.5, 0.15] },
  "mistral/mistral-small-latest": { window: 262_144, efforts: ["none", "high"], rates: [0.15, 0.6, 0.015] },
  "groq/openai/gpt-oss-120b": { window: 131_072, efforts: THREE, rates: [0.33, 0.71, 0.17] },
  "groq/openai/gpt-oss-20b": { window: 131_072, efforts: THREE, rates: [0.17, 0.36, 0.09] },
  "together/moonshotai/Kimi-K3": { window: 1_048_576, output: 32_000, rates: [3, 15, 0.3] },
  "together/zai-org/GLM-5.3-Flash": { window: 1_048_575, output: 32_000, rates: [0.15, 0.5, 0.03] },
  "perplexity/perplexity/sonar": { window: 128_000, rates: [0.25, 2.5, 0.0625] },
};

export function factsOf(id: string): Facts {
  const family = (): string =>
    Object.keys(FACTS).find((name) => name.endsWith("*") && id.startsWith(name.slice(0, -1))) ?? "";
  return FACTS[id] ?? FACTS[family()] ?? {};
}

/** Of two that are equally near, the lower. */
export function nearestEffort({ efforts }: Facts, wanted: Effort): Effort | undefined {
  const distance = (effort: Effort): number => Math.abs(FIVE.indexOf(effort) - FIVE.indexOf(wanted));
  return efforts?.reduce((best, effort) => (distance(effort) < distance(best) ? effort : best));
}
