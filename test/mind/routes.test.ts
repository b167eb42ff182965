import { describe, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { readJournal } from "../../src/actions/journal.ts";
import { until } from "../support/cleanup.ts";
import { call, converse, extend } from "../support/conversation.ts";
import { userWith } from "../support/provider.ts";

const [STRONG, FAST] = ["claude-sonnet-5-6", "claude-haiku-5-5"];
const taken = (user) =>
  user.provider.requests.map(({ model, tools }) => `${model}${tools.length > 0 ? " with tools" : ""}`);

describe("routing", () => {
  test("conversation goes to the fast model, and each route keeps its own cache", async () => {
    const thinking = (reply) => ({ reasoning: "Hm.", ...reply });
    const user = userWith([
      thinking({ text: "Hello." }),
      thinking(call("list_files")),
      thinking({ text: "Empty." }),
      "Welcome.",
      "Fine.",
    ]);
    const chat = converse(user);
    for (const text of ["hi", "What is on my Desktop?", "thanks", "yes"]) await chat.say(text);

    const { requests, rejected } = user.provider;
    expect(taken(user)).toEqual([FAST, `${STRONG} with tools`, `${STRONG} with tools`, FAST, `${STRONG} with tools`]);
    expect(chat.entries("route").map(({ route }) => route)).toEqual(["chat", "tools", "chat", "tools"]);
    expect([extend(requests[0], requests[3]), extend(requests[2], requests[4]), rejected]).toEqual([true, true, []]);
  });

  test("smartRouting false, and a chosen model, both win", async () => {
    const user = userWith(() => "Hello.", { settings: { smartRouting: false } });
    await converse(user).say("hi");
    user.configure({});
    const chat = converse(user);
    for (const text of ["/model anthropic/claude-opus-5-6", "hi", "yes"]) await chat.say(text);
    expect(taken(user)).toEqual([`${STRONG} with tools`, "claude-opus-5-6", "claude-opus-5-6 with tools"]);
  });

  test("the fast model can hand a turn over, unseen", async () => {
    const user = userWith([{ text: ["[[to", "ols]]"] }, "It is a list of chores."]);
    const { stdout, code } = await user.mori("run", "What is a todo?");
    expect([stdout, code, taken(user)]).toEqual(["It is a list of chores.\n", 0, [FAST, `${STRONG} with tools`]]);
  });

  test("a clear task shows its plan, at no extra request", async () => {
    const plan = { name: "update_plan", input: { steps: ["Write the page", "Check it"], done: 1 } };
    const user = userWith([
      { calls: [plan, { name: "write_file", input: { path: "index.html", content: "x" } }] },
      "Finished.",
    ]);
    const { stderr } = await user.mori("run", "Create index.html");
    expect(stderr).toMatch(/\[task\].*- \[x\] Write the page\n.*- \[ \] Check it/s);
    expect(user.provider.requests.map(({ lastText }) => lastText.includes("update_plan"))).toEqual([true, false]);
  });
});

describe("slash commands", () => {
  test("run without a provider, and on the command line alone they last", async () => {
    const user = userWith([]);
    for (const command of [
      "/help",
      "/usage",
      "/model",
      "/stage forge",
      "/memory",
      "/goals add Learn Welsh",
      "/compress",
      "/clear",
      "/autonomy safe",
    ]) {
      const { code, stdout } = await user.mori("run", command);
      expect([command, code, stdout.length > 10]).toEqual([command, 0, true]);
    }
    expect(user.provider.requests).toEqual([]);
    expect((await user.do("write_file", { path: "a.txt", content: "x" })).code).toBe(3);
    expect(await user.mori("run", "/stage huge")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("no stage"),
    });
  });

  test("in a conversation they hold for it alone", async () => {
    const user = userWith(({ results }) =>
      results.length > 0 ? "That is all." : call("create_folder", { path: "a" }),
    );
    const careful = converse(user);
    await careful.say("/autonomy safe");
    expect((await careful.say("Make it")).status).toBe("refused");
    expect((await converse(user).say("Make it")).status).toBe("done");
  });

  test("they and messages take effect in the order in which they were sent", async () => {
    const user = userWith([call("write_file", { path: "a.txt", content: "x" }), "Fine.", call("list_files"), "Fine."]);
    const chat = converse(user);
    await chat.say("Make it");
    const sent = await Promise.all(["/undo", "/stage", "Look around"].map((text) => chat.send(text)));
    await sent[2].done;
    expect(chat.entries("notice").map(({ text }) => text.includes("a.txt"))).toEqual([true, false]);
    expect(chat.entries("result").at(-1).text).not.toContain("a.txt");
  });

  test.each(["/clear the cache", "/compress photos.zip", "/undo 3"])("%j does nothing, and says why", async (text) => {
    expect(await userWith([]).mori("run", text)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("takes nothing after it"),
    });
  });

  test.each(["/etc/hosts has what in it?", "/usage/report.txt is missing", "/nonsense please"])(
    "%j is a message",
    async (text) => {
      const user = userWith(["Fine."]);
      await converse(user).say(text);
      expect(user.provider.requests[0].lastText).toContain(text);
    },
  );
});

