import { Failure } from "../../host/failure.ts";
import type { Intent } from "../action.ts";
import { changedPaths } from "../effect.ts";
import { realPath } from "../paths.ts";
import type { Answer } from "../question.ts";
import type { Scope } from "../scope.ts";
import { stamp } from "../verify.ts";
import { addGrant } from "./grants.ts";
import { judge, type Ruling } from "./policy.ts";

/** The gate, or the person, said no. */
export class Refusal extends Failure {
  readonly status: "blocked" | "declined";

  constructor(status: Refusal["status"], message: string) {
    super(message);
    this.status = status;
  }
}

/** Lets an intent through or throws a `Refusal`. Says whether it took the person's approval. */
export async function admit(intent: Intent, scope: Scope, signal: AbortSignal): Promise<boolean> {
  const ruling = await judge(intent.effects, scope);
  refuseBlocked(ruling);
  if (ruling.kind === "allow") return false;
  await approve(intent, ruling, scope, signal);
  return true;
}

/** Puts one exact call to the person, and throws a `Refusal` unless they approve it. */
export async function approve(
  { summary, preview, picture, effects }: Intent,
  { reason, rung, grants }: Omit<Extract<Ruling, { kind: "ask" }>, "kind">,
  scope: Scope,
  signal: AbortSignal,
): Promise<void> {
  const { mask } = scope.host.secrets;
  const kinds = [...new Set(effects.map(({ kind }) => kind))];
  const paths = effects.flatMap(changedPaths);
  const asked = paths.map(look);
  const answer = await scope.ask(
    {
      kind: "approval",
      title: mask(summary),
      reason: mask(reason),
      detail: preview && mask(preview),
      picture,
      effects: kinds,
      rung,
      word: rung === "typed" ? (kinds.includes("purchase") ? "buy" : "confirm") : undefined,
      grant: grants.map(({ label }) => label).join("; ") || undefined,
    },
    signal,
  );
  signal.throwIfAborted();
  if (!answer.approved) throw new Refusal("declined", declined(answer, reason));
  if (answer.remember) for (const grant of grants) addGrant(scope.host, grant);

  const changed = paths.find((path, i) => look(path) !== asked[i]);
  if (changed) throw new Failure(`${changed} changed while the approval was pending, so nothing was done. Look again.`);
  // The level may have been lowered meanwhile.
  refuseBlocked(await judge(effects, scope));
}

function look(path: string): string {
  const real = realPath(path);
  return `${stamp(path)} ${real} ${stamp(real)}`;
}

function refuseBlocked(ruling: Ruling): asserts ruling is Exclude<Ruling, { kind: "block" }> {
  if (ruling.kind === "block") throw new Refusal("blocked", `Blocked: ${ruling.reason}. Do not try another way.`);
}

function declined({ feedback, unattended }: Answer, reason: string): string {
  if (feedback) return `Not done: the user declined, and said: ${feedback}`;
  if (unattended) return `Not done: this needs the user's approval (${reason}), and nobody was there to give it.`;
  return "Not done: the user declined. Do not try another way; ask what they would like instead.";
}
