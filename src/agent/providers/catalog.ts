// One row a provider. Whatever sets a provider apart from others of its wire format is data here.

export interface Provider {
  id: string;
  name: string;
  format: "anthropic" | "chat" | "responses";
  baseUrl?: string;
  urlVariable?: string;
  keyVariable: string;
  /** Where a key is made. A provider without such a page needs no key. */
  keyPage?: string;
  /** The default model. Without one, the first that the server lists. */
  model?: string;
  fastModel?: string;
  /** A server that people run themselves, and which is looked for on its usual port. */
  local?: boolean;
  /** Its id in the price list, where that differs. */
  pricedAs?: string;
  quirks?: Quirks;
}

export interface Quirks {
  /** It lists its models to anyone, so the list proves nothing about a key. */
  openList?: boolean;
  /** It cuts a prompt that is too long, and does not say so. */
  cutsSilently?: boolean;
  /** Models that match are cached only up to a marked block. */
  cacheMarks?: RegExp;
  /** Effort goes in `reasoning.effort`, not in `reasoning_effort`. */
  nestedEffort?: boolean;
  /** Whether earlier reasoning is demanded on every reply, or refused. Otherwise it goes back as it came. */
  reasoning?: "demanded" | "refused";
  /** What the first call of a reply carries when it has no signature of this model's. */
  unsignedCall?: object;
  /** Call ids are exactly nine letters or digits. */
  shortIds?: boolean;
  noUserAfterTool?: boolean;
  /** It sends usage unasked, and refuses `stream_options`. */
  noStreamOptions?: boolean;
  noCacheKey?: boolean;
}

/** In order of preference, when no model is chosen. */
export const PROVIDERS: Provider[] = [
  {
    id: "anthropic",
    name: "Anthropic",
    format: "anthropic",
    baseUrl: "https://api.anthropic.com",
    urlVariable: "ANTHROPIC_BASE_URL",
    keyVariable: "ANTHROPIC_API_KEY",
    keyPage: "https://platform.claude.com/settings/keys",
    model: "claude-sonnet-5-6",
    fastModel: "claude-haiku-5-5",
  },
  {
    id: "openai",
    name: "OpenAI",
    format: "responses",
    baseUrl: "https://api.openai.com/v1",
    urlVariable: "OPENAI_BASE_URL",
    keyVariable: "OPENAI_API_KEY",
    keyPage: "https://platform.openai.com/api-keys",
    model: "gpt-6.2-sol",
    fastModel: "gpt-6-luna",
  },
  {
    id: "openrouter",
    name: "OpenRouter",
    format: "chat",
    baseUrl: "https://openrouter.ai/api/v1",
    keyVariable: "OPENROUTER_API_KEY",
    keyPage: "https://openrouter.ai/keys",
    model: "anthropic/claude-sonnet-5.6",
    fastModel: "anthropic/claude-haiku-5.5",
    quirks: { openList: true, nestedEffort: true, cacheMarks: /^~?anthropic\// },
  },
  {
    id: "gemini",
    name: "Gemini",
    format: "chat",
    baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai",
    keyVariable: "GEMINI_API_KEY",
    keyPage: "https://aistudio.google.com/apikey",
    model: "gemini-flash-latest",
    fastModel: "gemini-flash-lite-latest",
    pricedAs: "google",
    quirks: {
      reasoning: "refused",
      unsignedCall: { google: { thought_signature: "skip_thought_signature_validator" } },
    },
  },
  {
    id: "xai",
    name: "xAI",
    format: "responses",
    baseUrl: "https://api.x.ai/v1",
    keyVariable: "XAI_API_KEY",
    keyPage: "https://console.x.ai",
    model: "grok-4.7",
    pricedAs: "x-ai",
  },
  {
    id: "deepseek",
    name: "DeepSeek",
    format: "chat",
    baseUrl: "https://api.deepseek.com",
    keyVariable: "DEEPSEEK_API_KEY",
    keyPage: "https://platform.deepseek.com/api_keys",
    model: "deepseek-v4-pro",
    fastModel: "deepseek-flash",
    quirks: { reasoning: "demanded" },
  },
  {
    id: "mistral",
    name: "Mistral",
    format: "chat",
    baseUrl: "https://api.mistral.ai/v1",
    keyVariable: "MISTRAL_API_KEY",
    keyPage: "https://console.mistral.ai/api-keys",
    model: "mistral-medium-latest",
    fastModel: "mistral-small-latest",
    quirks: { reasoning: "refused", shortIds: true, noUserAfterTool: true, noStreamOptions: true },
  },
  {
    id: "groq",
    name: "Groq",
    format: "chat",
    baseUrl: "https://api.groq.com/openai/v1",
    keyVariable: "GROQ_API_KEY",
    keyPage: "https://console.groq.com/keys",
    model: "openai/gpt-oss-120b",
    fastModel: "openai/gpt-oss-20b",
    quirks: { reasoning: "refused" },
  },
  {
    id: "together",
    name: "Together",
    format: "chat",
    baseUrl: "https://api.together.ai/v1",
    keyVariable: "TOGETHER_API_KEY",
    keyPage: "https://api.together.ai/settings/api-keys",
    model: "moonshotai/Kimi-K3",
    fastModel: "zai-org/GLM-5.3-Flash",
  },
  {
    id: "perplexity",
    name: "Perplexity",
    format: "responses",
    baseUrl: "https://api.perplexity.ai/v1",
    keyVariable: "PERPLEXITY_API_KEY",
    keyPage: "https://www.perplexity.ai/account/api",
    model: "perplexity/sonar",
    quirks: { openList: true, noCacheKey: true },
  },
  {
    id: "custom",
    name: "Custom endpoint",
    format: "chat",
    urlVariable: "MORI_CUSTOM_BASE_URL",
    keyVariable: "MORI_CUSTOM_API_KEY",
  },
  {
    id: "ollama",
    name: "Ollama",
    format: "chat",
    baseUrl: "http://localhost:11434/v1",
    keyVariable: "OLLAMA_API_KEY",
    local: true,
    quirks: { cutsSilently: true },
  },
  {
    id: "lmstudio",
    name: "LM Studio",
    format: "chat",
    baseUrl: "http://127.0.0.1:1234/v1",
    keyVariable: "LMSTUDIO_API_KEY",
    local: true,
  },
  {
    id: "llamacpp",
    name: "llama.cpp",
    format: "chat",
    baseUrl: "http://localhost:8080/v1",
    keyVariable: "LLAMA_API_KEY",
    local: true,
  },
];

export function findProvider(id: string): Provider | undefined {
  const typed = id.toLowerCase().replace(/[\s.-]/g, "");
  return PROVIDERS.find((provider) => provider.id === typed);
}
