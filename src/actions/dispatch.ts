import { basename } from "node:path";
import { abortable } from "../host/abortable.ts";
import { explain, Failure } from "../host/failure.ts";
import type { Action, Intent, Outcome, Plan, RunContext } from "./action.ts";
import { readArguments } from "./arguments.ts";
import { Clearance } from "./clearance.ts";
import { changedPaths, overlaps } from "./effect.ts";
import { unwrap } from "./find.ts";
import { Refusal } from "./gate/gate.ts";
import { type Approval, conclude, record, STOPPED_BEFORE, STOPPED_WHILE, type Status, wasCutOff } from "./journal.ts";
import { fit } from "./outputs.ts";
import { missingRoot } from "./paths.ts";
import { recover } from "./recovery.ts";
import type { Scope } from "./scope.ts";
import { observe } from "./verify.ts";

export interface Call {
  id: string;
  name: string;
  input: unknown;
}

export interface Result extends Pick<Outcome, "text" | "images" | "diff" | "outside" | "fleeting" | "child"> {
  action: string;
  status: Exclude<Status, "started">;
  summary: string;
  ms: number;
}

/**
 * The one way to act, for every caller: validate, plan, gate, snapshot, journal the intent, run, journal the outcome.
 * Calls take effect in the order in which they were dispatched. Whatever goes wrong comes back as a result.
 */
export async function dispatch(given: Call, scope: Scope, signal: AbortSignal): Promise<Result> {
  const { host, evidence } = scope;
  const { mask } = host.secrets;
  const call = unwrap(given);
  const clearance = new Clearance(scope, signal);
  const pass = await scope.turnstile.enter();
  let intent: Intent = { summary: call.name, effects: [] };
  let approval: Approval = "";
  let row: number | undefined;
  let began: number | undefined;
  let outcome: Outcome;
  let status: Result["status"];
  try {
    await scope.unpaused(signal);
    signal.throwIfAborted();
    await abortable(host.secrets.load(), signal);
    const action = await abortable(findAction(call.name, scope), signal);
    const input = readArguments(action, call.input);
    let plan = await action.plan(input, scope);
    const shared = plan.effects.every(overlaps);
    if (shared) pass.share();
    // The calls that it waited for may have changed what the plan rests on.
    else if (await pass.alone()) plan = await action.plan(input, scope);
    intent = plan;

    if (!shared) await recover(host);
    refuseMasks(call, plan, scope);
    refuseMadeUpPaths(plan, scope);
    scope.emit({ type: "action", call: call.id, name: call.name, summary: mask(plan.summary) });
    const cleared = await clearance.clear(doubted(plan, call, scope));
    approval = cleared.approval;
    if (!shared) row = record(scope, call.name, plan, { status: "started", approval });
    began = performance.now();
    outcome = await run(plan, call, scope, clearance, { signal, approved: cleared.approved });
    status = outcome.failed ? "failed" : "done";
  } catch (error) {
    status = error instanceof Refusal ? error.status : "failed";
    outcome = { text: signal.aborted ? (began ? STOPPED_WHILE : STOPPED_BEFORE) : explain(error) };
    evidence.refused ||= error instanceof Refusal;
  }
  evidence.failed ||= status !== "done";
  const ms = began ? Math.round(performance.now() - began) : 0;
  const text = mask(outcome.text + (await clearance.settle()));
  pass.release();

  const detail = status === "done" ? "" : text;
  try {
    if (row === undefined) record(scope, call.name, intent, { status, detail, approval });
    else conclude(host, row, status, detail);
  } catch (error) {
    // The disk is full, most likely. What happened has happened, and the caller must hear of it.
    host.log(`Not journaled: ${intent.summary}: ${explain(error)}`);
  }
  const { images, diff, outside, fleeting, child } = outcome;
  if (outside) evidence.outside.push(text);
  const shown = { summary: mask(intent.summary), text: fit(text, scope), diff: diff && mask(diff) };
  return { action: call.name, status, ms, ...shown, images, outside, fleeting, child };
}

async function findAction(name: string, scope: Scope): Promise<Action> {
  const action = await scope.actions.find(name);
  if (!action) throw new Failure(`There is no action named ${name}. Look for one with find_tools.`);
  return action;
}

/** Mori cannot see what an MCP tool did before it was cut off, so no grant covers its next call. */
function doubted(intent: Intent, { name }: Call, scope: Scope): Intent {
  const changes = intent.effects.some((effect) => effect.kind === "foreign" && !overlaps(effect));
  if (!changes || !wasCutOff(scope, name)) return intent;
  const reason = "the last call of this tool was cut off and may have taken effect, so this could do it twice";
  return { ...intent, effects: [{ kind: "consent", reason }, ...intent.effects] };
}

/** A mask written out would replace the real secret that it stands for. */
function refuseMasks({ input }: Call, { effects }: Intent, { host }: Scope): void {
  const harmless = effects.every((effect) => overlaps(effect) || effect.kind === "delegate");
  if (harmless || !host.secrets.isMasked(JSON.stringify(input) ?? "")) return;
  throw new Failure(
    "The arguments hold the mask of a hidden secret, not the secret. Leave that part as it is on disk.",
  );
}

/** Models write paths that they have seen elsewhere. The person need not be asked about those. */
function refuseMadeUpPaths({ effects }: Intent, { caller, cwd, named }: Scope): void {
  if (caller !== "model" || effects.some(({ kind }) => kind === "exec")) return;
  for (const path of effects.flatMap(changedPaths)) {
    const root = missingRoot(path);
    if (root && !named(root))
      throw new Failure(
        `There is no ${root}. Give a path from the working folder ${cwd}, such as "${basename(path)}".`,
      );
  }
}

async function run(
  plan: Plan,
  call: Call,
  scope: Scope,
  clearance: Clearance,
  given: Pick<RunContext, "signal" | "approved">,
): Promise<Outcome> {
  const { evidence, host } = scope;
  const effects = [...plan.effects];
  const settle = observe(evidence, effects);
  const output = host.secrets.maskStream();
  let outcome: Outcome | undefined;
  try {
    outcome = await plan.run({
      ...given,
      progress: (update) =>
        scope.emit({ type: "progress", call: call.id, ...update, text: update.text && output.push(update.text) }),
      async permit(intent) {
        const { approval } = await clearance.clear(intent).catch((error: unknown) => {
          if (!(error instanceof Refusal)) throw error;
          evidence.refused = true;
          record(scope, call.name, intent, { status: error.status, detail: error.message });
          throw error;
        });
        if (approval || !intent.effects.every(overlaps)) record(scope, call.name, intent, { status: "done", approval });
        for (const effect of intent.effects) effects.push(effect);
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
