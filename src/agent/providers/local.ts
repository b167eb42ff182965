// Servers that people run themselves: finding them, and learning how much their models can read.
import type { Host } from "../../host/host.ts";
import type { Target } from "./adapter.ts";
import { PROVIDERS } from "./catalog.ts";
import { askJson, endpointOf } from "./endpoint.ts";
import type { Facts } from "./facts.ts";
import { type ListedModel, listModels } from "./listing.ts";

export interface LocalServer {
  id: string;
  name: string;
  baseUrl: string;
  models: ListedModel[];
}

type Ask = <T>(path: string, body?: object, seconds?: number) => Promise<T | undefined>;

const PROBE_SECONDS = 3;
const LOAD_SECONDS = 600;

/** Ollama passes requests for these on to its own cloud. */
export function isRelayed(model: string): boolean {
  return /[:-]cloud$/.test(model);
}

export function isLocal({ provider, model }: Target): boolean {
  return Boolean(provider.local) && !isRelayed(model);
}

/** The local servers that answer, each at its usual address or at the one in the settings. */
export async function findLocalServers(host: Host): Promise<LocalServer[]> {
  const probes = await Promise.allSettled(
    PROVIDERS.filter(({ local }) => local).map(async (provider) => {
      const endpoint = await endpointOf(host, provider);
      return {
        id: provider.id,
        name: provider.name,
        baseUrl: endpoint.baseUrl,
        models: await listModels(host, endpoint, PROBE_SECONDS),
      };
    }),
  );
  return probes.flatMap((probe) => (probe.status === "fulfilled" ? probe.value : []));
}

/** The window is the one that a model is run with, which is often far less than it was trained for. */
const LEARN: Record<string, (ask: Ask, model: string) => Promise<Facts>> = {
  async ollama(ask, model) {
    const loaded = async (): Promise<number | undefined> => {
      const running = await ask<{ models?: { name: string; context_length?: number }[] }>("/api/ps");
      return running?.models?.find(({ name }) => name === model || name === `${model}:latest`)?.context_length;
    };
    const configured = async (): Promise<number | undefined> => {
      const shown = await ask<{ parameters?: string }>("/api/show", { model });
      return Number(/^num_ctx\s+(\d+)/m.exec(shown?.parameters ?? "")?.[1]) || undefined;
    };
    // Otherwise Ollama picks a window when it loads the model, and a request without a prompt only loads it.
    const picked = (): Promise<number | undefined> =>
      ask("/api/generate", { model, stream: false }, LOAD_SECONDS).then(loaded);
    return { window: (await loaded()) ?? (await configured()) ?? (await picked()) };
  },
  async lmstudio(ask, model) {
    const page = await ask<{ data?: { id: string; loaded_context_length?: number }[] }>("/api/v0/models");
    return { window: page?.data?.find(({ id }) => id === model)?.loaded_context_length };
  },
  async llamacpp(ask, model) {
    const props = await ask<{
      default_generation_settings?: { n_ctx?: number };
      chat_template_caps?: { supports_tools?: boolean };
    }>(`/props?model=${encodeURIComponent(model)}`);
    return {
      window: props?.default_generation_settings?.n_ctx,
      toolless: props?.chat_template_caps?.supports_tools === false,
    };
  },
};

export async function localFacts(host: Host, target: Target, signal?: AbortSignal): Promise<Facts> {
  const root = target.baseUrl.replace(/\/v1$/, "");
  // A server that is down is reported by the request for a reply.
  const ask: Ask = <T>(path: string, body?: object, seconds = PROBE_SECONDS) => {
    const patience = AbortSignal.any([AbortSignal.timeout(seconds * 1000), ...(signal ? [signal] : [])]);
    return askJson<T>(host, target, root + path, patience, body).catch(() => void signal?.throwIfAborted());
  };
  return LEARN[target.provider.id]?.(ask, target.model) ?? {};
}
