import { expect, test } from "bun:test";
import { addGrant, sendGrant } from "../../src/actions/gate/grants.ts";
import { readOutbox } from "../../src/actions/messaging/outbox.ts";
import { until } from "../support/cleanup.ts";
import { call, converse } from "../support/conversation.ts";
import { userWith } from "../support/provider.ts";
import { DENO, newUser } from "../support/user.ts";
import { PASSWORD, startSmtp } from "./smtp.ts";

const MAIL = { to: "accounts@example.com", subject: "Hello", body: "Hi Accounts" };
const YES = { answer: { approved: true } };

async function setUp(options = {}, more = {}) {
  const smtp = await startSmtp(options);
  const user = newUser({ env: { SMTP_URL: smtp.url }, ...more });
  return { smtp, user, send: (input, scope = user.scope(YES)) => user.act("send_email", { ...MAIL, ...input }, scope) };
}

function jobScope(user, ...recipients) {
  for (const to of recipients) addGrant(user.engine().host, sendGrant("email", to), "job");
  return user.scope({ job: "job" });
}

test.each([
  ["Mori", undefined],
  ["Deno", DENO],
])("%s sends a mail with its attachment only when approved", async (_, command) => {
  const { smtp, user } = await setUp({}, { command });
  user.write("../Documents/Übersicht 2026.csv", "a,b\n1,2\n");
  const input = { ...MAIL, subject: "Grüße 你好", body: "one\n.\ntwo", attachments: ["übersicht 2026.csv"] };
  expect((await user.do("send_email", input)).code).toBe(3);
  expect(smtp.logins).toEqual([]);

  expect(await user.do("send_email", input, "--yes")).toMatchObject({ code: 0 });
  const [mail] = smtp.mails;
  expect(mail).toMatchObject({ subject: "Grüße 你好", from: { address: "me@example.com" }, recipients: [MAIL.to] });
  expect(mail.text.trim()).toBe("one\n.\ntwo");
  expect(mail.attachments.map(({ filename, content }) => [filename, Buffer.from(content).toString()])).toEqual([
    ["Übersicht 2026.csv", "a,b\n1,2\n"],
  ]);
});

test("Full Auto asks too, with every recipient, the exact path and the whole text", async () => {
  const { smtp, user, send } = await setUp({}, { settings: { level: "auto" } });
  const path = user.write("../Downloads/plan.txt", "plan");
  const body = "A long letter. ".repeat(2000).trim();
  const scope = user.scope(YES);
  await send(
    { cc: "Sales <sales@example.com>; support@example.com", bcc: ["archive@example.com"], body, attachments: "plan" },
    scope,
  );
  for (const part of ["Sales <sales@example.com>, support@example.com", "Bcc: archive@example.com", path, body])
    expect(scope.asked[0].detail).toContain(part);
  expect(smtp.mails[0].recipients).toHaveLength(4);
  expect(smtp.mails[0].raw).not.toContain("archive@");
});

test("text never becomes a header", async () => {
  const { smtp, user, send } = await setUp();
  const attachments = [user.write('a"\r\nX-Evil: 1.txt', "x")];
  await send({
    subject: "Hi\r\nBcc: stranger@example.com",
    body: "X-Evil: 1\r\n.\r\nRCPT TO:<stranger@example.com>",
    attachments,
  });
  expect(smtp.mails[0]).toMatchObject({ subject: "Hi Bcc: stranger@example.com", recipients: [MAIL.to] });
  expect(smtp.mails[0].headers.map(({ key }) => key)).not.toContainAnyValues(["bcc", "x-evil"]);
  for (const to of [
    "accounts@example.com\r\nBcc: stranger@example.com",
    "Accounts",
    "accounts@example.com sales@example.com",
    "a@b@c",
  ])
    expect((await send({ to })).text).toMatch(/line break|not an email address/);
  expect(smtp.mails).toHaveLength(1);
});

