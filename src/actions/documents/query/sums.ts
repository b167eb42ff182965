// SQLite's own sums are binary, so that 0.1 + 0.2 - 0.3 is not zero, and they take a stray text for zero.
import { bare, sqlite } from "./sqlite.ts";

const { capi, wasm } = sqlite;
const SCALE = 1e6;
/** Under this, a double tells every millionth from its neighbours. */
const MOST_SCALED = 1e9;

interface Sum {
  count: number;
  /** Whether any value was not an integer. */
  real: boolean;
  millionths: bigint;
  /** The values that have more than six decimals, with what adding them lost. */
  rest: number;
  lost: number;
}

const RESULTS: Record<string, (sum: Sum, context: number) => void> = {
  sum(sum, context) {
    const whole = sum.millionths / BigInt(SCALE);
    if (sum.count === 0) bare.sqlite3_result_null(context);
    else if (sum.real || BigInt.asIntN(64, whole) !== whole) bare.sqlite3_result_double(context, total(sum));
    else bare.sqlite3_result_int64(context, whole);
  },
  total: (sum, context) => bare.sqlite3_result_double(context, total(sum)),
  avg: (sum, context) =>
    sum.count === 0 ? bare.sqlite3_result_null(context) : bare.sqlite3_result_double(context, total(sum) / sum.count),
};

/** Replaces sum, total and avg with ones that add decimals exactly. Returns what frees them. */
export function addExactSums(db: number): () => void {
  const sums = new Map<number, Sum>();
  const installed: number[] = [];
  const install = (signature: string, callback: (...values: number[]) => void): number =>
    installed[installed.push(Number(wasm.installFunction(signature, callback))) - 1] ?? 0;

  function sumOf(context: number): Sum {
    const key = bare.sqlite3_aggregate_context(context, 1);
    const sum = sums.get(key) ?? { count: 0, real: false, millionths: 0n, rest: 0, lost: 0 };
    sums.set(key, sum);
    return sum;
  }

  const [step = 0, inverse = 0] = [1, -1].map((sign) =>
    install("v(pip)", (context, _, values) => {
      const value = wasm.heap32u()[values / 4] ?? 0;
      const type = bare.sqlite3_value_numeric_type(value);
      if (type === capi.SQLITE_INTEGER || type === capi.SQLITE_FLOAT) {
        const sum = sumOf(context);
        sum.real ||= type === capi.SQLITE_FLOAT;
        sum.count += sign;
        add(sum, sign * bare.sqlite3_value_double(value));
      } else if (type !== capi.SQLITE_NULL) {
        const text = wasm.cstrToJs(bare.sqlite3_value_text(value))?.slice(0, 50);
        capi.sqlite3_result_error(
          context,
          `'${text}' is not a number, so it cannot be added up; leave it out with WHERE, or convert it`,
          -1,
        );
      }
    }),
  );
  for (const [name, give] of Object.entries(RESULTS)) {
    const value = install("v(p)", (context) => give(sumOf(context), context));
    const final = install("v(p)", (context) => {
      give(sumOf(context), context);
      sums.delete(bare.sqlite3_aggregate_context(context, 1));
    });
    const address = Number(wasm.allocCString(name, false));
    bare.sqlite3_create_window_function(db, address, 1, capi.SQLITE_UTF8, 0, step, final, value, inverse, 0);
    wasm.dealloc(address);
  }
  return () => {
    for (const pointer of installed) wasm.uninstallFunction(pointer);
  };
}

function add(sum: Sum, value: number): void {
  const scaled = Math.round(value * SCALE);
  const size = Math.abs(value);
  if (Number.isInteger(value)) sum.millionths += BigInt(value) * BigInt(SCALE);
  else if (size >= MOST_SCALED && size < 1e15) sum.millionths += millionthsOf(value);
  // A product such as 3 * 1.1 comes a rounding error away from its decimal.
  else if (size < MOST_SCALED && Math.abs(scaled / SCALE - value) <= size * 1e-15) sum.millionths += BigInt(scaled);
  else {
    const next = sum.rest + value;
    sum.lost += Math.abs(sum.rest) >= size ? sum.rest - next + value : value - next + sum.rest;
    sum.rest = next;
  }
}

/** From the shortest decimal that stands for the value. */
function millionthsOf(value: number): bigint {
  const [whole, fraction = ""] = String(value).split(".");
  return BigInt(whole + fraction.padEnd(6, "0").slice(0, 6));
}

function total({ millionths, rest, lost }: Sum): number {
  return Number(`${millionths}e-6`) + (rest + lost);
}
