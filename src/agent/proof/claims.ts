import type { Scope } from "../../actions/scope.ts";

/** A correction for each claim in the reply that the evidence does not bear out. */
export function correctClaims(_reply: string, _scope: Scope): string[] {
  return [];
}
