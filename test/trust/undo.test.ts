import { expect, test } from "bun:test";
import * as fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { listChanges, undoTurn } from "../../src/agent/undo.ts";
import { afterTest } from "../support/cleanup.ts";
import { DENO, MORI, newUser } from "../support/user.ts";
import { addAction, treeOf, YES } from "./tree.ts";

const undo = (user, which = {}) => undoTurn(user.engine(), "undo", which);
const redo = (user, which = {}) => undoTurn(user.engine(), "redo", which);
const copiesOf = (user) => Object.values(fs.existsSync(join(user.data, "undo")) ? treeOf(join(user.data, "undo")) : {});

function furnish(user) {
  user.write("a.txt", "alpha\r\n");
  fs.chmodSync(user.write("box/run.sh", "#!/bin/sh\n"), 0o751);
  user.write("box/inner/data.bin", Buffer.from([0, 255, 1, 254]));
  fs.mkdirSync(user.path("box/empty"), 0o700);
  fs.symlinkSync("../a.txt", user.path("box/link"));
  fs.symlinkSync("nowhere", user.path("box/dangling"));
  return treeOf(user.cwd);
}

test.each([
  ["Bun", MORI],
  ["Deno", DENO],
])("each do is one turn, and undo goes back a turn at a time, and forward again, under %s", async (_, command) => {
  const user = newUser({ command });
  const trees = [furnish(user)];
  for (const [action, input] of [
    ["write_file", { path: "new/deep/b.txt", content: "beta" }],
    ["move_file", { from: "a.txt", to: "new/moved/" }],
    ["delete_file", { path: "box" }],
  ]) {
    expect((await user.do(action, input, "--yes")).code).toBe(0);
    trees.push(treeOf(user.cwd));
  }
  for (const tree of trees.slice(0, -1).reverse()) {
    expect(await user.mori("undo")).toMatchObject({ code: 0, stderr: "" });
    expect(treeOf(user.cwd)).toEqual(tree);
  }
  expect(await user.mori("undo")).toMatchObject({ code: 1, stderr: "mori: There is nothing to undo.\n" });
  for (const tree of trees.slice(1)) {
    expect((await user.mori("undo", "--redo")).code).toBe(0);
    expect(treeOf(user.cwd)).toEqual(tree);
  }
});

test("any run of file actions in any number of turns is undone and redone exactly", async () => {
  const path = fc.constantFrom("a.txt", "b.txt", "box", "box/link", "box/dangling", "box/inner", "n", "n/m/o", "box/n");
  const transfer = fc.record({ from: path, to: path, overwrite: fc.boolean() });
  const call = fc.oneof(
    fc.tuple(fc.constant("write_file"), fc.record({ path, content: fc.string(), append: fc.boolean() })),
    fc.tuple(fc.constantFrom("move_file", "copy_file"), transfer),
    fc.tuple(fc.constantFrom("delete_file", "create_folder"), fc.record({ path })),
    fc.tuple(
      fc.constant("batch_files"),
      fc.record({
        move: fc.array(fc.record({ from: path, to: path }), { maxLength: 3 }),
        delete: fc.array(path, { maxLength: 2 }),
      }),
    ),
  );
  const user = newUser();
  let run = 0;
  const property = fc.asyncProperty(fc.array(fc.array(call, { maxLength: 6 }), { maxLength: 3 }), async (turns) => {
    const session = `run ${run++}`;
    fs.rmSync(user.cwd, { recursive: true });
    const first = furnish(user);
    for (const calls of turns) {
      const scope = user.scope({ answer: YES, session });
      for (const [name, input] of calls) await user.act(name, input, scope);
    }
    const last = treeOf(user.cwd);
    for (const [go, tree] of [
      [undo, first],
      [redo, last],
      [undo, first],
    ]) {
      for (const _ of turns) expect((await go(user, { session }).catch(() => ({ left: [] }))).left).toEqual([]);
      expect(treeOf(user.cwd)).toEqual(tree);
    }
  });
  const movedThenDeleted = [
    [
      ["move_file", { from: "box", to: "n" }],
      ["delete_file", { path: "n" }],
    ],
  ];
  await fc.assert(property, { seed: 3, examples: [[movedThenDeleted]], numRuns: Number(process.env.RUNS ?? 150) });
});

