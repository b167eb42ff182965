import { expect, test } from "bun:test";
import { listGrants, revokeGrant } from "../../src/actions/gate/grants.ts";
import { setState } from "../../src/actions/messaging/state.ts";
import { startNotifications } from "../../src/server/services/notifications.ts";
import { startSmtp } from "../messaging/smtp.ts";
import { afterTest, until } from "../support/cleanup.ts";
import { userWith } from "../support/provider.ts";
import { stubDesktop } from "../support/ui.ts";
import { attend, use } from "./support.ts";

const WEEKLY = {
  name: "Weekly report",
  prompt: "Mail report.txt to Sales.",
  cron: "0 9 * * MON",
  timezone: "Europe/Berlin",
  send_to: ["Sales <SALES@example.com>"],
};

/** A user whose model mails the report to `mail.to`, and then says truly how that went. */
async function reporter(settings) {
  const smtp = await startSmtp();
  const mail = { to: "sales@example.com", subject: "Report", body: "Here it is.", attachments: ["report.txt"] };
  const script = ({ results }) => (results.length > 0 ? "That is all." : use("send_email", mail));
  const user = userWith(script, { env: { SMTP_URL: smtp.url }, settings });
  user.write("report.txt", "Sales are up.");
  return { user, smtp, mail };
}

test("asleep on Monday at nine: one mail on waking, with no question, and one the week after", async () => {
  const { user, smtp } = await reporter();
  const { add, pass, statuses } = attend(user, "2027-03-19T12:00Z");
  await add(WEEKLY);
  for (const time of ["2027-03-22T13:00Z", "2027-03-22T13:01Z", "2027-03-29T06:59Z"]) await pass(time);
  expect(smtp.mails).toMatchObject([{ recipients: ["sales@example.com"], attachments: [{ filename: "report.txt" }] }]);
  // Summer time has begun.
  await pass("2027-03-29T07:00Z");
  expect([smtp.mails.length, statuses()]).toEqual([2, ["done", "done"]]);
});

test("the grant covers this job and these recipients alone, until it is revoked", async () => {
  const { user, smtp, mail } = await reporter({ approvalMinutes: 0.001, level: "auto" });
  const { add, pass, statuses, agent } = attend(user, "2027-03-01T07:00Z");
  await add(WEEKLY);
  await add({ prompt: WEEKLY.prompt, in: "1 hour" });
  expect((await user.act("send_email", mail)).status).toBe("declined");
  await pass("2027-03-01T08:00Z");
  mail.bcc = "outsider@example.com";
  await pass("2027-03-08T08:00Z");
  delete mail.bcc;
  revokeGrant(agent.host, listGrants(agent.host)[0].id);
  await pass("2027-03-15T08:00Z");
  expect([statuses(1), statuses(2)]).toEqual([["done", "refused", "refused"], ["refused"]]);
  expect(smtp.mails).toHaveLength(1);
});

test.each([
  ["reject", 0, "A scheduled run did not finish"],
  ["drop", 1, "not certain that the message reached sales@example.com"],
])("when the server's answer is to %s, the run fails and the person is told", async (after, mails, told) => {
  const { user, smtp } = await reporter();
  const { add, pass, statuses, notified, agent } = attend(user, "2027-03-01T07:00Z");
  afterTest(startNotifications(agent));
  setState(agent.host, "phone", { chat: 1 });
  await add(WEEKLY);
  smtp.after = after;
  await pass("2027-03-01T08:00Z");
  await pass("2027-03-01T12:00Z");
  expect([statuses(), smtp.mails.length]).toEqual([["failed"], mails]);
  await until(() => notified().some(([title, body]) => title === WEEKLY.name && body.includes(told)));
  expect(agent.host.db.all("SELECT text FROM phone_queue")).toMatchObject([{ text: expect.stringContaining(told) }]);
});

test("an engine that starts late mails once, and a send that is not granted waits and notifies", async () => {
  const { user, smtp, mail } = await reporter();
  const { notified } = stubDesktop(user);
  await user.do("create_schedule", WEEKLY, "--yes");
  user.engine().host.db.run("UPDATE schedules SET next = next - 21 * 86400000");
  const mori = await user.serve();
  const done = (runs) => until(async () => (await mori.api("GET", "/schedules"))[0].runs === runs);
  await done(1);
  expect(smtp.mails).toHaveLength(1);

  mail.to = "support@example.com";
  await mori.api("POST", "/schedules/1/run");
  await until(() => notified().some(([title, body]) => title === WEEKLY.name && body.includes("Needs your answer")));
  const [question] = await mori.api("GET", "/questions");
  await mori.api("POST", `/questions/${question.id}`, { approved: true });
  await done(2);
  expect(smtp.mails.map(({ recipients }) => recipients)).toEqual([["sales@example.com"], ["support@example.com"]]);
});
