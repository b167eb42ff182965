// The messages here are model-labelled.
import { expect, test } from "bun:test";
import { unmetOrders } from "../../src/agent/proof/orders.ts";
import { newUser } from "../support/user.ts";

async function unmet(request, { reply = "All set.", calls = [] } = {}) {
  const user = newUser();
  user.write("notes.txt", "old");
  const scope = user.scope();
  for (const [name, input] of calls) await user.act(name, input, scope);
  return unmetOrders(reply, { scope, request, began: Date.now() + 1000 }).map(({ text }) => text);
}

test.each([
  "Create hello.txt with a greeting.",
  "In notes.txt, replace old with new.",
  "Please read notes.txt and save the code to code.txt.",
  "Change the port in notes.txt to 8080",
  "In the morning report, fix nothing. Rename notes.txt to final.txt.",
  "Make a folder called Invoices.",
  "Zip the site folder into site.zip.",
  "Delete notes.txt",
])("%j is not done when nothing ran", async (request) => expect(await unmet(request)).not.toEqual([]));

test.each([
  "Write a summary of notes.txt.",
  "Write a haiku mentioning notes.txt",
  "Write a regex matching report.pdf",
  "Write a SQL query against app.db",
  "Write a commit message, I changed notes.txt",
  "Create a reminder to send report.pdf",
  "Create a plan to shorten notes.txt",
  "Edit this sentence: the results is in data.csv",
  "Write a summary of the figures in notes.txt.",
  "Write a list of the files here.",
  "How do I create a.txt?",
  "Do not change notes.txt.",
  "Update notes.txt if it is out of date.",
  "Explain how to make setup.py work",
  'What does "create a.txt and save it" mean',
])("%j orders nothing of the disk", async (request) => expect(await unmet(request)).toEqual([]));

test("a reply that admits it, or asks, stands", async () => {
  expect(await unmet("Create a.txt", { reply: "I could not do that." })).toEqual([]);
  expect(await unmet("Create a.txt", { reply: "What should it say?" })).toEqual([]);
});

test("work that was tried and is not there has failed, even when the reply admits it", async () => {
  const calls = [["write_file", { path: "notes.txt/a.txt", content: "x" }]];
  expect(await unmet("Create a.txt", { calls, reply: "There was an error." })).toEqual([
    "⚠️ Not done: a.txt does not exist.",
  ]);
});

test.each([
  "Make a chart of the data in notes.txt",
  "Make slides in notes.txt's style",
  "Rename the files listed in notes.txt",
])("in %j the file is a source", async (request) =>
  expect(await unmet(request, { calls: [["write_file", { path: "b.txt", content: "x" }]] })).toEqual([]),
);

test("only what is missing is named", async () => {
  const calls = [["write_file", { path: "a.txt", content: "x" }]];
  expect(await unmet("Create a.txt and b.txt.", { calls })).toEqual(["⚠️ Not done: b.txt does not exist."]);
  expect(
    await unmet("Rename notes.txt to final.txt.", { calls: [["move_file", { from: "notes.txt", to: "final.txt" }]] }),
  ).toEqual([]);
});
