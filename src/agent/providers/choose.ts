// Which provider and model a choice comes to. Work never moves to another provider unannounced.
import { Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { findProvider, PROVIDERS, type Provider } from "./catalog.ts";
import { addressOf, endpointOf, onThisMachine } from "./endpoint.ts";
import { type ListedModel, listModels } from "./listing.ts";
import { findLocalServers, isRelayed } from "./local.ts";

export interface Choice {
  provider: Provider;
  model: string;
  /** Set when this is not what was asked for. */
  notice?: string;
}

/** Only the first slash parts the provider from the model, whose name may hold more. */
export function parseChoice(choice: string): { provider: Provider; model?: string } {
  const [id = "", ...rest] = choice.trim().split("/");
  const provider = findProvider(id);
  if (provider) return { provider, model: rest.join("/").trim() || undefined };
  const ids = PROVIDERS.map(({ id }) => id).join(", ");
  throw new Failure(`"${choice}" names no provider. Write it as provider/model, with one of: ${ids}.`);
}

/** Whether it has what a request needs. A local server may still be down. */
export function isSetUp(host: Host, provider: Provider): boolean {
  return provider.keyPage
    ? host.secrets.source(provider.keyVariable) !== undefined
    : addressOf(host, provider) !== undefined;
}

export async function chooseModel(host: Host, choice?: string): Promise<Choice> {
  const wanted = choice?.trim() || host.settings.get().model?.trim();
  if (!wanted) return firstAvailable(host);
  const { provider, model } = parseChoice(wanted);
  if (provider.keyPage && !isSetUp(host, provider)) return fallBack(host, provider);
  return { provider, model: model ?? (await defaultModel(host, provider)) };
}

async function firstAvailable(host: Host): Promise<Choice> {
  const provider = PROVIDERS.find((provider) => !provider.local && isSetUp(host, provider));
  if (provider) return { provider, model: await defaultModel(host, provider) };
  const found = firstPrivate((await findLocalServers(host)).flatMap(({ models }) => models));
  if (found) return found;
  throw new Failure(
    "No model is set up. Add a key in Settings, set ANTHROPIC_API_KEY or OPENAI_API_KEY, or start Ollama, LM Studio or llama.cpp with a model.",
  );
}

function fallBack(host: Host, wanted: Provider): Choice {
  const mend = `Add a key in Settings, or set ${wanted.keyVariable}.`;
  const stayHere = onThisMachine(addressOf(host, wanted));
  const provider = PROVIDERS.find(
    (other) => other.model && isSetUp(host, other) && (!stayHere || onThisMachine(addressOf(host, other))),
  );
  if (!provider?.model) throw new Failure(`${wanted.name} has no key. ${mend}`);
  const notice = `${wanted.name} has no key, so Mori is using ${provider.id}/${provider.model} instead. ${mend}`;
  return { provider, model: provider.model, notice };
}

async function defaultModel(host: Host, provider: Provider): Promise<string> {
  const model = provider.model ?? firstPrivate(await listModels(host, await endpointOf(host, provider)))?.model;
  if (!model)
    throw new Failure(`${provider.name} lists no model. Load one there, or name one as ${provider.id}/MODEL.`);
  return model;
}

/** Mori never picks a model that a local server would pass on to a cloud. */
function firstPrivate(models: ListedModel[]): Choice | undefined {
  const first = models.find(({ id }) => !isRelayed(id));
  return first && (parseChoice(first.id) as Choice);
}