test("a file that someone changed since is named and left, and the rest is undone", async () => {
  const user = newUser();
  user.write("mine.txt", "one");
  const scope = user.scope();
  for (const path of ["mine.txt", "other.txt", "made/kept.txt"])
    await user.act("write_file", { path, content: "two" }, scope);
  const { atime, mtime } = fs.statSync(user.path("mine.txt"));
  fs.utimesSync(user.write("mine.txt", "six"), atime, mtime);
  user.write("made/theirs.txt", "theirs");

  const { code, stderr } = await user.mori("undo");
  expect(code).toBe(1);
  expect(stderr).toContain(`${user.path("mine.txt")}: it has changed since`);
  expect(Object.keys(treeOf(user.cwd))).toEqual(["made", "made/theirs.txt", "mine.txt"]);
  expect(user.read("mine.txt")).toBe("six");

  user.write("mine.txt", "two");
  await undo(user);
  expect(user.read("mine.txt")).toBe("one");
});

test("undo never overwrites a name that was taken again, nor follows a link put in a folder's place", async () => {
  const user = newUser();
  for (const name of ["gone", "moved", "folder/file"]) user.write(name, "old");
  const scope = user.scope({ answer: YES });
  for (const path of ["gone", "folder/file"]) await user.act("delete_file", { path }, scope);
  await user.act("move_file", { from: "moved", to: "there" }, scope);
  for (const name of ["gone", "moved"]) user.write(name, "new");
  fs.rmdirSync(user.path("folder"));
  fs.symlinkSync(user.home, user.path("folder"));

  const before = treeOf(user.home);
  expect((await undo(user)).left).toHaveLength(3);
  expect(treeOf(user.home)).toEqual(before);
});

test("a turn that cannot be undone does not bar the way to the one before", async () => {
  const user = newUser();
  for (const path of ["first", "second"]) await user.act("write_file", { path, content: "x" });
  user.write("second", "edited");
  expect(await undo(user)).toMatchObject({ failed: true, changes: [] });
  expect(user.exists("first")).toBe(true);
  expect((await undo(user)).failed).toBe(false);
  expect(Object.keys(treeOf(user.cwd))).toEqual(["second"]);
  expect((await undo(user)).text).toContain("second: it has changed since");
});

test("a nested repository with no commit comes back, with its times, and other work is untouched", async () => {
  const user = newUser();
  await Bun.$`git init -q ${user.path("app/nested")}`.env(user.env);
  fs.utimesSync(user.write("app/nested/work.c", "int x;"), 1e9, 1e9);
  const before = treeOf(user.path("app"));
  await user.act("delete_file", { path: "app" }, user.scope({ answer: YES }));
  user.write("later.txt", "mine");
  await undo(user);
  expect(treeOf(user.path("app"))).toEqual(before);
  expect(fs.statSync(user.path("app/nested/work.c")).mtimeMs).toBe(1e12);
  expect(user.read("later.txt")).toBe("mine");
});

test("a file that was moved and then written again with the same bytes goes back", async () => {
  const user = newUser();
  fs.utimesSync(user.write("a", "same"), 1e9, 1e9);
  const scope = user.scope();
  await user.act("move_file", { from: "a", to: "b" }, scope);
  await user.act("write_file", { path: "b", content: "same" }, scope);
  expect((await undo(user)).changes).toMatchObject([{ kind: "moved" }]);
  expect(fs.readdirSync(user.cwd)).toEqual(["a"]);
});

test("a move keeps no copy, however small the limit", async () => {
  const user = newUser({ settings: { undoMegabytes: 0.001 } });
  const { ino } = fs.statSync(user.write("films/big.mkv", Buffer.alloc(3_000_000, 1)));
  expect((await user.act("move_file", { from: "films", to: "archive/films" })).status).toBe("done");
  await undo(user);
  expect(copiesOf(user)).toEqual([]);
  expect(fs.statSync(user.path("films/big.mkv")).ino).toBe(ino);
  expect(user.exists("archive")).toBe(false);
});

test.skipIf(!fs.existsSync("/dev/shm"))("a move to another disk is whole, and is undone", async () => {
  const user = newUser({ settings: { level: "auto" } });
  const other = fs.mkdtempSync("/dev/shm/mori-");
  afterTest(() => fs.rmSync(other, { recursive: true }));
  const before = furnish(user);
  const box = treeOf(user.path("box"));
  expect((await user.act("move_file", { from: "box", to: other })).status).toBe("done");
  expect(treeOf(join(other, "box"))).toEqual(box);
  expect(Object.keys(treeOf(user.cwd))).toEqual(["a.txt"]);
  await undo(user);
  expect([treeOf(user.cwd), treeOf(other)]).toEqual([before, {}]);
});

