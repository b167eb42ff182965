import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { listSessions } from "../../src/agent/sessions.ts";
import { until } from "../support/cleanup.ts";
import { call } from "../support/conversation.ts";
import { userWith } from "../support/provider.ts";
import { attend, HOUR } from "./support.ts";

const at = (time) => Date.parse(`2027-03-${time}Z`);

test("a job runs when it is due, once after a long sleep, and keeps its verdict and cost", async () => {
  const write = call("write_file", { path: "log.txt", content: "seen" });
  const user = userWith(({ results }) => (results.length > 0 ? "Written." : write));
  const { add, pass, job, runs, agent } = attend(user);
  await add({ name: "Log", cron: "0 9 * * *" });
  await pass(at("01T08:59"));
  expect(user.provider.requests).toEqual([]);
  await pass(at("01T09:00"));
  await pass(at("06T15:00"));
  await pass(at("06T15:01"));

  expect(runs().map(({ due }) => due)).toEqual([at("01T09:00"), at("02T09:00")]);
  expect(job().next).toBe(at("07T09:00"));
  expect(user.provider.requests[2].lastText).toContain("This was due on Tue 2 Mar 2027, 09:00");
  const [first, second] = runs();
  expect(first).toMatchObject({ status: "done", verdict: expect.stringContaining("Verified: 1/1") });
  expect(first.cost).toBeGreaterThan(0);
  expect(job()).toMatchObject({ runs: 2, cost: first.cost + second.cost });
  expect(listSessions(agent.host, 10)).toMatchObject([{ id: second.session, title: "Log" }]);
});

test("a reminder notifies once, and calls no model", async () => {
  const user = userWith([]);
  const { add, pass, job, notified, statuses } = attend(user);
  await add({ prompt: "Call the dentist", in: "20 minutes", reminder: true });
  await pass(at("01T08:20"));
  await pass(at("09T08:20"));
  expect(await until(() => notified()[0])).toEqual(["Reminder", "Call the dentist"]);
  expect([statuses(), job().next, user.provider.requests]).toEqual([["done"], null, []]);
});

test("a prompt that begins with a slash is no command", async () => {
  const user = userWith(["Seen."]);
  const { add, pass } = attend(user);
  await add({ prompt: "/undo", in: "1h" });
  await pass(at("01T09:00"));
  expect(user.provider.requests[0].lastText).toContain("Task: /undo");
});

test("a job never overlaps itself, and removing it stops its run", async () => {
  const user = userWith(() => ({ hang: true }));
  const { add, wake, statuses, scheduler, approved, agent } = attend(user);
  await add({ every: "1 minute" });
  for (const time of ["01T08:01", "01T08:02", "01T08:03"]) await wake(at(time));
  await until(() => user.provider.requests.length > 0);
  await expect(scheduler.runNow(1)).rejects.toThrow("running already");
  expect(statuses()).toEqual(["running"]);
  await approved("remove_schedule", { id: 1 });
  await until(() => agent.busy().length === 0);
  expect(user.provider.requests).toHaveLength(1);
});

test("when many are due three work at a time, and one that waits for the person holds up none", async () => {
  const gate = Promise.withResolvers();
  const user = userWith(({ lastText }) =>
    lastText.includes("Delete") ? call("delete_file", { path: "old.txt" }) : gate.promise,
  );
  user.write("old.txt", "old");
  const { add, wake, statuses, agent } = attend(user);
  await add({ prompt: "Delete old.txt", in: "1m" });
  for (let i = 0; i < 5; i++) await add({ in: "2m" });
  await wake(at("01T09:00"));
  await until(() => user.provider.requests.length === 4);
  await wake(at("01T09:01"));
  expect(agent.busy()).toHaveLength(4);
  gate.resolve("Seen.");
  await until(() => [2, 3, 4, 5, 6].every((id) => statuses(id)[0] === "done"));
  expect(statuses(1)).toEqual(["running"]);
});

