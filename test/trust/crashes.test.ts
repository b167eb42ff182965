import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import * as fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { readJournal } from "../../src/actions/journal.ts";
import { until } from "../support/cleanup.ts";
import { userWith } from "../support/provider.ts";
import { MORI, newUser, ROOT } from "../support/user.ts";
import { treeOf } from "./tree.ts";

const QUIET = { smartRouting: false, learning: false };
const FILLER = "0123456789abcde\n".repeat(20_000);

function processesNamed(marker) {
  const { stdout } = Bun.spawnSync(["ps", "-axww", "-o", "pid=,args="]);
  return `${stdout}`.split("\n").flatMap((line) => (line.includes(marker) ? Number.parseInt(line, 10) : []));
}

/** Each step of task N leaves a mark that would show if it ran twice or by half. */
function writingTurn(marker) {
  const given = new Set();
  return ({ lastText }) => {
    const n = [...lastText.matchAll(/Task (\d+)/g)].at(-1)?.[1];
    if (!n || given.has(n)) return "That is all.";
    given.add(n);
    const calls = [
      ["write_file", { path: "log.txt", content: `${n}\n`, append: true }],
      ["edit_file", { path: "big.txt", old_text: "END", new_text: `${n} END` }],
      ...(n % 4 ? [] : [["run_command", { command: `sh -c 'sleep 600; :' ${marker}-${n}. & echo ${n} >> shell.txt` }]]),
      ["write_file", { path: `new/${n}.txt`, content: `whole ${n}` }],
      ["move_file", { from: `new/${n}.txt`, to: "moved/" }],
    ];
    return { text: "Working.", calls: calls.map(([name, input]) => ({ name, input })) };
  };
}

/** Kills a run some microseconds after one of its events. Returns the events that it had published. */
async function runAndKill(user, args, events, microseconds) {
  const child = Bun.spawn([...MORI, "run", "--json", ...args], { cwd: user.cwd, env: user.env, stderr: "ignore" });
  let [output, killed] = ["", false];
  for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
    output += text;
    if (killed || output.split("\n").length <= events) continue;
    for (const end = performance.now() + microseconds / 1000; performance.now() < end; );
    killed = true;
    child.kill("SIGKILL");
  }
  await child.exited;
  const lines = output.split("\n").slice(0, -1);
  return { killed: child.signalCode === "SIGKILL", events: lines.map((line) => JSON.parse(line)) };
}

test("killed at 200 seeded points of a writing turn, Mori loses nothing, repeats nothing and goes on", async () => {
  const marker = `mori-test-${crypto.randomUUID()}`;
  const user = userWith(writingTurn(marker), { format: "chat", settings: QUIET });
  user.write("big.txt", `${FILLER}END`);
  const before = treeOf(user.cwd);
  const points = fc.tuple(fc.integer({ min: 1, max: 17 }), fc.integer({ min: 0, max: 3000 }));
  const session = (n) => `s${Math.floor(n / 10)}`;
  let [n, kills] = [0, 0];

  for (const point of fc.sample(fc.noBias(points), { seed: 200, numRuns: 600 })) {
    if (kills === 200) break;
    const { killed, events } = await runAndKill(user, ["--session", session(++n), `Task ${n}`], ...point);
    kills += Number(killed);

    using db = new Database(join(user.data, "mori.db"), { readonly: true });
    expect(db.query("PRAGMA integrity_check").values()).toEqual([["ok"]]);
    for (const { entry } of events.filter(({ type }) => type === "entry"))
      expect(db.query("SELECT kind FROM entries WHERE id = ?").get(entry.id)).toEqual({ kind: entry.kind });
    const big = user.read("big.txt");
    expect([big.startsWith(FILLER), big.slice(FILLER.length)]).toEqual([true, expect.stringMatching(/^(\d+ )*END$/)]);
    if (n % 4 === 1)
      await until(() => processesNamed(`${marker}-${n - 1}.`).length === 0, "the last run's child to end");
  }
  expect(kills).toBe(200);

  for (const name of ["log.txt", "shell.txt", "big.txt"]) {
    const marks = user.read(name).replace(FILLER, "").match(/\d+/g);
    expect(marks).toEqual([...new Set(marks)]);
  }
  expect((await user.mori("run", "--session", session(n), `Task ${n + 1}`)).code).toBe(0);
  expect(user.provider.rejected).toEqual([]);
  await until(() => processesNamed(marker).length === 0, "every child to end");
  for (const path of Object.keys(treeOf(user.cwd)).filter((path) => path.includes("/")))
    expect(user.read(path)).toBe(`whole ${/\/(\d+)\.txt$/.exec(path)?.[1]}`);

  const agent = user.engine();
  expect(readJournal(agent.host, 5000).filter(({ status }) => status === "started")).toEqual([]);
  const { undoTurn } = await import("../../src/agent/undo.ts");
  while ((await undoTurn(agent, "undo", {}).catch(() => ({ failed: true }))).failed === false);
  expect(treeOf(user.cwd)).toEqual(before);
}, 900_000);

