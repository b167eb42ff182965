import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { z } from "zod";
import { until } from "../support/cleanup.ts";
import { call, converse, extend } from "../support/conversation.ts";
import { FORMATS, userWith } from "../support/provider.ts";

/** An action that waits to be let go, so that a test can see what runs beside it. */
function addGate(user, name, effects) {
  const gate = { running: [], release: new Map() };
  const plan = ({ id }) => ({
    summary: name,
    effects,
    async run({ signal }) {
      gate.running.push(id);
      await new Promise((resolve) => {
        gate.release.set(id, resolve);
        signal.addEventListener("abort", resolve);
      });
      signal.throwIfAborted();
      return { text: `finished ${id}` };
    },
  });
  const action = { name, description: name, input: z.strictObject({ id: z.string() }), plan };
  user.engine().actions.add({ advertised: () => [action], all: async () => [action] });
  return gate;
}

describe.each(FORMATS)("in the %s format", (format) => {
  const scripted = (script, options) => userWith(script, { format, ...options });

  test("runs calls until the model answers, and each request extends the last", async () => {
    const user = scripted([
      { reasoning: "First write.", ...call("write_file", { path: "a.txt", content: "alpha" }) },
      { reasoning: "Then read.", text: "Checking.", ...call("read_file", { file_path: "~/Desktop/a.txt" }) },
      "I created a.txt.",
      "Still there.",
    ]);
    const chat = converse(user);
    expect(await chat.say("Create a.txt")).toMatchObject({
      status: "done",
      verdict: "✓ Verified: 1/1 changes confirmed on disk.",
    });
    await chat.say("Is it still there?");

    const { requests, rejected } = user.provider;
    expect(user.read("a.txt")).toBe("alpha");
    expect(requests[2].results[1].text).toBe("alpha");
    expect(requests.slice(1).map((request, i) => extend(requests[i], request))).toEqual([true, true, true]);
    expect(rejected).toEqual([]);
    expect(JSON.stringify(chat.entries("user"))).not.toContain("turn_context");
  });

  test("never runs a call that was cut short or is not JSON", async () => {
    const user = scripted([
      { calls: [{ name: "write_file", json: '{"path":"a.txt","content":"half a fi' }], stop: "length" },
      { calls: [{ name: "write_file", json: '{"path":"b.txt","content":"whole"}' }], stop: "length" },
      { calls: [{ name: "write_file", json: '{"path":"c.txt",content:}' }] },
      "I could not write them.",
    ]);
    await converse(user).say("Write them");
    expect(["a.txt", "b.txt", "c.txt"].filter(user.exists)).toEqual([]);
    expect(user.provider.requests[3].results.map(({ text }) => text)).toEqual(
      Array(3).fill(expect.stringContaining("smaller pieces")),
    );
  });

  test("overlaps reads, and runs a write alone and in its turn", async () => {
    const calls = [
      ["peek", "1"],
      ["peek", "2"],
      ["poke", "3"],
      ["peek", "4"],
    ].map(([name, id]) => ({ name, input: { id } }));
    const user = scripted([{ calls }, "Finished."]);
    const reads = addGate(user, "peek", [{ kind: "read", path: user.cwd }]);
    const writes = addGate(user, "poke", [{ kind: "record", store: "board" }]);
    const { done } = await converse(user).send("Do all four");

    await until(() => reads.running.length === 2);
    reads.release.get("2")();
    expect(writes.running).toEqual([]);
    reads.release.get("1")();
    await until(() => writes.running.length === 1);
    expect(reads.running).toEqual(["1", "2"]);
    writes.release.get("3")();
    (await until(() => reads.release.get("4")))();
    await done;
    expect(user.provider.requests[1].results.map(({ text }) => text)).toEqual(
      ["1", "2", "3", "4"].map((id) => `finished ${id}`),
    );
  });

  test("folds a message sent mid-task into the next step", async () => {
    const user = scripted([call("peek", { id: "1" }), "Blue it is.", "Later."]);
    const gate = addGate(user, "peek", []);
    const chat = converse(user);
    const first = await chat.send("Paint it");
    await until(() => gate.running.length === 1);
    expect(await chat.send("use blue")).toMatchObject({ as: "steering", turn: first.turn });
    gate.release.get("1")();
    await first.done;
    await chat.say("And now?");

    const { requests, rejected } = user.provider;
    expect(requests[1].lastText).toMatch(/finished 1.*use blue/s);
    expect(extend(requests[1], requests[2])).toBe(true);
    expect(rejected).toEqual([]);
  });

  test("answers a message that came during the last reply", async () => {
    const user = scripted([async () => (await chat.send("and one more thing")) && "First answer.", "Second answer."]);
    const chat = converse(user);
    await chat.say("Look into it");
    expect(user.provider.requests[1].lastText).toContain("one more thing");
    expect(chat.entries("end")).toHaveLength(1);
  });

  test("holds between two calls while paused", async () => {
    const user = scripted([
      {
        calls: [
          { name: "poke", input: { id: "1" } },
          { name: "create_folder", input: { path: "b" } },
        ],
      },
      "Finished.",
    ]);
    const gate = addGate(user, "poke", [{ kind: "record", store: "board" }]);
    const chat = converse(user);
    const { done } = await chat.send("Do both");
    await until(() => gate.running.length === 1);
    await chat.say("/pause");
    gate.release.get("1")();
    await until(() => chat.entries("result").length === 1);
    expect([user.exists("b"), chat.agent.activity(chat.id)]).toEqual([false, "paused"]);
    await chat.say("/resume");
    expect((await done).status).toBe("done");
    expect(user.exists("b")).toBe(true);
  });

  test("stops one conversation without touching another, and both go on", async () => {
    const user = scripted(({ results, lastText }) =>
      results.length > 0
        ? "Finished."
        : {
            calls: [
              { name: "poke", input: { id: lastText[0] } },
              { name: "create_folder", input: { path: lastText[0] } },
            ],
          },
    );
    const gate = addGate(user, "poke", [{ kind: "record", store: "board" }]);
    const [left, right] = [converse(user), converse(user)];
    const sent = [await left.send("Left job"), await right.send("Right job")];
    await until(() => gate.running.length === 2);
    await left.agent.stop(left.id);
    gate.release.get("R")();

    expect((await Promise.all(sent.map(({ done }) => done))).map(({ status }) => status)).toEqual(["stopped", "done"]);
    expect(["L", "R"].filter(user.exists)).toEqual(["R"]);
    expect((await left.say("Never mind that")).status).toBe("done");
    expect(user.provider.rejected).toEqual([]);
  });

  test("goes on after a stop in the middle of streamed arguments", async () => {
    const user = scripted([
      { text: "Writing.", calls: [{ name: "write_file", json: '{"path":"a.txt","con' }], hang: true },
      "Fine.",
    ]);
    const chat = converse(user);
    await chat.send("Write it");
    await until(() => chat.events.some(({ type }) => type === "delta"));
    await chat.agent.stop(chat.id);
    expect(chat.reply()).toBe("Writing.");
    expect((await chat.say("Leave it")).status).toBe("done");
    expect(user.provider.rejected).toEqual([]);
  });

  test("ends a spent budget with an account, for one message only", async () => {
    const user = scripted(({ lastText }, i) =>
      /budget is spent|Go on/.test(lastText) ? "Half is left." : call("create_folder", { path: `f${i}` }),
    );
    const chat = converse(user);
    const ending = await chat.say("spark: Do them all");
    expect(ending).toMatchObject({ status: "failed", error: expect.stringContaining("Spark budget of 15 steps") });
    expect([chat.entries("result").length, chat.reply(), chat.entries("user")[0].text]).toEqual([
      15,
      "Half is left.",
      "Do them all",
    ]);
    await chat.say("Go on");
    expect(chat.entries("route").map(({ stage }) => stage)).toEqual(["spark", "flow"]);
  });

  test("warns at the third repeat, then stops", async () => {
    const user = scripted(() => call("list_files"));
    const ending = await converse(user).say("Keep looking");
    expect(user.provider.requests.map(({ lastText }) => lastText.includes("Warning"))).toEqual([
      false,
      false,
      false,
      true,
    ]);
    expect(ending).toMatchObject({ status: "failed", error: expect.stringContaining("repeating") });
  });

  test("cuts a large result, and gives the rest on request", async () => {
    const more = ({ lastText }) => call("read_more", JSON.parse(/read_more (\{.*?\})/.exec(lastText)[1]));
    const user = scripted([call("read_file", { path: "big.json" }), more, "Read."]);
    const text = JSON.stringify(Array.from({ length: 70_000 }, (_, i) => i));
    user.write("big.json", text);
    await converse(user).say("Look at big.json");
    const [first, second] = user.provider.requests[2].results.map(({ text }) => text);
    expect(first.length).toBeLessThan(31_000);
    expect(text).toStartWith(first.split("\n")[0] + second.split("\n")[0]);
  });

  test("logs each repair of a transcript that a crash left open", async () => {
    const user = scripted([call("list_files"), "Listed.", "Fine."]);
    const chat = converse(user);
    await chat.say("List the files");
    chat.agent.host.db.run("DELETE FROM entries WHERE id >= (SELECT id FROM entries WHERE kind = 'result')");
    expect((await chat.say("Go on")).status).toBe("done");
    expect(user.provider.requests[2].results[0].text).toContain("Cancelled");
    expect(user.read(join(user.data, "mori.log"))).toMatch(/Sanitizer.*cancelled/);
  });

  test("drops a picture that the model refuses, and the chat lives on", async () => {
    const refuse = ({ raw }) =>
      raw.includes("iVBOR") ? { status: 400, error: "image exceeds 5 MB maximum" } : "No picture.";
    const user = scripted(refuse);
    const png = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
    const chat = converse(user);
    expect((await chat.say("Look", { attachments: [user.write("dot.png", Buffer.from(png, "base64"))] })).status).toBe(
      "done",
    );
    expect((await chat.say("Look again")).status).toBe("done");
    expect(user.provider.requests).toHaveLength(3);
  });
});