test("says how to set up before it asks, and names a wrong password without showing it", async () => {
  const bare = newUser();
  const scope = bare.scope(YES);
  for (const [action, input] of [
    ["send_email", MAIL],
    ["send_discord", { text: "x" }],
    ["send_telegram", { text: "x" }],
  ])
    expect((await bare.act(action, input, scope)).text).toMatch(/not set up.*Settings > Messaging/);
  expect(scope.asked).toEqual([]);

  const smtp = await startSmtp();
  const wrong = newUser({ env: { SMTP_URL: smtp.url.replace("s3cret", "mistake") } });
  const { text } = await wrong.act("send_email", MAIL, wrong.scope(YES));
  expect(text).toMatch(/^Not sent.*did not let me@example.com sign in/);
  expect(text).not.toContain("mistake");
});

test("uses STARTTLS where it is offered, and checks the certificate of a TLS port", async () => {
  const upgraded = await setUp({ disabledCommands: [], allowInsecureAuth: false });
  expect(await upgraded.user.do("send_email", MAIL, "--yes")).toMatchObject({ code: 0 });
  expect(upgraded.smtp.logins).toMatchObject([{ secure: true }]);

  const untrusted = await setUp({ secure: true });
  expect((await untrusted.send()).text).toContain("is not trusted");
  expect(untrusted.smtp.logins).toEqual([]);
});

test("another host gets no password in clear, and nothing at all when offline", async () => {
  const smtp = await startSmtp();
  // This spelling leads to the test's own server, but does not count as this machine.
  const user = newUser({ env: { SMTP_URL: smtp.url.replace("127.0.0.1", "[::ffff:127.0.0.1]") } });
  expect((await user.act("send_email", MAIL, user.scope(YES))).text).toContain("offers no encryption");
  user.configure({ offline: true });
  expect((await user.act("send_email", MAIL, user.scope(YES))).text).toContain("Mori is offline");
  expect(smtp.logins).toEqual([]);
});

test("a refused recipient is named, and the claim that all got it is corrected", async () => {
  const smtp = await startSmtp();
  const to = ["accounts@example.com", "nobody@example.com"];
  const user = userWith([call("send_email", { ...MAIL, to }), "I sent the email to both."], {
    env: { SMTP_URL: smtp.url },
  });
  const chat = converse(user);
  chat.agent.events.on(({ question }) => question && chat.agent.questions.answer(question.id, { approved: true }));
  const { corrections } = await chat.say("Send the email to both of them");
  expect(chat.entries("result")[0].text).toMatch(
    /Sent to accounts@example.com.\nNot sent to nobody@example.com.*No such user/,
  );
  expect(corrections.join()).toContain("nothing was sent to nobody@example.com");
});

test.each(["Here is the weather.", "I sent the email."])(
  "an uncertain mail is told once after the reply %j",
  async (reply) => {
    const smtp = await startSmtp();
    const second = () => {
      smtp.after = "drop";
      return call("send_email", { ...MAIL, subject: "Another" });
    };
    const chat = converse(userWith([call("send_email", MAIL), second, reply], { env: { SMTP_URL: smtp.url } }));
    chat.agent.events.on(({ question }) => question && chat.agent.questions.answer(question.id, { approved: true }));
    expect(await chat.say("Look after my mail")).toMatchObject({
      status: "failed",
      corrections: [expect.stringContaining(`not certain that the message reached ${MAIL.to}`)],
    });
  },
);

test("a mail that the server rejects is not in doubt", async () => {
  const { smtp, user, send } = await setUp();
  smtp.after = "reject";
  expect((await send()).text).toMatch(/^Not sent.*Looks like spam/);
  smtp.after = undefined;
  expect((await send({}, jobScope(user, MAIL.to))).status).toBe("done");
});

test("a connection that drops after the mail is uncertain, and no grant covers sending it again", async () => {
  const { smtp, user, send } = await setUp();
  smtp.after = "drop";
  const run = jobScope(user, MAIL.to);
  expect(await send({}, run)).toMatchObject({ status: "failed", text: expect.stringContaining("uncertain") });
  expect(run.evidence.receipts).toEqual([{ via: "email", to: MAIL.to, state: "uncertain" }]);
  expect(JSON.stringify(readOutbox(user.engine().host, 9))).not.toContain(PASSWORD);

  smtp.after = undefined;
  expect((await send({ body: "Hi Accounts, again" }, run)).status).toBe("declined");
  expect((await send({ to: "ACCOUNTS@example.com" }, jobScope(user))).status).toBe("declined");
  expect(smtp.mails).toHaveLength(1);

  const told = user.scope(YES);
  await send({}, told);
  expect(told.asked[0].reason).toContain("could be a second copy");
  expect(smtp.mails).toHaveLength(2);
});