/** Overwrites a.txt, starts a draft, and dies before the outcome is recorded. */
async function dieMidAction(user) {
  user.write("a.txt", "old");
  const script = `
    import { writeFileSync } from "node:fs";
    import { z } from "zod";
    import { dispatch } from "./src/actions/dispatch.ts";
    import { createScope } from "./src/actions/scope.ts";
    import { draftPath } from "./src/host/atomic.ts";
    import { openHost } from "./src/host/host.ts";
    const path = ${JSON.stringify(user.path("a.txt"))};
    function run() {
      writeFileSync(path, "new");
      writeFileSync(draftPath(path), "hal");
      process.kill(process.pid, "SIGKILL");
    }
    const action = { input: z.any(), plan: () => ({ summary: "Die", effects: [{ kind: "write", path }], run }) };
    const bounds = { host: openHost(process.env), actions: { find: () => action }, cwd: "/", caller: "model" };
    await dispatch({ name: "die", input: {} }, createScope(bounds), new AbortController().signal);`;
  await Bun.spawn([process.execPath, "-e", script], { cwd: ROOT, env: user.env }).exited;
  expect(fs.readdirSync(user.cwd)).toHaveLength(2);
}

test("a file that someone changed after a crash is not taken for Mori's work", async () => {
  const user = newUser();
  await dieMidAction(user);
  using db = new Database(join(user.data, "mori.db"));
  db.run("UPDATE undo_pending SET at = at - 10000");
  user.write("a.txt", "theirs");
  await user.do("list_files");
  expect(fs.readdirSync(user.cwd)).toEqual(["a.txt"]);
  expect((await user.mori("undo")).stderr).toContain("a.txt: it has changed since");
  expect(user.read("a.txt")).toBe("theirs");
});

test("a change whose process died before it could record the outcome is undone, and its draft is removed", async () => {
  const user = newUser();
  await dieMidAction(user);
  expect((await user.mori("undo")).code).toBe(0);
  expect(fs.readdirSync(user.cwd).map(user.read)).toEqual(["old"]);
  expect(readJournal(user.engine().host, 5).at(-1)).toMatchObject({ status: "failed", summary: "Die" });
});

const canMount = Bun.which("bwrap") && Bun.spawnSync(["bwrap", "--dev-bind", "/", "/", "true"]).success;

/** A server that sees a 4 MB disk at `folder`, which the test reaches at `inside`. */
async function onSmallDisk(user, folder, command) {
  command.unshift("bwrap", "--dev-bind", "/", "/", "--die-with-parent", "--size", "4194304", "--tmpfs", folder);
  const server = await user.serve();
  const pid = fs.readFileSync(`/proc/${server.child.pid}/task/${server.child.pid}/children`, "utf8").trim();
  const inside = `/proc/${pid}/root${folder}`;
  const { id } = await server.api("POST", "/sessions", {});
  return {
    ...server,
    inside,
    say: async (text) => (await server.request("POST", `/sessions/${id}/messages`, { text, wait: true })).json(),
    fill: () => expect(() => fs.writeFileSync(`${inside}/ballast`, Buffer.alloc(5_000_000))).toThrow("ENOSPC"),
    free: () => fs.rmSync(`${inside}/ballast`),
  };
}

const overwrite = { calls: [{ name: "write_file", input: { path: "a.txt", content: "new ".repeat(5000) } }] };

test.skipIf(!canMount)("a full disk under the user's files is a clear error, and the old file stays", async () => {
  const command = [...MORI];
  const user = userWith([overwrite, "The disk is full."], { command, settings: QUIET });
  const { inside, fill, say } = await onSmallDisk(user, user.cwd, command);
  fs.writeFileSync(`${inside}/a.txt`, "old");
  fill();
  await say("Write a.txt");
  expect(user.provider.requests[1].lastText).toContain(`${user.path("a.txt")}: the disk is full`);
  expect([fs.readdirSync(inside).sort(), fs.readFileSync(`${inside}/a.txt`, "utf8")]).toEqual([
    ["a.txt", "ballast"],
    "old",
  ]);
});

test.skipIf(!canMount)(
  "a full disk under Mori's data is a clear error, and work goes on once there is room",
  async () => {
    const command = [...MORI];
    let disk;
    const user = userWith([() => [disk.fill(), overwrite][1], overwrite, "Done."], { command });
    user.write("a.txt", "old");
    disk = await onSmallDisk(user, user.data, command);
    await disk.api("PATCH", "/settings", { model: user.provider.model(), ...QUIET });

    expect((await disk.say("Write a.txt")).ending.error).toContain("disk is full");
    expect((await disk.say("Try again")).error).toContain("disk is full");
    expect(user.read("a.txt")).toBe("old");
    disk.free();
    expect((await disk.api("POST", "/undo", {}).catch(String)).toString()).toContain("nothing to undo");
    expect((await disk.say("Try again")).ending.status).toBe("done");
    expect(user.read("a.txt")).toStartWith("new");
  },
);
