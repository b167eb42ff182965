import { explain, Failure } from "../host/failure.ts";
import type { Action, Intent, Outcome, Plan, RunContext } from "./action.ts";
import { readArguments } from "./arguments.ts";
import { changedPaths, overlaps } from "./effect.ts";
import { unwrap } from "./find.ts";
import { admit, Refusal } from "./gate/gate.ts";
import { conclude, record, type Status } from "./journal.ts";
import { fit } from "./outputs.ts";
import type { Scope } from "./scope.ts";
import { observe, stamp } from "./verify.ts";

export interface Call {
  id: string;
  name: string;
  input: unknown;
}

export interface Result extends Pick<Outcome, "text" | "images" | "diff" | "outside" | "fleeting"> {
  action: string;
  status: Exclude<Status, "started">;
  summary: string;
  ms: number;
}

/**
 * The one way to act, for every caller: validate, plan, gate, journal the intent, run, journal the outcome.
 * Calls take effect in the order in which they were dispatched. Whatever goes wrong comes back as a result.
 */
export async function dispatch(given: Call, scope: Scope, signal: AbortSignal): Promise<Result> {
  const call = unwrap(given);
  const pass = await scope.turnstile.enter();
  let intent: Intent = { summary: call.name, effects: [] };
  let row: number | undefined;
  let began: number | undefined;
  let outcome: Outcome;
  let status: Result["status"];
  try {
    await scope.unpaused(signal);
    signal.throwIfAborted();
    const action = await findAction(call.name, scope);
    const input = readArguments(action, call.input);
    let plan = await action.plan(input, scope);
    const shared = plan.effects.every(overlaps);
    if (shared) pass.share();
    // The calls that it waited for may have changed what the plan rests on.
    else if (await pass.alone()) plan = await action.plan(input, scope);
    intent = plan;

    if (!shared) refuseMasks(call, scope);
    scope.emit({ type: "action", call: call.id, name: call.name, summary: scope.host.secrets.mask(plan.summary) });
    const approved = await clear(plan, scope, signal);
    if (!shared) row = record(scope, call.name, plan, "started");
    began = performance.now();
    outcome = await run(plan, call, scope, { signal, approved });
    status = outcome.failed ? "failed" : "done";
  } catch (error) {
    status = error instanceof Refusal ? error.status : "failed";
    outcome = {
      text: signal.aborted ? `Stopped by the user${began ? " while it ran" : " before it ran"}.` : explain(error),
    };
    if (error instanceof Refusal) scope.evidence.refused = true;
  } finally {
    pass.release();
  }

  const { mask } = scope.host.secrets;
  const { images, diff, outside, fleeting } = outcome;
  const text = mask(outcome.text);
  const detail = status === "done" ? "" : text;
  if (row === undefined) record(scope, call.name, intent, status, detail);
  else conclude(scope.host, row, status, detail);
  if (outside) scope.evidence.outside.push(text);
  const ms = began ? Math.round(performance.now() - began) : 0;
  return {
    action: call.name,
    status,
    summary: mask(intent.summary),
    ms,
    text: fit(text, scope),
    images,
    diff: diff && mask(diff),
    outside,
    fleeting,
  };
}

async function findAction(name: string, scope: Scope): Promise<Action> {
  const action = await scope.actions.find(name);
  if (!action) throw new Failure(`There is no action named ${name}. Look for one with find_tools.`);
  return action;
}

/** A mask written out would replace the real secret that it stands for. */
function refuseMasks({ input }: Call, { host }: Scope): void {
  if (host.secrets.isMasked(JSON.stringify(input) ?? "")) {
    throw new Failure(
      "The arguments hold the mask of a hidden secret, not the secret. Leave that part as it is on disk.",
    );
  }
}

/** Passes the gate, and makes sure that the files are still the ones that the person was asked about. */
async function clear(intent: Intent, scope: Scope, signal: AbortSignal): Promise<boolean> {
  const stamps = intent.effects.flatMap(changedPaths).map((path) => [path, stamp(path)] as const);
  const approved = await admit(intent, scope, signal);
  const changed = approved && stamps.find(([path, was]) => stamp(path) !== was);
  if (changed)
    throw new Failure(`${changed[0]} changed while the approval was pending, so nothing was done. Look at it again.`);
  signal.throwIfAborted();
  return approved;
}

async function run(
  plan: Plan,
  call: Call,
  scope: Scope,
  given: Pick<RunContext, "signal" | "approved">,
): Promise<Outcome> {
  const { evidence, host } = scope;
  const effects = [...plan.effects];
  const settle = observe(evidence, effects);
  let outcome: Outcome | undefined;
  try {
    outcome = await plan.run({
      ...given,
      progress: (update) =>
        scope.emit({ type: "progress", call: call.id, ...update, text: update.text && host.secrets.mask(update.text) }),
      async permit(intent) {
        try {
          await clear(intent, scope, given.signal);
        } catch (error) {
          if (error instanceof Refusal) evidence.refused = true;
          throw error;
        }
        if (!intent.effects.every(overlaps)) record(scope, call.name, intent, "done");
        effects.push(...intent.effects);
      },
    });
    return outcome;
  } finally {
    const succeeded = outcome !== undefined && !outcome.failed;
    settle(succeeded, outcome?.checks);
    if (succeeded) for (const effect of effects) evidence.effects.push(effect);
    evidence.receipts.push(...(outcome?.receipts ?? []));
  }
}
