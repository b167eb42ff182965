import { Failure } from "../../host/failure.ts";
import type { Intent } from "../action.ts";
import type { Answer } from "../question.ts";
import type { Scope } from "../scope.ts";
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
  if (ruling.kind === "allow") return false;
  if (ruling.kind === "block") throw new Refusal("blocked", `Blocked: ${ruling.reason}. Do not try another way.`);
  await approve(intent, ruling, scope, signal);
  return true;
}

/** Puts one exact call to the person, and throws a `Refusal` unless they approve it. */
export async function approve(
  { summary, preview, effects }: Intent,
  { reason, rung, grants }: Omit<Extract<Ruling, { kind: "ask" }>, "kind">,
  scope: Scope,
  signal: AbortSignal,
): Promise<void> {
  const { mask } = scope.host.secrets;
  const kinds = [...new Set(effects.map(({ kind }) => kind))];
  const answer = await scope.ask(
    {
      kind: "approval",
      title: mask(summary),
      reason: mask(reason),
      detail: preview && mask(preview),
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
}

function declined({ feedback, unattended }: Answer, reason: string): string {
  if (feedback) return `Not done: the user declined, and said: ${feedback}`;
  if (unattended) return `Not done: this needs the user's approval (${reason}), and nobody was there to give it.`;
  return "Not done: the user declined. Do not try another way; ask what they would like instead.";
}
