import { expect, test } from "bun:test";
import { runReflection } from "../../src/agent/memory/background.ts";
import { nextReflection } from "../../src/agent/memory/queue.ts";
import { call, converse } from "../support/conversation.ts";
import { FORMATS, userWith } from "../support/provider.ts";

const isNotes = ({ system }) => system.includes("keep notes");
const RULE = "Never touch the archive folder.";

/** The share of the bytes sent that repeat the start of the request before. */
function repeatedShare(requests) {
  const texts = requests.map(({ specs, system, messages }) => JSON.stringify([specs, system, messages]));
  const shared = texts.slice(1).map((text, i) => {
    let length = 0;
    while (text.startsWith(texts[i].slice(length, length + 64), length) && length < texts[i].length) length += 64;
    return length;
  });
  const sum = (numbers) => numbers.reduce((a, b) => a + b);
  return sum(shared) / sum(texts.map(({ length }) => length));
}

test("500 turns finish, with the last twenty messages and the rules word for word", async () => {
  const user = userWith(
    (request, i) =>
      isNotes(request) ? "They count things." : { reasoning: "Hm.", text: `Answer ${i}. ${"So it goes. ".repeat(20)}` },
    { contextWindow: 32_000 },
  );
  const chat = converse(user);
  await chat.say(`Let us count. ${RULE}`);
  for (let turn = 1; turn < 500; turn++) {
    expect((await chat.say(`Count item ${turn}`)).status).toBe("done");
    // The first half has a server to take the notes; the second is as on the command line.
    if (turn < 250) await runReflection(chat.agent, nextReflection(chat.agent.host), new AbortController().signal);
  }

  const { requests, rejected } = user.provider;
  const main = requests.filter((request) => !isNotes(request));
  expect(rejected).toEqual([]);
  expect(
    main.filter(({ raw }, turn) => !raw.includes(RULE) || (turn > 10 && !raw.includes(`Count item ${turn - 10}"`))),
  ).toEqual([]);
  expect(main.at(-1).messages[0].text).toContain("They count things.");
  expect(main.at(-1).raw).not.toContain("Count item 440");
  expect(repeatedShare(main)).toBeGreaterThan(0.9);
});

test.each(FORMATS)("a 200-step turn finishes on a 32K model in the %s format", async (format) => {
  let step = 0;
  const user = userWith(
    (request) =>
      isNotes(request)
        ? `Read up to ${step}.`
        : step < 199
          ? { reasoning: "Next.", ...call("read_file", { path: `${step++}.txt` }) }
          : "All read.",
    { format, contextWindow: 32_000 },
  );
  user.configure({ contextWindows: { [user.provider.model(format)]: 32_000 } });
  for (let i = 0; i < 199; i++) user.write(`${i}.txt`, `Line of note ${i}, with some words.\n`.repeat(110));
  expect((await converse(user).say(`trance: Read every note. ${RULE}`)).status).toBe("done");

  const main = user.provider.requests.filter((request) => !isNotes(request));
  expect(user.provider.rejected).toEqual([]);
  expect(main.every(({ raw }) => raw.includes(`Read every note. ${RULE}`))).toBe(true);
  expect(main.slice(1).every(({ results }, i) => results.at(-1).text.includes(`note ${i},`))).toBe(true);
  expect(repeatedShare(main)).toBeGreaterThan(0.9);
});

test.each(FORMATS)(
  "recovers when the %s provider says that the context is too long, and learns the size",
  async (format) => {
    let step = 0;
    const user = userWith(
      (request) =>
        isNotes(request)
          ? "Reading notes."
          : step < 40
            ? call("read_file", { path: "note.txt", offset: ++step })
            : "All read.",
      { format, contextWindow: 16_000 },
    );
    user.write("note.txt", "Some words on a line.\n".repeat(250));
    expect((await converse(user).say("Read it from each line on")).status).toBe("done");
    expect(user.provider.rejected).toHaveLength(1);
  },
);

