import { expect, test } from "bun:test";
import { until } from "../support/cleanup.ts";
import { userWith } from "../support/provider.ts";
import { stubDesktop } from "../support/ui.ts";
import { use } from "./support.ts";

const YEARLY = { prompt: "Look around.", cron: "0 0 1 1 *", timezone: "Europe/Berlin" };

/** As if the computer had slept through the time of each job from that one on. */
const oversleep = (user, from = 1) =>
  user.engine().host.db.run("UPDATE schedules SET next = ? WHERE id >= ?", Date.now() - 3_600_000, from);
const runsOf = (mori, id = 1) => mori.api("GET", `/schedules/${id}/runs`);

test("a job made on the command line says when no engine runs, and a running one picks it up", async () => {
  const user = userWith(() => "Seen.");
  const { notified } = stubDesktop(user);
  expect((await user.do("create_schedule", YEARLY)).code).not.toBe(0);
  const alone = await user.do("create_schedule", YEARLY, "--yes");
  expect(alone.stdout).toContain("At 00:00, on day 1 of the month, only in January (Europe/Berlin)");
  expect(alone.stdout).toContain("No Mori is running");

  const mori = await user.serve();
  const reminder = { prompt: "Tea", reminder: true, in: "1 day" };
  expect((await user.do("create_schedule", reminder, "--yes")).stdout).toMatch(/^Job 2(?!.*No Mori)/s);
  oversleep(user, 2);
  await until(() => notified().some(([title]) => title === "Reminder"));
  expect(user.provider.requests).toEqual([]);
  mori.child.kill("SIGKILL");
  await mori.done;
  expect((await user.do("list_schedules")).stdout).toContain("No Mori is running");
});

test("a job is made in plain words in the chat", async () => {
  const user = userWith([use("create_schedule", YEARLY), "I've scheduled the job."]);
  stubDesktop(user);
  const mori = await user.serve();
  const { next } = await mori.listen();
  const { id } = await mori.api("POST", "/sessions", {});
  await mori.api("POST", `/sessions/${id}/messages`, { text: "Look around every new year" });
  const { question } = await next(({ type }) => type === "question");
  await mori.api("POST", `/questions/${question.id}`, { approved: true });
  expect((await next(({ entry }) => entry?.kind === "end")).entry).toMatchObject({ status: "done", corrections: [] });
  expect(await mori.api("GET", "/schedules")).toMatchObject([{ name: "Look around.", paused: false }]);
});

test("two engines on one data folder run each job once between them", async () => {
  const user = userWith(() => "Seen.");
  stubDesktop(user);
  const line = `${JSON.stringify({ action: "create_schedule", input: YEARLY })}\n`;
  await user.start(["do", "--yes", "-"], { stdin: line.repeat(20) }).done;
  oversleep(user);
  const [first, second] = await Promise.all([user.serve(), user.serve()]);
  expect(first.url).not.toBe(second.url);
  await until(async () => (await first.api("GET", "/schedules")).every(({ last }) => last?.status === "done"));
  for (const { child } of [first, second]) child.kill();
  await Promise.all([first.done, second.done]);
  expect(user.provider.requests).toHaveLength(20);
});

test.each([
  ["SIGKILL", "failed"],
  ["SIGTERM", "stopped"],
])("a run that %s cuts short is recorded as %s, and is not run again", async (signal, status) => {
  const user = userWith(() => ({ hang: true }));
  stubDesktop(user);
  await user.do("create_schedule", YEARLY, "--yes");
  oversleep(user);
  const first = await user.serve();
  await until(() => user.provider.requests.length === 1);
  first.child.kill(signal);
  await first.done;

  const second = await user.serve();
  await until(async () => (await runsOf(second))[0].ended);
  expect(await runsOf(second)).toMatchObject([{ status }]);
  expect((await second.api("GET", "/schedules"))[0].next).toBeGreaterThan(Date.now());
  expect(user.provider.requests).toHaveLength(1);
});

test("the API names what is wrong with a job", async () => {
  const mori = await userWith([]).serve();
  await expect(mori.api("POST", "/schedules", { prompt: "x" })).rejects.toThrow("Say when it runs");
  await expect(mori.api("POST", "/schedules", { ...YEARLY, prompt: " " })).rejects.toThrow("prompt");
  for (const path of ["/schedules/7/runs", "/schedules/x/runs"])
    await expect(mori.api("GET", path)).rejects.toThrow("404");
  expect(await mori.api("GET", "/schedules")).toEqual([]);
});