test("a question that nobody answers ends as a refusal", async () => {
  const script = [call("delete_file", { path: "old.txt" }), "I was not allowed to."];
  const user = userWith(script, { settings: { approvalMinutes: 0.001, level: "auto" } });
  user.write("old.txt", "old");
  const { add, pass, statuses } = attend(user);
  await add({ in: "1h" });
  await pass(at("01T09:00"));
  expect([statuses(), user.exists("old.txt")]).toEqual([["refused"], true]);
});

test("three failures in a row pause a job, which says so, and resuming does not catch up", async () => {
  const user = userWith(() => "Seen.");
  const { add, pass, job, statuses, notified, approved } = attend(user);
  const breakFolder = () => rmSync(user.path("work"), { recursive: true });
  user.write("work/a", "");
  await add({ name: "Hourly", every: "hour", folder: "work" });
  breakFolder();
  for (const time of ["01T09:00", "01T10:00"]) await pass(at(time));
  user.write("work/a", "");
  await pass(at("01T11:00"));
  breakFolder();
  for (const time of ["01T12:00", "01T13:00", "01T14:00", "01T15:00"]) await pass(at(time));

  expect(statuses()).toEqual(["failed", "failed", "done", "failed", "failed", "failed"]);
  expect(job().note).toMatch(/paused itself, after 3 failed runs in a row.*does not exist/);
  await until(() => notified().some(([title, body]) => title === "Hourly" && body.includes("paused itself")));
  await approved("change_schedule", { id: 1, paused: false });
  expect(job()).toMatchObject({ paused: false, note: null, failures: 0, next: at("01T16:00") });
});

test("a refused key pauses a job at once, and twelve days bring no other call", async () => {
  const user = userWith(() => ({ status: 401, error: "invalid x-api-key" }));
  const { add, pass, job, notified } = attend(user);
  await add({ every: "30 minutes" });
  for (let hour = 1; hour <= 12 * 24; hour++) await pass(at("01T08:00") + hour * HOUR);
  expect(user.provider.requests).toHaveLength(1);
  expect(job()).toMatchObject({ paused: true, note: expect.stringContaining("refused the key") });
  await until(() => notified().some(([, body]) => body.includes("paused itself")));
});

test("over twelve days a costly job stays within each day's limit, asks once a day, and is not paused", async () => {
  const settings = { dayLimitTokens: 3000, approvalMinutes: 0.001 };
  const user = userWith(() => ({ text: "Seen.", usage: { input: 990, output: 10, cost: 1 } }), {
    format: "chat",
    settings: { ...settings, dayLimitDollars: 3 },
  });
  const { add, pass, job, statuses } = attend(user, new Date(2027, 2, 1, 0, 30));
  await add({ every: "2 hours" });
  for (let day = 1; day <= 12; day++) {
    for (let hour = 3; hour < 24; hour += 2) await pass(new Date(2027, 2, day, hour));
    expect(user.provider.requests).toHaveLength(3 * day);
  }
  expect(statuses()).toEqual(Array.from({ length: 12 }, () => ["done", "done", "done", "failed"]).flat());
  expect(job().paused).toBe(false);
});

test("a run that could not reach its model is tried again, but never one that has begun its work", async () => {
  const down = { status: 503, error: "unavailable" };
  const script = [down, down, call("write_file", { path: "a.txt", content: "a" }), down];
  const user = userWith(script, { settings: { retries: 0 } });
  const { add, pass, job } = attend(user);
  await add({ cron: "0 9 * * MON" });
  await pass(at("01T09:00"));
  expect(job()).toMatchObject({ next: at("01T09:01"), failures: 0 });
  await pass(at("01T09:01"));
  await pass(at("01T09:06"));
  expect(user.exists("a.txt")).toBe(true);
  expect(job()).toMatchObject({ next: at("08T09:00"), failures: 1 });
});
