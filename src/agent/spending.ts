import type { Answer, Question } from "../actions/question.ts";
import { Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import type { Agent } from "./agent.ts";
import { type Account, charge, type Meter, readMeter, today } from "./meter.ts";
import type { Delta, Model, Usage } from "./providers/model.ts";

/** Who pays for a provider call. Without `ask`, as for a background job, reaching a limit is a no. */
export interface Payer {
  session: string;
  turn: string;
  ask?(question: Question, signal: AbortSignal): Promise<Answer>;
}

export class LimitReached extends Failure {}

/** What has been spent, and how far spending may go. */
export interface Spending extends Meter {
  limitDollars: number;
  limitTokens: number;
}

/**
 * The model with the spending limits checked before each call, each call counted, and secrets masked in what
 * it streams. All calls go through this.
 */
export function metered({ host, events }: Agent, model: Model, payer: Payer): Model {
  const { session } = payer;
  const turn: Account = `turn ${payer.turn}`;
  function pay(usage: Usage): void {
    charge(host, [`session ${session}`, turn, today()], usage);
    events.emit({ session, type: "meter", meter: readMeter(host, `session ${session}`) });
  }
  return {
    ...model,
    async complete(request, signal, onDelta) {
      await checkLimit(host, payer, turn, signal);
      await checkLimit(host, payer, today(), signal);
      const streams = { text: host.secrets.maskStream(), reasoning: host.secrets.maskStream() };
      const pass = (delta: Delta): unknown => delta.text && onDelta(delta);
      // An answer that is stopped or breaks off is billed, but its usage never arrives.
      const broken: string[] = [];
      let streamed = "";
      try {
        const reply = await model.complete(request, signal, ({ part, text }) => {
          if (part !== "retry") {
            streamed += text;
            return pass({ part, text: streams[part].push(text) });
          }
          if (streamed) broken.push(streamed);
          streamed = "";
          for (const stream of Object.values(streams)) stream.flush();
          return onDelta({ part, text: host.secrets.mask(text) });
        });
        streamed = "";
        pay(reply.usage);
        for (const part of ["reasoning", "text"] as const) pass({ part, text: streams[part].flush() });
        return reply;
      } catch (error) {
        if (streamed || signal.aborted) broken.push(streamed);
        throw error;
      } finally {
        for (const text of broken) if (model.estimate) pay(await model.estimate(request, text));
      }
    },
  };
}

export function readSpending(host: Host, account: Account): Spending {
  const settings = host.settings.get();
  const period = periodOf(account);
  const sql = "SELECT allowedCost, allowedUnpriced FROM spending WHERE key = ?";
  const allowed = host.db.get<{ allowedCost: number; allowedUnpriced: number }>(sql, account);
  return {
    ...readMeter(host, account),
    limitDollars: Math.max(settings[`${period}LimitDollars`], allowed?.allowedCost ?? 0),
    limitTokens: Math.max(settings[`${period}LimitTokens`], allowed?.allowedUnpriced ?? 0),
  };
}

function periodOf(account: Account): "day" | "turn" {
  return account.startsWith("day") ? "day" : "turn";
}

/** The open question of each turn and account. Children that reach a limit together share one. */
function openQuestions(): Map<string, Promise<void>> {
  return new Map();
}

async function checkLimit(host: Host, payer: Payer, account: Account, signal: AbortSignal): Promise<void> {
  const open = host.use(openQuestions);
  const key = `${payer.turn} ${account}`;
  // One approval lifts one limit, and the other may have been reached too.
  for (;;) {
    const spent = readSpending(host, account);
    if (spent.cost < spent.limitDollars && spent.unpriced < spent.limitTokens) return;
    const lifted = open.get(key) ?? lift(host, payer, account, spent, signal).finally(() => open.delete(key));
    open.set(key, lifted);
    await lifted;
  }
}

async function lift(host: Host, payer: Payer, account: Account, spent: Spending, signal: AbortSignal): Promise<void> {
  const period = periodOf(account);
  const inDollars = spent.cost >= spent.limitDollars;
  const setting = `${period}Limit${inDollars ? "Dollars" : "Tokens"}` as const;
  const [used, limit] = [inDollars ? spent.cost : spent.unpriced, host.settings.get()[setting]];
  const show = (amount: number): string =>
    inDollars ? `$${amount < 1 ? Number(amount.toPrecision(2)) : amount.toFixed(2)}` : `${amount} tokens`;
  const reason = `This ${period} has used ${show(used)}, and the spending limit is ${show(limit)} a ${period}`;

  const title = `Go on for up to ${show(limit)} more?`;
  const answer = await payer.ask?.({ kind: "limit", rung: "each", title, reason }, signal);
  signal.throwIfAborted();
  if (!answer?.approved)
    throw new LimitReached(`${reason}, so the work is unfinished. Raise "${setting}" in Settings to go on.`);
  const column = inDollars ? "allowedCost" : "allowedUnpriced";
  host.db.run(`UPDATE spending SET ${column} = max(${column}, ?) WHERE key = ?`, used + limit, account);
}
