import { expect, test } from "bun:test";
import fc from "fast-check";
import { call, converse } from "../support/conversation.ts";
import { FORMATS, userWith } from "../support/provider.ts";

const MOVES = ["task", "task", "hi", "/stop", "/pause", "/resume", "/compress", "/remember", "/forget", "wait", "wait"];

test.each(FORMATS)("any mix of messages, commands and failures leaves a sound %s conversation", async (format) => {
  const [replies] = fc.sample(
    fc.array(
      fc.constantFrom(
        { text: "Fine." },
        { text: "Fine." },
        call("list_files"),
        call("read_file", { path: "missing.txt" }),
        { calls: [{ name: "list_files", json: '{"pa' }], stop: "length" },
        { status: 401 },
        { text: "" },
      ),
      { minLength: 97, maxLength: 97 },
    ),
    { seed: 1, numRuns: 1 },
  );
  let calm = false;
  const user = userWith(
    ({ system }, i) => (calm || system.includes("keep notes") ? "Fine." : { reasoning: "Hm.", ...replies[i % 97] }),
    { format },
  );
  const chat = converse(user);
  let facts = 0;
  for (const [i, move] of fc.sample(fc.constantFrom(...MOVES), { seed: 2, numRuns: 300 }).entries()) {
    const argument = { task: ` number ${i}`, "/remember": ` task fact ${i}`, "/forget": ` ${facts}` }[move] ?? "";
    if (move === "/remember") facts++;
    if (move === "wait") await Bun.sleep(i % 20);
    else await chat.send(move + argument);
  }
  await chat.agent.stop(chat.id);
  calm = true;

  expect((await chat.say("Sum up")).status).toBe("done");
  expect(user.provider.rejected).toEqual([]);
  const opened = chat.entries("user").filter(({ steering }) => !steering);
  expect(chat.entries("end").map(({ turn }) => turn)).toEqual(opened.map(({ turn }) => turn));
});
