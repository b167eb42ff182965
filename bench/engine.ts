// The engine as its data grows: a month and a year of heavy use, and a soak of 2,000 turns.
import { readFileSync } from "node:fs";
import { saveEntry } from "../src/agent/entries.ts";
import { saveMemory } from "../src/agent/memory/store.ts";
import { createSession } from "../src/agent/sessions.ts";
import { cleanUp } from "../test/support/cleanup.ts";
import { call } from "../test/support/conversation.ts";
import { userWith } from "../test/support/provider.ts";

let seed = 1;
const random = () => {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
};
/** Words as common and as rare as those of a language. */
const words = (count) =>
  Array.from({ length: count }, () => `w${Math.floor(20_000 ** random()).toString(36)}x`).join(" ");

async function median(runs, work) {
  const times = [];
  for (let i = 0; i < runs; i++) {
    const began = performance.now();
    await work();
    times.push(performance.now() - began);
  }
  return +times.sort((a, b) => a - b)[runs >> 1].toFixed(1);
}

/** A day is 15 conversations of 10 turns, each with two tool steps, and 274 memories. */
function fill(user, days) {
  const { host } = user.engine();
  host.db.transaction(() => {
    for (let i = 0; i < days * 15; i++) {
      const { id } = createSession(host, { cwd: user.cwd, title: words(5) });
      for (let turn = 0; turn < 10; turn++) {
        const save = (entry) => saveEntry(host, id, `${id} ${turn}`, entry);
        save({ kind: "user", text: words(20) });
        for (const step of ["a", "b"]) {
          save({ kind: "assistant", model: "m/m", parts: [{ type: "call", id: step, name: "read_file", json: "{}" }] });
          save({
            kind: "result",
            call: step,
            action: "read_file",
            status: "done",
            summary: "Read",
            ms: 1,
            text: "text ".repeat(400),
          });
        }
        save({ kind: "assistant", model: "m/m", parts: [{ type: "text", text: words(60) }] });
        save({ kind: "end", status: "done", corrections: [], findings: [] });
      }
    }
    for (let i = 0; i < days * 274; i++) saveMemory(host, { kind: "fact", source: "typed", text: words(12) });
  });
  host.db.run("PRAGMA wal_checkpoint(TRUNCATE)");
}

async function afterDays(days) {
  const user = userWith(() => "Fine.");
  fill(user, days);
  const run = await median(11, () => user.mori("run", `Look into ${words(6)}`));
  const recalls = Array.from({ length: 500 }, () =>
    JSON.stringify({ action: "recall", input: { query: words(5) } }),
  ).join("\n");
  const recall = (await median(1, () => user.start(["do", "-"], { stdin: recalls }).done)) / 500;
  const { api } = await user.serve();
  const row = {
    "mori run": run,
    "recall, CLI": +recall.toFixed(1),
    "recall, HTTP": await median(51, () => api("GET", `/memories?limit=10&q=${words(5)}`)),
    "list, HTTP": await median(21, () => api("GET", "/sessions")),
    "search, HTTP": await median(51, () => api("GET", `/search?q=${words(2)}`)),
  };
  await cleanUp();
  return row;
}

async function soak() {
  const reply = ({ system, messages }) => {
    // The stand-in would otherwise keep every request.
    user.provider.requests.length = 0;
    if (system.includes("keep notes")) return "A summary.";
    return messages.at(-1).role === "tool" ? words(60) : call("read_file", { path: "note.txt" });
  };
  const user = userWith(reply, { settings: { dayLimitDollars: 1000 } });
  user.write("note.txt", words(500));
  const { api, child } = await user.serve();
  const { id } = await api("POST", "/sessions");
  const rows = {};
  for (let turns = 250; turns <= 2000; turns += 250) {
    const ms = await median(250, () =>
      api("POST", `/sessions/${id}/messages`, { text: `Look into ${words(6)}`, wait: true }),
    );
    const kilobytes = /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))[1];
    rows[`${turns} turns`] = { "ms a turn": ms, "RSS MB": Math.round(kilobytes / 1024) };
  }
  await cleanUp();
  return rows;
}

console.log("Milliseconds, with a data folder of:");
console.table({ "no use": await afterDays(0), "36 days": await afterDays(36), "365 days": await afterDays(365) });
if (process.platform === "linux") console.table(await soak());