test("large files come back, in both directions", async () => {
  const user = newUser();
  user.write("big.bin", Buffer.alloc(3_000_000, "ab"));
  user.write("old.bin", Buffer.alloc(2_000_000, "c"));
  const before = treeOf(user.cwd);
  await user.act("copy_file", { from: "big.bin", to: "old.bin", overwrite: true }, user.scope({ answer: YES }));
  const after = treeOf(user.cwd);
  await undo(user);
  expect(treeOf(user.cwd)).toEqual(before);
  await redo(user);
  expect(treeOf(user.cwd)).toEqual(after);
});

test("a deletion that undo covers takes a click, and a change that it cannot cover takes a typed word", async () => {
  const user = newUser({ settings: { undoMegabytes: 0.01 } });
  user.write("small", "x");
  user.write("large", "x".repeat(20_000));
  const scope = user.scope({ answer: YES });
  await user.act("delete_file", { path: "small" }, scope);
  expect(scope.asked.map(({ rung }) => rung)).toEqual(["each"]);

  const refused = await user.do("write_file", { path: "large", content: "" });
  expect(refused).toMatchObject({ code: 3, stderr: expect.stringContaining("irreversible") });
  expect(user.read("large")).toHaveLength(20_000);

  expect((await user.act("write_file", { path: "large", content: "" }, scope)).status).toBe("done");
  expect(scope.asked[1]).toMatchObject({ rung: "typed", word: "confirm" });
  expect((await undo(user)).text).toContain("not covered by undo:\n- Overwrite large");
});

test("when the copies cannot be written, nothing changes", async () => {
  const user = newUser();
  user.write(join(user.data, "undo"), "a file in the folder's place");
  user.write("a.txt", "kept");
  expect((await user.act("write_file", { path: "a.txt", content: "lost" })).status).toBe("declined");
  expect(user.read("a.txt")).toBe("kept");
});

test("a damaged copy is reported, never restored", async () => {
  const user = newUser();
  user.write("a.txt", "old");
  await user.act("write_file", { path: "a.txt", content: "new" });
  for (const name of fs.readdirSync(join(user.data, "undo/1"))) user.write(join(user.data, "undo/1", name), "bad");
  expect((await undo(user)).left[0].reason).toContain("damaged");
  expect(Object.keys(treeOf(user.cwd)).map(user.read)).toEqual(["new"]);
});

test("what an action changed before it failed, and what it was permitted on the way, is undone", async () => {
  const user = newUser();
  const before = furnish(user);
  addAction(user, "fumble", () => ({
    effects: [{ kind: "write", path: user.path("a.txt") }],
    async run({ permit }) {
      user.write("a.txt", "half");
      const paths = ["a.txt", "found/late.txt", "box/run.sh"].map(user.path);
      await permit({ summary: "more", effects: paths.map((path) => ({ kind: "write", path })) });
      for (const path of paths) user.write(path, "late");
      throw new Error("broke");
    },
  }));
  expect((await user.act("fumble")).text).toBe("broke");
  expect((await undo(user)).changes).toHaveLength(4);
  expect(treeOf(user.cwd)).toEqual(before);
});

test("copies expire by size, the oldest first, and by age", async () => {
  const user = newUser({ settings: { undoMegabytes: 0.01 } });
  const turns = [];
  for (const name of "abc") {
    user.write(name, name.repeat(4000));
    const scope = user.scope();
    turns.push(scope.turn);
    await user.act("write_file", { path: name, content: "" }, scope);
  }
  const { host } = user.engine();
  const states = () => Promise.all(turns.map(async (turn) => (await listChanges(host, { turn })).state));
  expect(await states()).toEqual(["expired", "applied", "applied"]);
  host.db.run("UPDATE undo_turns SET at = at - 31 * 86400000");
  expect(await states()).toEqual(["expired", "expired", "expired"]);
  expect(copiesOf(user)).toEqual([]);
  expect((await user.mori("undo")).stderr).toContain("expired");
});

test("the listing has one diff for each file", async () => {
  const user = newUser();
  user.write("a.txt", "one\ntwo\n");
  const scope = user.scope();
  await user.act("edit_file", { path: "a.txt", old_text: "one", new_text: "1" }, scope);
  await user.act("edit_file", { path: "a.txt", old_text: "two", new_text: "2" }, scope);
  await user.act("move_file", { from: "a.txt", to: "b.txt" }, scope);
  const { stdout } = await user.mori("undo", "--list");
  expect(stdout).toContain(`- modified ${user.path("a.txt")}\n\`\`\`diff\n@@ -1,2 +1,2 @@\n-one\n-two\n+1\n+2\n`);
  expect(stdout).toContain(`- moved ${user.path("a.txt")} to ${user.path("b.txt")}`);
  expect(user.exists("b.txt")).toBe(true);
});
