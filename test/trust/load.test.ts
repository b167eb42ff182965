import { expect, test } from "bun:test";
import { existsSync, mkdirSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { until } from "../support/cleanup.ts";
import { userWith } from "../support/provider.ts";
import { newUser } from "../support/user.ts";

const QUIET = { smartRouting: false, learning: false };
const append = (path, content) => ({ calls: [{ name: "write_file", input: { path, content, append: true } }] });

/** Appends the task's name to its own file twice, and waits for `gate` in between. */
function twoSteps(gate) {
  return async ({ messages, results }) => {
    const [name] = /job\d+/.exec(messages[0].text);
    if (results.length === 1) await gate;
    return results.length < 2 ? append(`${name}.txt`, `${name} `) : `Finished ${name}.`;
  };
}

test("fifty conversations mid-task stay apart, and stopping one touches no other", async () => {
  const gate = Promise.withResolvers();
  const user = userWith(twoSteps(gate.promise), { settings: QUIET });
  const { api, request } = await user.serve();
  const sessions = await Promise.all(Array.from({ length: 50 }, () => api("POST", "/sessions", {})));
  const turns = sessions.map(({ id }, i) => api("POST", `/sessions/${id}/messages`, { text: `job${i}`, wait: true }));
  await until(() => user.provider.requests.length === 100);
  expect((await request("POST", "/undo", { session: sessions[3].id })).status).toBe(409);
  await api("POST", `/sessions/${sessions[7].id}/stop`);
  gate.resolve();

  for (const [i, { ending }] of (await Promise.all(turns)).entries()) {
    expect([ending.status, user.read(`job${i}.txt`)]).toEqual(
      i === 7 ? ["stopped", "job7 "] : ["done", `job${i} job${i} `],
    );
    const { entries } = await api("GET", `/sessions/${sessions[i].id}`);
    expect(new Set(JSON.stringify(entries).match(/job\d+/g))).toEqual(new Set([`job${i}`]));
  }
  await api("POST", "/undo", { session: sessions[7].id });
  expect(sessions.flatMap((_, i) => (user.exists(`job${i}.txt`) ? [] : i))).toEqual([7]);
});

test("runs and the app share one new data folder", async () => {
  const gate = Promise.withResolvers();
  const user = userWith(twoSteps(gate.promise), { settings: QUIET });
  const runs = [1, 2, 3, 4].map((n) => user.mori("run", "--session", `s${n}`, `job${n}`));
  const { api, request } = await user.serve();
  await until(() => user.provider.requests.length === 8);
  expect((await request("POST", "/sessions/s1/messages", { text: "job9" })).status).toBe(409);
  expect((await user.mori("undo")).stderr).toContain("middle of a turn");
  gate.resolve();

  expect((await Promise.all(runs)).map(({ code }) => code)).toEqual([0, 0, 0, 0]);
  expect(await api("GET", "/changes")).toHaveLength(4);
  await api("POST", "/undo", { session: "s2" });
  expect((await user.mori("undo", "--redo")).code).toBe(0);
  expect(user.read("job2.txt")).toBe("job2 job2 ");
});

test("days of verbose output are trimmed for someone who only runs commands", async () => {
  const user = newUser();
  await user.do("write_file", { path: "a", content: "a" });
  const { db } = user.engine().host;
  const old = Date.now() - 100 * 86_400_000;
  for (let i = 0; i < 30; i++)
    db.run("INSERT INTO outputs (session, text, at) VALUES ('s', ?, ?)", "x".repeat(5 * 2 ** 20), Date.now());
  db.run("INSERT INTO outputs (session, text, at) VALUES ('s', 'old', ?)", old);
  for (const table of ["journal", "undo_turns"]) db.run(`UPDATE ${table} SET at = ?`, old);
  mkdirSync(join(user.data, "undo/77"));
  const counts = () => ["outputs", "journal", "undo_steps"].map((t) => db.get(`SELECT count(*) AS n FROM ${t}`).n);

  await user.do("list_files");
  expect(counts()).toEqual([31, 2, 1]);
  utimesSync(join(user.data, "upkeep"), 1, 1);
  await user.do("list_files");
  expect(counts()).toEqual([19, 2, 0]);
  expect(["1", "77"].map((name) => existsSync(join(user.data, "undo", name)))).toEqual([false, false]);
  expect(statSync(join(user.data, "mori.db-wal")).size).toBeLessThanOrEqual(16 * 2 ** 20);
});
