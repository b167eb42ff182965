import { Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { askJson, type Endpoint } from "./endpoint.ts";

export interface ListedModel {
  /** `provider/model`, as the `model` setting takes it. */
  id: string;
  name: string;
}

interface Row {
  id?: unknown;
  display_name?: string;
  name?: string;
  type?: string;
  lifecycle?: string;
}

/** Providers list every kind of model together, and most do not say which can hold a conversation. */
const NOT_FOR_CHAT =
  /embed|rerank|whisper|\btts\b|transcribe|moderation|dall-e|\bimage|realtime|\baudio|\bveo\b|\bsora\b/i;

/** The models that the provider offers now, in its own order. */
export async function listModels(host: Host, endpoint: Endpoint, seconds = 15): Promise<ListedModel[]> {
  const { provider, baseUrl } = endpoint;
  const url = baseUrl + (provider.format === "anthropic" ? "/v1/models?limit=1000" : "/models");
  const page = await askJson<Row[] | { data?: Row[] | null } | null>(
    host,
    endpoint,
    url,
    AbortSignal.timeout(seconds * 1000),
  );
  // Together sends a bare list, and an Ollama without models sends null.
  const rows = Array.isArray(page) ? page : page?.data === null ? [] : page?.data;
  if (!Array.isArray(rows)) throw new Failure(`${url} is not a list of models. Check the address in Settings.`);
  return rows.flatMap(({ id, display_name, name, type, lifecycle }) => {
    if (typeof id !== "string" || lifecycle === "retired" || NOT_FOR_CHAT.test(`${id} ${type}`)) return [];
    // Gemini lists its models under a prefix that requests do not need.
    const model = provider.keyPage ? id.replace(/^models\//, "") : id;
    return { id: `${provider.id}/${model}`, name: display_name ?? name ?? model };
  });
}
