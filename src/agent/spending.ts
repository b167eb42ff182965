import type { Answer, Question } from "../actions/question.ts";
import { Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import type { Agent } from "./agent.ts";
import { type Account, charge, type Meter, readMeter, today } from "./meter.ts";
import type { Model } from "./providers/model.ts";

/** Who pays for a provider call. Without `ask`, as for a background job, reaching a limit is a no. */
export interface Payer {
  session: string;
  turn: string;
  ask?(question: Question, signal: AbortSignal): Promise<Answer>;
}

export class LimitReached extends Failure {}

/** The model with the spending limits checked before each call, and each call counted. All calls go through this. */
export function metered({ host, events }: Agent, model: Model, payer: Payer): Model {
  const { session } = payer;
  const turn: Account = `turn ${payer.turn}`;
  return {
    ...model,
    async complete(request, signal, onDelta) {
      const limits = host.settings.get();
      await checkLimit(host, payer, turn, limits.turnLimitDollars, limits.turnLimitTokens, signal);
      await checkLimit(host, payer, today(), limits.dayLimitDollars, limits.dayLimitTokens, signal);
      const reply = await model.complete(request, signal, onDelta);
      charge(host, [`session ${session}`, turn, today()], reply.usage);
      events.emit({ session, type: "meter", meter: readMeter(host, `session ${session}`) });
      return reply;
    },
  };
}

async function checkLimit(
  { db }: Host,
  payer: Payer,
  account: Account,
  dollars: number,
  tokens: number,
  signal: AbortSignal,
): Promise<void> {
  const spent = db.get<Meter & { extensions: number }>("SELECT * FROM spending WHERE key = ?", account);
  const used = spent ? Math.max(spent.cost / dollars, spent.unpriced / tokens) : 0;
  if (!spent || used < 1 + spent.extensions) return;

  const period = account.startsWith("day") ? "day" : "turn";
  const [amount, limit, setting] =
    spent.cost / dollars === used
      ? [`$${spent.cost.toFixed(2)}`, `$${dollars}`, `${period}LimitDollars`]
      : [`${spent.unpriced} tokens`, `${tokens} tokens`, `${period}LimitTokens`];
  const reason = `This ${period} has used ${amount}, and the spending limit is ${limit} a ${period}`;
  const answer = await payer.ask?.(
    { kind: "limit", rung: "each", title: `Go on for up to ${limit} more?`, reason },
    signal,
  );
  signal.throwIfAborted();
  if (!answer?.approved)
    throw new LimitReached(`${reason}, so the work is unfinished. Raise "${setting}" in Settings to go on.`);
  db.run("UPDATE spending SET extensions = ? WHERE key = ?", Math.floor(used), account);
}
