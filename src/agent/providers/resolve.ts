import type { Host } from "../../host/host.ts";
import type { Target } from "./adapter.ts";
import { findProvider } from "./catalog.ts";
import { type Choice, chooseModel, parseChoice } from "./choose.ts";
import { connect } from "./connect.ts";
import { endpointOf } from "./endpoint.ts";
import { factsOf } from "./facts.ts";
import { isLocal, localWindow } from "./local.ts";
import type { Model } from "./model.ts";
import { listed } from "./usage.ts";

export interface Resolved {
  model: Model;
  /** What the person must be told: a fallback, or a context window too small to work in. */
  notice?: string;
}

/** Mori's instructions and tools, and one page of a file, need about this many tokens. */
const SMALLEST_WINDOW = 16_000;

/** The model for `choice` (`provider/model`, or a provider alone), else for the settings. */
export async function resolveModel(host: Host, choice?: string, signal?: AbortSignal): Promise<Resolved> {
  const chosen = await chooseModel(host, choice);
  const model = connect(host, await targetOf(host, chosen, signal));
  const cramped =
    model.local && model.contextWindow < SMALLEST_WINDOW
      ? `${model.id} runs with a context window of ${model.contextWindow} tokens, too small for most work. Raise the context length in ${chosen.provider.name} to 32000 or more.`
      : undefined;
  return { model, notice: chosen.notice ?? cramped };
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
  const window =
    host.settings.get().contextWindows[id] ??
    target.facts.window ??
    (isLocal(target) ? await localWindow(host, target, signal) : (await listed(target))?.window);
  return { ...target, facts: { ...target.facts, window } };
}
