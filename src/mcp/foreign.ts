import type { Outcome, Plan } from "../actions/action.ts";
import type { Effect } from "../actions/effect.ts";
import { Refusal } from "../actions/gate/gate.ts";
import type { Scope } from "../actions/scope.ts";
import { explain } from "../host/failure.ts";
import type { Connection } from "./connection.ts";
import type { Caller } from "./link.ts";

const LAST_WORDS = 1000;

export interface ForeignCall extends Omit<Extract<Effect, { kind: "foreign" }>, "kind"> {
  connection: Connection;
  summary: string;
  preview?: string;
  run(caller: Caller): Promise<Outcome>;
}

/** The plan of anything that a server does: gated as foreign, marked as outside text, and failing as an `error:`. */
export function foreignPlan({ connection, tool, hint, run, ...shown }: ForeignCall, { host, ask }: Scope): Plan {
  if (!host.settings.get().agentMode)
    throw new Refusal("blocked", "Blocked: MCP tools need agent mode, which is off. Turn it on in Settings.");
  return {
    ...shown,
    effects: [{ kind: "foreign", tool, hint }],
    async run(context) {
      const outside = `the MCP server ${connection.name}`;
      try {
        return { ...(await run({ ...context, ask })), outside };
      } catch (error) {
        if (error instanceof Refusal || context.signal.aborted) throw error;
        return { text: errorText(connection, error), failed: true, outside };
      }
    },
  };
}

/** With the last words of a server that is down, which usually name the cause. */
export function errorText({ name, status, output }: Connection, error: unknown): string {
  const last = status === "error" && output ? `\nIts last output:\n${output.slice(-LAST_WORDS).toWellFormed()}` : "";
  return `error: MCP server "${name}": ${explain(error)}${last}`;
}
