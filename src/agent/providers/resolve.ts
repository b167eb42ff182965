import { Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import type { Model } from "./model.ts";

export interface Resolved {
  model: Model;
  /** What the person must be told: a fallback, or a context window too small to work in. */
  notice?: string;
}

/** The model for `choice` (`provider/model`, or a provider alone), else for the settings. */
export async function resolveModel(_host: Host, _choice?: string): Promise<Resolved> {
  throw new Failure("No model is set up.");
}

/** The cheap model of the same provider, or `model` itself where there is none. */
export async function fastModel(_host: Host, model: Model): Promise<Model> {
  return model;
}
