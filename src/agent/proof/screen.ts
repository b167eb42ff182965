import type { Scope } from "../../actions/scope.ts";
import type { Model } from "../providers/model.ts";

export function screened(model: Model, _scope: Scope, _onBlocked: (claim: string) => void): Model {
  return model;
}
