import type { Host } from "../host/host.ts";
import type { Usage } from "./providers/model.ts";

export interface Meter {
  calls: number;
  /** All input tokens, cached or not. */
  input: number;
  output: number;
  cacheRead: number;
  /** In dollars, for the calls whose price is known. */
  cost: number;
  /** Tokens whose price is unknown. While there are any, `cost` is not the whole cost. */
  unpriced: number;
}

export type Account = `${"session" | "turn" | "day"} ${string}`;

export function today(): Account {
  const now = new Date();
  return `day ${new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)}`;
}

export function readMeter({ db }: Host, account: Account): Meter {
  const row = db.get<Meter>(
    "SELECT calls, input, output, cacheRead, cost, unpriced FROM spending WHERE key = ?",
    account,
  );
  return row ?? { calls: 0, input: 0, output: 0, cacheRead: 0, cost: 0, unpriced: 0 };
}

export function charge({ db }: Host, accounts: Account[], { input, output, cacheRead, cost }: Usage): void {
  db.run(
    `INSERT INTO spending (key, calls, input, output, cacheRead, cost, unpriced)
     SELECT value, 1, ?, ?, ?, ?, ? FROM json_each(?) WHERE true
     ON CONFLICT DO UPDATE SET calls = calls + 1, input = input + excluded.input, output = output + excluded.output,
       cacheRead = cacheRead + excluded.cacheRead, cost = cost + excluded.cost, unpriced = unpriced + excluded.unpriced`,
    ...[input, output, cacheRead, cost ?? 0, cost === null ? input + output : 0, JSON.stringify(accounts)],
  );
}

/** An unknown price never reads as zero. */
export function formatCost({ cost, unpriced }: Pick<Meter, "cost" | "unpriced">): string {
  const dollars = `$${cost.toFixed(cost < 1 ? 4 : 2)}`;
  return unpriced === 0 ? dollars : cost === 0 ? "cost unknown" : `${dollars} and more of unknown cost`;
}
