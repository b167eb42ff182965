// What Settings, `mori doctor` and `/model` show of the providers, and how a key or an address is changed.
import { Failure, NotFound } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { findProvider, PROVIDERS, type Provider } from "./catalog.ts";
import { chooseModel, isSetUp } from "./choose.ts";
import { connect } from "./connect.ts";
import { addressOf, type Endpoint, endpointOf } from "./endpoint.ts";
import { factsOf } from "./facts.ts";
import { type ListedModel, listModels } from "./listing.ts";
import { Missing } from "./trouble.ts";

export interface ProviderView {
  id: string;
  name: string;
  local: boolean;
  needsKey: boolean;
  /** It has its key or, if it needs none, an address. A local server may still be down. */
  setUp: boolean;
  keySource: "environment" | "stored" | null;
  keyVariable: string;
  keyPage: string | null;
  baseUrl: string | null;
  /** Both are `provider/model`. */
  defaultModel: string | null;
  fastModel: string | null;
}

export interface ProviderOverview {
  providers: ProviderView[];
  /** The `provider/model` that a turn would use now. */
  model: string | null;
  /** Why there is no model, or why it is not the chosen one. */
  notice: string | null;
}

export interface Credentials {
  key?: string;
  baseUrl?: string;
}

/** It contacts only local servers and the custom endpoint, and those only when no model is named. */
export async function describeProviders(host: Host, choice?: string): Promise<ProviderOverview> {
  const providers = PROVIDERS.map((provider) => viewOf(host, provider));
  try {
    const { provider, model, notice = null } = await chooseModel(host, choice);
    return { providers, model: `${provider.id}/${model}`, notice };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { providers, model: null, notice: error.message };
  }
}

export async function modelsOf(host: Host, id: string): Promise<ListedModel[]> {
  return listModels(host, await usableEndpoint(host, providerNamed(id)));
}

/** Tries a key or an address, or with neither what is set up, and returns the provider's models if it works. */
export async function testProvider(host: Host, id: string, given: Credentials = {}): Promise<ListedModel[]> {
  const endpoint = await usableEndpoint(host, providerNamed(id), given);
  const { provider } = endpoint;
  const models = await listModels(host, endpoint).catch((error: unknown) => {
    if (!(error instanceof Missing && provider.model)) throw error;
  });
  if (!models || provider.quirks?.openList) await greet(host, endpoint);
  return models ?? [];
}

/** Stores a key or an address, but only one that works. */
export async function setUpProvider(
  host: Host,
  id: string,
  given: Credentials,
): Promise<{ provider: ProviderView; models: ListedModel[] }> {
  const provider = providerNamed(id);
  const overridden = [given.key && provider.keyVariable, given.baseUrl && provider.urlVariable].find(
    (name) => name && host.env[name],
  );
  if (overridden)
    throw new Failure(
      `${overridden} is set, and would be used instead. Change or unset that variable, and restart Mori.`,
    );

  const models = await testProvider(host, id, given);
  if (given.key) await host.secrets.set(provider.keyVariable, given.key);
  if (given.baseUrl) setAddress(host, provider, given.baseUrl === provider.baseUrl ? undefined : given.baseUrl);
  host.changes.emit("providers");
  return { provider: viewOf(host, provider), models };
}

/** Forgets the stored key and address. What the environment gives stays. */
export async function removeProvider(host: Host, id: string): Promise<ProviderView> {
  const provider = providerNamed(id);
  await host.secrets.set(provider.keyVariable, undefined);
  setAddress(host, provider, undefined);
  host.changes.emit("providers");
  return viewOf(host, provider);
}

function providerNamed(id: string): Provider {
  const provider = findProvider(id);
  if (!provider)
    throw new NotFound(`There is no provider "${id}". Choose one of: ${PROVIDERS.map(({ id }) => id).join(", ")}.`);
  return provider;
}

async function usableEndpoint(host: Host, provider: Provider, given?: Credentials): Promise<Endpoint> {
  const endpoint = await endpointOf(host, provider, given);
  if (provider.keyPage && !endpoint.key)
    throw new Failure(`${provider.name} has no key. Get one at ${provider.keyPage}.`);
  return endpoint;
}

/** The smallest request that proves a key, where a list of models cannot. */
async function greet(host: Host, endpoint: Endpoint): Promise<void> {
  const { provider } = endpoint;
  const model = provider.fastModel ?? provider.model ?? "";
  const id = `${provider.id}/${model}`;
  await connect(host, { ...endpoint, id, model, facts: factsOf(id) }).complete(
    {
      system: "",
      tools: [],
      messages: [{ role: "user", text: "Say OK." }],
      effort: "none",
      cacheKey: "test",
      maxTokens: 16,
    },
    AbortSignal.timeout(60_000),
    () => {},
  );
}

function setAddress({ settings }: Host, { id }: Provider, address: string | undefined): void {
  const { [id]: old, ...others } = settings.get().baseUrls;
  if (old !== address) settings.update({ baseUrls: address ? { ...others, [id]: address } : others });
}

function viewOf(host: Host, provider: Provider): ProviderView {
  const { id, name, keyVariable, keyPage = null, local = false, model, fastModel } = provider;
  return {
    id,
    name,
    local,
    needsKey: keyPage !== null,
    setUp: isSetUp(host, provider),
    keySource: host.secrets.source(keyVariable) ?? null,
    keyVariable,
    keyPage,
    baseUrl: addressOf(host, provider) ?? null,
    defaultModel: model ? `${id}/${model}` : null,
    fastModel: fastModel ? `${id}/${fastModel}` : null,
  };
}
