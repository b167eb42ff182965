import type { Host } from "../../host/host.ts";
import type { Target } from "./adapter.ts";
import { findProvider } from "./catalog.ts";
import { type Choice, chooseModel, parseChoice } from "./choose.ts";
import { connect } from "./connect.ts";
import { endpointOf } from "./endpoint.ts";
import { factsOf } from "./facts.ts";
import { isLocal, localFacts } from "./local.ts";
import type { Model } from "./model.ts";
import { listed } from "./usage.ts";

export interface Resolved {
  model: Model;
  /** What the person must be told: a fallback, or why a local model is unfit for work. */
  notice?: string;
}

/** Mori's instructions and tools, and one page of a file, need about this many tokens. */
export const SMALLEST_WINDOW = 16_000;

/** The model for `choice` (`provider/model`, or a provider alone), else for the settings. */
export async function resolveModel(host: Host, choice?: string, signal?: AbortSignal): Promise<Resolved> {
  const chosen = await chooseModel(host, choice);
  const target = await targetOf(host, chosen, signal);
  return { model: connect(host, target), notice: chosen.notice ?? shortcoming(host, target) };
}

function shortcoming({ settings }: Host, { id, provider, facts: { window, toolless } }: Target): string | undefined {
  if (toolless && settings.get().agentMode)
    return `${id} cannot use tools, so it can talk but not act. Load a model whose chat template has tools.`;
  if (!provider.local || !window || window >= SMALLEST_WINDOW) return undefined;
  return `${id} runs with a context window of ${window} tokens, too small for most work. Raise the context length in ${provider.name} to 32000 or more.`;
}

/** The cheap model of the same provider, or `model` itself where there is none. */
export async function fastModel(host: Host, model: Model): Promise<Model> {
  const { provider } = parseChoice(model.id);
  const setting = host.settings.get().fastModel ?? "";
  const own = findProvider(setting.split("/")[0] ?? "") === provider ? parseChoice(setting).model : undefined;
  const name = own ?? provider.fastModel;
  if (!name || `${provider.id}/${name}` === model.id) return model;
  const fast = connect(host, await targetOf(host, { provider, model: name }));
  return model.local && !fast.local ? model : fast;
}

async function targetOf(host: Host, { provider, model }: Choice, signal?: AbortSignal): Promise<Target> {
  const id = `${provider.id}/${model}`;
  const target = { ...(await endpointOf(host, provider)), id, model, facts: factsOf(id) };
  const given = host.settings.get().contextWindows[id] ?? target.facts.window;
  const learnt = given
    ? {}
    : isLocal(target)
      ? await localFacts(host, target, signal)
      : { window: (await listed(target))?.window };
  return { ...target, facts: { ...target.facts, ...learnt, window: given ?? (learnt.window || undefined) } };
}