test("a job sends the same words on each run, but not twice in one, nor to anyone else", async () => {
  const { smtp, user, send } = await setUp();
  const run = jobScope(user, MAIL.to);
  const statuses = [];
  for (const [input, scope] of [
    [{}, run],
    [{}, run],
    [{}, jobScope(user)],
    [{ bcc: "stranger@example.com" }, jobScope(user)],
  ])
    statuses.push((await send(input, scope)).status);
  expect(statuses).toEqual(["done", "declined", "done", "declined"]);
  expect(smtp.mails).toHaveLength(2);
});

test("a crash or a Stop while the server has the mail leaves it uncertain", async () => {
  const { smtp, user, send } = await setUp();
  smtp.after = "hang";
  const { child } = user.start(["do", "--yes", "send_email", JSON.stringify(MAIL)]);
  await until(() => smtp.mails.length === 1);
  child.kill("SIGKILL");
  await child.exited;
  expect((await send({}, jobScope(user, MAIL.to))).status).toBe("declined");

  const stop = new AbortController();
  const stopped = user.act("send_email", { ...MAIL, body: "Other" }, user.scope(YES), stop.signal);
  await until(() => smtp.mails.length === 2);
  stop.abort();
  expect((await stopped).text).toContain("uncertain");
  expect(readOutbox(user.engine().host, 9).map(({ state }) => state)).toEqual(["uncertain", "uncertain"]);
});

test("nothing goes out when the file changes, or the same mail is sent, while the approval waits", async () => {
  const { smtp, user, send } = await setUp();
  user.write("a.txt", "seen");
  const swapped = user.scope({ answer: () => user.write("a.txt", "something else") && { approved: true } });
  expect((await send({ attachments: ["a.txt"] }, swapped)).text).toContain("changed while the approval was pending");
  const overtaken = user.scope({ answer: async () => (await send()) && { approved: true } });
  expect((await send({}, overtaken)).text).toContain("went out while the approval was pending");
  expect(smtp.mails).toHaveLength(1);
});

test("loose words find one file, or list the candidates", async () => {
  const { user, send } = await setUp();
  const attached = async (words, bounds) => {
    const scope = user.scope(bounds);
    const { text } = await send({ attachments: [words] }, scope);
    return /Attached: (.*) \(/.exec(scope.asked[0]?.detail)?.[1] ?? text;
  };
  const old = user.write("../Documents/2025/Sales Report.pdf", "old");
  const budget = user.write("../Downloads/budget_Q3.xlsx", "x");
  const invoices = ["../Documents/invoice.pdf", "../Downloads/invoice.pdf"].map((name) => user.write(name, "x"));
  expect(await attached("sales report.pdf")).toBe(old);
  expect(await attached("the Q3 budget spreadsheet")).toBe(budget);
  expect(await attached("invoice.pdf")).toContain(`Ask the user which, and give its path:\n${invoices.join("\n")}`);
  expect(await attached("report.pdf")).toMatch(/^No file matches.*alike:\n.*Sales Report/);

  await user.act("write_file", { path: "q3-figures.md", content: "x" });
  expect(await attached("the report you just made")).toBe(user.path("q3-figures.md"));
  expect(await attached("the PDF you just made")).toContain("could mean 3 files");
  await user.act("write_file", { path: "out/report-a.md", content: "x" });
  await user.act("write_file", { path: "out/report-b.md", content: "x" });
  expect(await attached("the report you just made")).toBe(user.path("out/report-b.md"));
  expect(await attached("the report")).toContain("could mean 2 files");
  expect(await attached("the report you just made", { session: "another" })).toContain("could mean 3 files");

  const job = jobScope(user, MAIL.to);
  await send({ attachments: ["budget"] }, job);
  expect(job.asked[0].reason).toContain("is a guess");
  expect((await send({ attachments: [`${user.data}/mori.db`] })).status).toBe("blocked");
});
