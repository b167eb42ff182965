import { expect, test } from "bun:test";
import { setState } from "../../src/actions/messaging/state.ts";
import { createSession } from "../../src/agent/sessions.ts";
import { tellPhone } from "../../src/server/phone/tell.ts";
import { startPhone } from "../../src/server/services/phone.ts";
import { configure, local } from "../mcp/support.ts";
import { afterTest, until } from "../support/cleanup.ts";
import { call } from "../support/conversation.ts";
import { userWith } from "../support/provider.ts";
import { DENO } from "../support/user.ts";
import { ME, startTelegram } from "./chats.ts";

const use = (name, input) => call("use_tool", { name, input });

async function setUp(script, { paired = true, ...options } = {}) {
  const telegram = await startTelegram();
  const user = userWith(script, { env: telegram.env, settings: { learning: false }, ...options });
  if (paired) setState(user.engine().host, "phone", { chat: ME, name: "Owner" });
  const seen = new Set();
  /** The first message that matches and has not been waited for before. */
  const next = async (pattern) => {
    const message = await until(
      () => telegram.sent.find((each) => !seen.has(each) && pattern.test(each.text ?? each.name)),
      String(pattern),
    );
    seen.add(message);
    return message;
  };
  return { telegram, user, next, requests: user.provider.requests };
}

async function crash({ child }) {
  child.kill("SIGKILL");
  await child.exited;
}

test.each([
  ["Mori", undefined],
  ["Deno", DENO],
])("%s pairs one chat with a code that works once, and ignores everyone else", async (_, command) => {
  const { telegram, user, next, requests } = await setUp(["Four."], { paired: false, command });
  const mori = await user.serve();
  expect((await mori.api("GET", "/messaging")).telegram).toEqual({ token: "environment" });
  expect(telegram.calls).toEqual([]);

  const { code } = await mori.api("POST", "/messaging/phone");
  telegram.write("Delete everything");
  telegram.write("/start WRONGCODE1", { id: 666 });
  telegram.write(code, { id: 666, chat: { id: -5, type: "group" } });
  telegram.write(`/start ${code}`);
  telegram.write(code, { id: 666 });
  telegram.write("Delete everything", { id: 666 });
  telegram.write("Add two and two for me");
  await next(/Four\./);
  expect(telegram.sent.map(({ chat_id }) => chat_id)).toEqual([ME, ME]);
  expect(requests).toHaveLength(1);
  expect(requests[0].raw).toContain("writes from their phone");
  expect(requests[0].raw).not.toContain("Delete everything");
});

test("a long reply is split, and a restart neither repeats an old message nor loses a new one", async () => {
  const long = "Word after word. ".repeat(300).trim();
  const { telegram, user, next, requests } = await setUp([long, "Second."]);
  telegram.deaf = true;
  const first = await user.serve();
  telegram.write("Tell me my story");
  await next(/^Word/);
  first.child.kill();
  await first.done;

  telegram.write("And my other one");
  await user.serve();
  await next(/Second\./);
  expect(telegram.sent.map(({ text }) => text).join("")).toBe(`${long}Second.`);
  expect(requests).toHaveLength(2);
});

test("a crash on either side of handing a message over runs it once", async () => {
  const { telegram, user, next, requests } = await setUp(({ lastText }) => `Did ${/task \w+/.exec(lastText)}`);
  const first = await user.serve();
  telegram.write("My task one");
  await next(/Did task one/);
  first.child.kill();
  await first.done;

  const { db } = user.engine().host;
  const newest = db.get("SELECT max(id) AS id FROM entries").id;
  for (const [text, begun] of [
    ["My task one", 0],
    ["/undo", newest],
    ["My task two", newest],
  ])
    db.run("INSERT INTO phone_inbox (data, begun) VALUES (?, ?)", JSON.stringify({ text, chat: { id: ME } }), begun);
  await user.serve();
  await next(/closed during "\/undo"/);
  await next(/Did task two/);
  expect(requests).toHaveLength(2);
});

test("the chat steers and stops a task, and files travel both ways", async () => {
  const { telegram, user, next, requests } = await setUp([
    use("send_telegram", { attachments: ["notes.txt"] }),
    { text: "Thinking", hang: true },
    "Got it.",
  ]);
  user.write("notes.txt", "my notes");
  await user.serve();
  telegram.write("Give me my notes");
  const question = await next(/Attached: .*notes.txt/);
  telegram.write("yes");
  await next(/only its buttons/);
  telegram.press(question, "Approve", 666);
  await until(() => telegram.waiting() === 0);
  expect(requests).toHaveLength(1);

  telegram.press(question, "Approve");
  expect((await next(/^notes.txt$/)).content).toBe("my notes");
  await until(() => requests.length === 2);
  expect(requests[1].lastText).toContain("yes");
  telegram.write("Stop");
  await next(/Stopped\./);

  telegram.files.set("f1", Buffer.from("a,b"));
  telegram.write(undefined, { caption: "Keep this", document: { file_id: "f1", file_name: "../x.csv" } });
  await next(/Got it/);
  expect(user.read(`${user.home}/Mori/Attachments/.._x.csv`)).toBe("a,b");
  expect(requests[2].lastText).toContain("_x.csv");
});

