import { expect, setSystemTime, test } from "bun:test";
import { readMeter, today } from "../../src/agent/meter.ts";
import { resolveModel } from "../../src/agent/providers/resolve.ts";
import { LimitReached, metered } from "../../src/agent/spending.ts";
import { afterTest, until } from "../support/cleanup.ts";
import { userWith } from "../support/provider.ts";

const REQUEST = { system: "s", tools: [], messages: [{ role: "user", text: "poll" }], effort: "none", cacheKey: "k" };
const MILLION = { input: 1_000_000 };
const endless = (_, i) => ({ calls: [{ name: "create_folder", input: { path: `f${i}` } }], usage: MILLION });

async function caller(user, payer) {
  const agent = user.engine();
  const { model } = await resolveModel(agent.host);
  return (turn = "t", signal = new AbortController().signal, onDelta = () => {}) =>
    metered(agent, model, { session: "s", turn, ...payer }).complete(REQUEST, signal, onDelta);
}

test("by default a runaway turn stops at the limit, before the next call, and says how to go on", async () => {
  const user = userWith(endless);
  const { code, stderr } = await user.mori("run", "Create folders for ever");
  expect([code, stderr]).toEqual([1, expect.stringMatching(/limit is \$10\.00 a turn.*"turnLimitDollars"/)]);
  const { cost, calls } = readMeter(user.engine().host, today());
  expect(calls).toBe(user.provider.requests.length);
  expect([cost >= 10, cost - cost / calls < 10]).toEqual([true, true]);
});

test("reaching a limit pauses and asks, and a yes allows one more of it", async () => {
  const user = userWith(endless, { format: "chat", settings: { turnLimitTokens: 1_500_000 } });
  const { api } = await user.serve();
  const { id } = await api("POST", "/sessions", {});
  const sent = api("POST", `/sessions/${id}/messages`, { text: "Create folders for ever", wait: true });
  for (const [calls, approved] of [
    [2, true],
    [4, false],
  ]) {
    const question = await until(async () => (await api("GET", "/questions"))[0]);
    expect([question.kind, user.provider.requests.length]).toEqual(["limit", calls]);
    await api("POST", `/questions/${question.id}`, { approved });
  }
  expect((await sent).ending.error).toContain("turnLimitTokens");
  expect(await api("GET", "/spending")).toMatchObject({ calls: 4, limitDollars: 50 });
});

test("a job that polls for twelve days stops at each day's limit", async () => {
  const user = userWith({ text: "Nothing new.", usage: MILLION }, { settings: { dayLimitDollars: 0.5 } });
  const call = await caller(user);
  afterTest(() => setSystemTime());
  for (let day = 1; day <= 12; day++) {
    setSystemTime(new Date(2030, 0, day, 12));
    await call(`first of ${day}`);
    for (const poll of [2, 3]) expect(await call(`${poll} of ${day}`).catch((e) => e)).toBeInstanceOf(LimitReached);
  }
  expect(user.provider.requests).toHaveLength(12);
});

test("calls that reach a limit together share one question", async () => {
  const user = userWith({ text: "ok", usage: MILLION }, { settings: { turnLimitDollars: 0.5 } });
  let asked = 0;
  const call = await caller(user, { ask: async () => ({ approved: ++asked === 1 }) });
  await call();
  await Promise.all([call(), call(), call()]);
  expect(asked).toBe(1);
});

test("an answer that is stopped or breaks off is counted, and a refused request is not", async () => {
  const script = [{ status: 401 }, { text: "half of it", hang: true }, { text: "half of it", drop: true }];
  const user = userWith(script, { settings: { retries: 0 } });
  const [call, stop] = [await caller(user), new AbortController()];
  const meter = () => readMeter(user.engine().host, today());
  await call().catch(() => {});
  expect(meter().calls).toBe(0);
  await call("t", stop.signal, () => stop.abort()).catch(() => {});
  await call().catch(() => {});
  expect(meter()).toMatchObject({ calls: 2, unpriced: 0 });
  expect(meter().cost).toBeGreaterThan(0);
});

test("a subtask spends its parent's limit", async () => {
  const start = { calls: [{ name: "run_subtask", input: { task: "Create folders" } }] };
  const settings = { turnLimitTokens: 1_500_000 };
  const user = userWith((request, i) => (i === 0 ? start : endless(request, i)), { format: "chat", settings });
  expect((await user.mori("run", "Create folders in a subtask")).code).toBe(1);
  expect(user.provider.requests[1].lastText).toStartWith("Create folders");
  expect(user.provider.requests).toHaveLength(3);
});