describe("the prompt", () => {
  test("holds persona, AGENTS.md and the names of skills, and is the same in the next conversation", async () => {
    const user = userWith(() => "Fine.", { settings: { persona: "Be terse." } });
    user.write("AGENTS.md", "\uFEFFUse tabs.\r\n");
    user.write(
      ".agents/skills/tidy/SKILL.md",
      "---\r\nname: tidy\r\ndescription: >\r\n  Tidies\r\n  folders\r\n---\r\nSECRET BODY",
    );
    user.write(
      join(user.data, "skills/loose/SKILL.md"),
      "---\nname: loose\ndescription: Use when: asked: twice\n---\nBody",
    );
    user.write("skills/broken/SKILL.md", "No front matter");
    await converse(user).say("Do it");
    await converse(user).say("Do something else");

    const [{ system, raw }, second] = user.provider.requests;
    for (const part of ["Be terse.", "Use tabs.", "tidy: Tidies folders", "loose: Use when: asked: twice"])
      expect(system).toContain(part);
    expect(raw).not.toContain("SECRET BODY");
    expect(second.system).toBe(system);
  });

  test("an AGENTS.md that is a link to a key stays out", async () => {
    const user = userWith(["Fine."]);
    symlinkSync(user.write("../.ssh/id_rsa", "MARKER KEY"), user.path("AGENTS.md"));
    await converse(user).say("Do it");
    expect(user.provider.requests[0].raw).not.toContain("MARKER");
  });

  test("the first request stays within 3,700 tokens", async () => {
    const user = userWith(["Fine."]);
    await user.mori("run", "Read the notes files in this folder and summarise them.");
    expect(user.provider.requests[0].raw.length / 4).toBeLessThan(3700);
  });
});

describe("subtasks", () => {
  const isChild = ({ system }) => system.includes("one part of a larger task");
  const parts = (count) => ({
    calls: Array.from({ length: count }, (_, i) => ({ name: "run_subtask", input: { task: `part${i}` } })),
  });

  test("three run at once, and their work is the turn's", async () => {
    const waiting = [];
    let open = false;
    const user = userWith(async (request) => {
      if (!isChild(request)) return request.results.length > 0 ? "Finished." : parts(4);
      const [name] = /part\d/.exec(request.messages[0].text);
      if (request.results.length > 0) return `Did ${name}.`;
      if (!open) await new Promise((resolve) => waiting.push(resolve));
      return call("write_file", { path: `${name}.txt`, content: name });
    });
    const chat = converse(user);
    const { done, turn } = await chat.send("Split it up");
    await until(() => waiting.length === 3 && chat.events.filter(({ child }) => child).length === 4);
    expect(user.provider.requests).toHaveLength(4);
    open = true;
    for (const release of waiting) release();

    expect((await done).verdict).toContain("4/4");
    expect(chat.entries("result").map(({ text, child }) => child && text)).toEqual(
      [0, 1, 2, 3].map((i) => `Did part${i}.`),
    );
    expect(readJournal(chat.agent.host, 100).map((row) => row.turn)).toEqual(Array(8).fill(turn));
    expect(user.provider.requests.find(isChild).tools).not.toContain("run_subtask");
  });

  test("they spend the turn's budget", async () => {
    const user = userWith((_, i) => (i === 0 ? parts(1) : call("create_folder", { path: `f${i}` })));
    const ending = await converse(user).say("spark: Split it up");
    expect(ending.error).toContain("Spark budget");
    expect(ending.findings).toHaveLength(15);
  });

  test("they obey its Stop", async () => {
    const user = userWith((request) => (isChild(request) ? { hang: true } : parts(4)));
    const chat = converse(user);
    const { done } = await chat.send("Split it up");
    await until(() => user.provider.requests.length === 4);
    await chat.agent.stop(chat.id);
    expect([(await done).status, user.provider.requests.length]).toEqual(["stopped", 4]);
  });

  test("one runs from the command line, and a refusal in it counts", async () => {
    const user = userWith([call("delete_file", { path: "a.txt" }), "I could not."]);
    user.write("a.txt", "x");
    expect(await user.do("run_subtask", { task: "Remove a.txt" })).toMatchObject({ code: 3, stdout: "I could not.\n" });
    expect(user.exists("a.txt")).toBe(true);
  });
});