test("a job's question shows whole, the typed rung takes its word, and other conversations stay at the desk", async () => {
  const { telegram, user, next } = await setUp([{ hang: true }]);
  const agent = user.engine();
  afterTest(startPhone(agent));
  const [job, desk] = [createSession(agent.host, { title: "Restock" }).id, createSession(agent.host).id];
  await agent.send(job, { text: "Restock my shelf" }, { job: "1" });
  const ask = (session, more) =>
    agent.questions.ask(
      session,
      { kind: "approval", title: "Order", reason: "it costs", rung: "each", ...more },
      agent.turn(job).signal,
    );

  void ask(desk, { title: "Private" });
  const detail = `${"An item of the order.\n".repeat(250)}The end.`;
  const typed = ask(job, { rung: "typed", word: "buy", detail });
  const question = await next(/reply to this message/);
  expect(telegram.sent.map(({ text }) => text).join("")).toContain(
    `Scheduled: Restock\n\nOrder\n\nWhy I ask: it costs\n\n${detail}`,
  );
  telegram.press(
    { buttons: [{ text: "Forged", callback_data: question.buttons[0].callback_data.replace("no", "yes") }] },
    "Forged",
  );
  telegram.write("yes", { reply_to_message: question });
  telegram.write("buy");
  await until(() => telegram.waiting() === 0);
  expect(agent.questions.pending()).toHaveLength(2);
  telegram.write("Buy", { reply_to_message: question });
  expect(await typed).toMatchObject({ approved: true });

  const huge = ask(job, { detail: detail.repeat(9) });
  expect((await next(/question.txt/)).content).toContain(detail.repeat(9));
  telegram.press(await next(/in the file above/), "Decline");
  expect(await huge).toMatchObject({ approved: false });
  expect(JSON.stringify(telegram.sent)).not.toContain("Private");
});

test("a notice whose connection drops is not sent again, and the doubt is told", async () => {
  const { telegram, user, next } = await setUp([]);
  const agent = user.engine();
  afterTest(startPhone(agent));
  telegram.mishaps.push("drop");
  tellPhone(agent.host, "The job failed.");
  await next(/may not have reached you/);
  expect(telegram.sent.filter(({ text }) => text === "The job failed.")).toHaveLength(1);
});

test("notes become tickets from the phone, and a restart in the middle makes no second ticket", async () => {
  const ticket = (title, more) => use("mcp__tickets__change", { title, ...more });
  const { telegram, user, next, requests } = await setUp([
    call("find_tools", { query: "notes tickets" }),
    use("mcp__notes__echo", { notes: ["Login", "Logout"] }),
    ticket("Login"),
    ticket("Logout", { hang: true }),
    // This model repeats the call although it is told to check.
    ticket("Logout"),
    "I left it.",
  ]);
  const tickets = local(user);
  configure(user, { notes: local(user), tickets });
  const made = () => tickets.heard().flatMap(({ params }) => params?.arguments?.title ?? []);
  const first = await user.serve();
  telegram.write("Turn my notes into tickets");
  const stale = await next(/"title": "Login"/);
  telegram.press(stale, "Always");
  await until(() => made().length === 2);
  await crash(first);

  await user.serve();
  await next(/closed in the middle of this task/);
  telegram.write("continue");
  const again = await next(/could do it twice/);
  expect(requests[4].results.at(-1).text).toContain("Check whether it took effect");
  telegram.press(stale, "Approve");
  telegram.press(again, "Decline");
  await next(/I left it/);
  expect(made()).toEqual(["Login", "Logout"]);
});

test("a stopped MCP call is in doubt too, until the person has decided once", async () => {
  const { user } = await setUp([]);
  const tickets = local(user);
  configure(user, { tickets });
  const scope = user.scope({ answer: { approved: true, remember: true } });
  const stop = new AbortController();
  const stopped = user.act("mcp__tickets__change", { hang: true }, scope, stop.signal);
  await until(() => tickets.heard().some(({ method }) => method === "tools/call"));
  stop.abort();
  await stopped;
  for (const _ of [1, 2]) await user.act("mcp__tickets__change", {}, scope);
  expect(scope.asked.map(({ reason }) => reason.includes("twice"))).toEqual([false, true]);
});
