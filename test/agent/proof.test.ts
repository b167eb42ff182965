import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { call, converse } from "../support/conversation.ts";
import { userWith } from "../support/provider.ts";

const write = (path, content = "text") => ({ name: "write_file", input: { path, content } });

test("names what is missing or has other content at the end", async () => {
  const user = userWith([
    { calls: [write("index.html"), write("a.txt"), write("b.txt")] },
    () => {
      rmSync(user.path("index.html"));
      user.write("a.txt", "other");
      return "Finished.";
    },
  ]);
  const { code, stdout } = await user.mori("run", "Do the site");
  expect(stdout).toContain("⚠️ Verification: 1/3 confirmed — could not verify: index.html, a.txt.");
  expect(code).toBe(1);
});

test("a file that the turn itself later moved, changed or removed is no false alarm", async () => {
  const user = userWith([
    { calls: [write("a.txt"), write("b.txt"), write("c.txt"), write("tidy.sh", "echo more >> b.txt; unlink c.txt")] },
    call("move_file", { from: "a.txt", to: "moved/a.txt" }),
    call("run_command", { command: "sh ./tidy.sh" }),
    "I created a.txt and b.txt.",
  ]);
  const chat = converse(user);
  chat.agent.events.on(
    (event) =>
      event.type === "question" && chat.agent.questions.answer(event.question.id, { approved: true, word: "confirm" }),
  );
  expect(await chat.say("Do it")).toMatchObject({
    status: "done",
    corrections: [],
    verdict: "✓ Verified: 3/3 changes confirmed on disk.",
  });
  expect(user.exists("c.txt")).toBe(false);
});

test("corrects a file invented after a failed command", async () => {
  const user = userWith([
    call("run_command", { command: "no-such-program > /dev/null" }),
    "I saved the results to results.csv.",
  ]);
  const { code, stdout } = await user.mori("run", "Get the numbers");
  expect(stdout).toContain("Correction: results.csv does not exist");
  expect(code).toBe(1);
});

test("credits an edit that failed as an action and worked in the shell", async () => {
  const user = userWith([
    call("edit_file", { path: "a.txt", old_text: "absent", new_text: "new" }),
    call("run_command", { command: "sed -i.bak s/old/new/ a.txt" }),
    "I updated a.txt.",
  ]);
  user.write("a.txt", "old");
  expect(await converse(user).say("Do it")).toMatchObject({ status: "done", corrections: [] });
});

test("corrects a claim of sending, and the model learns of it", async () => {
  const user = userWith([call("list_files"), "I've emailed the report to the team.", "Sorry."]);
  const chat = converse(user);
  expect(await chat.say("Email the report")).toMatchObject({
    status: "failed",
    corrections: [expect.stringContaining("nothing was sent")],
  });
  await chat.say("Well?");
  expect(user.provider.requests[2].lastText).toContain("nothing was sent");
});

test("a true claim about an earlier turn stands", async () => {
  const user = userWith([{ calls: [write("a.txt")] }, "Finished.", "Yes, I created a.txt."]);
  const chat = converse(user);
  await chat.say("Do it");
  await Bun.sleep(30);
  expect((await chat.say("Did you make it?")).corrections).toEqual([]);
});

test("without tools, a false claim never reaches the person", async () => {
  const user = userWith([{ text: ["Sure thing. Your tweet has ", "been posted! Enjoy."] }], {
    settings: { agentMode: false },
  });
  const { code, stdout } = await user.mori("run", "Post a tweet");
  expect(user.provider.requests[0].tools).toEqual([]);
  expect(stdout).toStartWith("Sure thing. I have not done that");
  expect(stdout).not.toContain("posted");
  expect(code).toBe(1);
});

test("without tools, each sentence is released before the next is written", async () => {
  const second = Promise.withResolvers();
  async function* text() {
    yield "One. Tw";
    yield await second.promise;
  }
  const chat = converse(userWith([{ text: text() }]));
  const { done } = await chat.send("Tell me a joke");
  chat.agent.events.on((event) => event.text === "One. " && second.resolve("o."));
  await done;
  expect(chat.reply()).toBe("One. Two.");
});

test("a clear task gets one attempt at repair", async () => {
  const mended = userWith(["I created a.txt.", { calls: [write("a.txt")] }, "Now it is there."]);
  expect(await converse(mended).say("Create a.txt")).toMatchObject({ status: "done", corrections: [] });
  expect(mended.provider.requests[1].lastText).toContain("a.txt does not exist");

  const stubborn = userWith(["I created a.txt.", "All good."]);
  expect(await converse(stubborn).say("Create a.txt")).toMatchObject({
    status: "failed",
    corrections: [expect.stringContaining("a.txt")],
  });
  expect(stubborn.provider.requests).toHaveLength(2);
});

test.each([
  ["Convert data.csv to JSON", "done"],
  ["Convert data.csv to out.json", "done"],
  ["Create Out.json", "done"],
  ["Write a script to convert in.csv to result.xml", "done"],
  ["Explain how to open, edit and save config.yaml", "done"],
  ["Convert data.csv to data.xml", "failed"],
])("after writing out.json, the order %j counts as %s", async (order, status) => {
  const user = userWith((_, i) => (i === 0 ? call("write_file", { path: "out.json", content: "[]" }) : "Done."));
  user.write("data.csv", "a");
  expect((await converse(user).say(order)).status).toBe(status);
});

test("a file that was only the source of what was made draws no correction", async () => {
  const user = userWith([
    call("read_file", { path: "sales.csv" }),
    { calls: [write("chart.svg")] },
    "I made a chart of the data in sales.csv.",
  ]);
  user.write("sales.csv", "a,b\n1,2\n");
  expect(await converse(user).say("Chart my sales")).toMatchObject({ status: "done", corrections: [] });
});

test("a file that was only read is not taken for saved, though another was", async () => {
  const user = userWith([
    call("read_file", { path: "a.txt" }),
    { calls: [write("b.txt")] },
    "I saved the total to a.txt.",
  ]);
  user.write("a.txt", "1");
  await Bun.sleep(50);
  expect((await converse(user).say("Add it up")).corrections).toEqual([
    expect.stringContaining("a.txt was not changed"),
  ]);
});
