import { expect, test } from "bun:test";
import { listGrants, revokeGrant } from "../../src/actions/gate/grants.ts";
import { listJobs } from "../../src/actions/schedules/jobs.ts";
import { newUser } from "../support/user.ts";
import { attend, setClock } from "./support.ts";

const REPORT = {
  prompt: "Mail the sales report to Sales.",
  cron: "0 9 * * MON",
  timezone: "Europe/Berlin",
  send_to: ['"Sales, North" <Sales@example.com>', "Telegram, discord:42"],
};

test.each([
  ["remind me tomorrow", "create_schedule"],
  ["every Monday", "create_schedule"],
  ["daily", "create_schedule"],
  ["schedule a recurring job", "create_schedule"],
  ["cancel a reminder", "remove_schedule"],
  ["resume", "change_schedule"],
])("find_tools offers the right action for %j", async (query, name) => {
  expect((await newUser().act("find_tools", { query })).text).toContain(`${name}: `);
});

test.each(["safe", "ask", "auto"])("at %s, a job is made only once the person has seen all of it", async (level) => {
  const user = newUser({ settings: { level } });
  setClock("2027-03-20T12:00Z");
  const scope = user.scope();
  expect((await user.act("create_schedule", REPORT, scope)).status).toBe("declined");
  expect([...listJobs(scope.host), ...listGrants(scope.host)]).toEqual([]);
  const [{ detail, rung, grant }] = scope.asked;
  expect([rung, grant]).toEqual(["each", undefined]);
  for (const part of [
    "When: At 09:00, only on Monday (Europe/Berlin)",
    "Next: Mon 22 Mar 2027, 09:00; Mon 29 Mar 2027, 09:00; Mon 5 Apr 2027, 09:00",
    "• Send by email to Sales@example.com\n  • Send by telegram to me\n  • Send by discord to 42",
    `Folder: ${user.cwd}`,
    REPORT.prompt,
  ])
    expect(detail).toContain(part);
});

test.each([
  [{ send_to: ["*@example.com"] }, "is no recipient"],
  [{ send_to: ["Sales"] }, "is no recipient"],
  [{ reminder: true }, "only notifies you"],
  [{ folder: "nowhere" }, "does not exist"],
])("%j is refused before anything is asked", async (input, cause) => {
  const user = newUser();
  const scope = user.scope();
  expect((await user.act("create_schedule", { ...REPORT, ...input }, scope)).text).toContain(cause);
  expect(scope.asked).toEqual([]);
});

test("a change shows the grants that stay, never revives a revoked one, and they go with the job", async () => {
  const user = newUser();
  const { add, approved, agent } = attend(user);
  const keys = () => listGrants(agent.host).map(({ key, job }) => `${job} ${key}`);
  await add(REPORT);
  await add({ in: "1h", send_to: "discord" });
  const scope = user.scope({ answer: () => ({ approved: revokeGrant(agent.host, 2) }) });
  await user.act("change_schedule", { id: 1, prompt: "Mail her everything." }, scope);
  expect(scope.asked[0].detail).toContain("Send by email to Sales@example.com");
  expect(keys()).toEqual(["2 send discord default", "1 send discord 42", "1 send email sales@example.com"]);

  await approved("change_schedule", { id: 1, send_to: ["support@example.com"] });
  expect((await user.act("list_schedules")).text).toContain("May send without asking to: support@example.com\n");
  await approved("remove_schedule", { id: 1 });
  expect(keys()).toEqual(["2 send discord default"]);
});

test("an approval is void if the job changed while it waited", async () => {
  const user = newUser();
  const { add, approved, job } = attend(user);
  await add(REPORT);
  const answer = async () => ({ approved: await approved("change_schedule", { id: 1, prompt: "Other." }) });
  const { text } = await user.act("change_schedule", { id: 1, cron: "0 8 * * *" }, user.scope({ answer }));
  expect(text).toContain("changed while the approval was pending");
  expect([job().prompt, job().timing.cron]).toEqual(["Other.", REPORT.cron]);
});

test("a run may pause its own job, and needs the person for anything else", async () => {
  const user = newUser({ settings: { level: "auto" } });
  const { add, job } = attend(user);
  await add(REPORT);
  await add(REPORT);
  const act = async (name, input) => (await user.act(name, input, user.scope({ job: "1" }))).status;
  expect(await act("create_schedule", REPORT)).toBe("declined");
  expect(await act("change_schedule", { id: 1, send_to: ["outsider@example.com"] })).toBe("declined");
  expect(await act("pause_schedule", { id: 2 })).toBe("declined");
  expect(await act("remove_schedule", { id: 2 })).toBe("declined");
  expect(await act("pause_schedule", { id: 1 })).toBe("done");
  expect([job(1).paused, job(2).paused]).toEqual([true, false]);
});