test("a history larger than the window is summarised in parts, and pruned if the model fails", async () => {
  let failing = false;
  const user = userWith(
    (request) => (!isNotes(request) ? "Fine." : failing ? { status: 400, error: "No." } : "A summary."),
    { format: "chat" },
  );
  const chat = converse(user);
  const fill = async () => {
    user.configure({});
    for (let i = 0; i < 12; i++) await chat.say(`Chapter ${i}: ${"words and more words ".repeat(180)}`);
    user.configure({ contextWindows: { "custom/scripted": 10_000 } });
    expect((await chat.say("Go on")).status).toBe("done");
  };
  await fill();
  const notes = user.provider.requests.filter(isNotes);
  expect(notes.length).toBeGreaterThan(2);
  expect(Math.max(...notes.map(({ raw }) => raw.length / 4))).toBeLessThan(10_000);

  failing = true;
  await fill();
  expect(user.provider.requests.at(-1).messages[0].text).toMatch(/A summary\..*Chapter 0/s);
});

test("a message that cannot fit gets a clear error, and the conversation goes on", async () => {
  const user = userWith(() => "Fine.", { format: "chat", contextWindow: 8000 });
  const chat = converse(user);
  expect(await chat.say("word ".repeat(20_000))).toMatchObject({
    status: "failed",
    error: expect.stringMatching(/too long|context/),
  });
  expect((await chat.say("Never mind")).status).toBe("done");
});

test("parallel results that together overflow the window are cut to fit", async () => {
  const calls = Array.from({ length: 12 }, (_, i) => ({
    name: "read_file",
    input: { path: "note.txt", offset: i + 1 },
  }));
  const user = userWith([{ calls }, (request) => (isNotes(request) ? "Reading." : "Read."), "Read."], {
    format: "chat",
    contextWindow: 16_000,
    settings: { contextWindows: { "custom/scripted": 16_000 } },
  });
  user.write("note.txt", "Some words on a line.\n".repeat(350));
  expect((await converse(user).say("Read it all")).status).toBe("done");
  expect(user.provider.requests.at(-1).results).toHaveLength(12);
  expect(user.provider.rejected).toEqual([]);
});

test("/compress and /clear move the window", async () => {
  const user = userWith((request) => (isNotes(request) ? "They spoke of apples." : "Fine."));
  const chat = converse(user);
  for (const text of [`Apples first. ${RULE}`, "Pears second", "/compress", "Plums third"]) await chat.say(text);
  const compressed = user.provider.requests.at(-1).raw;
  expect(compressed).not.toContain("Apples first");
  for (const kept of ["They spoke of apples.", RULE, "Pears second"]) expect(compressed).toContain(kept);

  for (const text of ["/clear", "Figs last"]) await chat.say(text);
  expect(user.provider.requests.at(-1).raw).not.toMatch(/apples|Pears|Plums/);
  expect(chat.entries("user")).toHaveLength(4);
});

test("an outage during a summary loses nothing", async () => {
  let down = true;
  const user = userWith((request) => (!isNotes(request) ? "Fine." : down ? { status: 401 } : "They spoke of apples."));
  const chat = converse(user);
  for (const text of ["Apples first", "Pears second", "/compress"]) await chat.say(text);
  expect((await chat.say("Plums third")).status).toBe("failed");
  down = false;
  await chat.say("Plums third");
  expect(user.provider.requests.at(-1).raw).toContain("They spoke of apples.");
});

test("a pasted contract neither pushes out the user's rules nor passes for them", async () => {
  const user = userWith((request) => (isNotes(request) ? "A lease." : "Fine."));
  const chat = converse(user);
  const lease = Array.from({ length: 200 }, (_, i) => `The tenant must always obey clause ${i}.`).join(" ");
  for (const text of [RULE, `Read this: ${lease}`, "Next", "/compress", "Go on"]) await chat.say(text);
  expect(user.provider.requests.at(-1).raw).toContain(RULE);
  expect(user.provider.requests.at(-1).raw).not.toContain("tenant");
});

test("results that were cut to fit do not get later ones cut", async () => {
  const read = (offset) => ({ name: "read_file", input: { path: "note.txt", offset } });
  const replies = [{ calls: Array.from({ length: 12 }, (_, i) => read(i + 1)) }, { calls: [read(20)] }];
  const settings = { contextWindows: { "custom/scripted": 16_000 } };
  const user = userWith((request) => (!isNotes(request) && replies.shift()) || "Read.", { format: "chat", settings });
  user.write("note.txt", "Some words on a line.\n".repeat(350));
  const chat = converse(user);
  await chat.say("Read it all");
  user.configure({ ...settings, persona: "Terse." });
  await chat.say("Go on");
  const cut = user.provider.requests.at(-1).results.map(({ text }) => text.includes("Cut to fit"));
  expect([cut[0], cut.at(-1)]).toEqual([true, false]);
});
