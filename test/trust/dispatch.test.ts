import { expect, test } from "bun:test";
import * as fs from "node:fs";
import { join } from "node:path";
import { listGrants, revokeGrant } from "../../src/actions/gate/grants.ts";
import { judge } from "../../src/actions/gate/policy.ts";
import { readJournal } from "../../src/actions/journal.ts";
import { verify } from "../../src/actions/verify.ts";
import { until } from "../support/cleanup.ts";
import { newUser } from "../support/user.ts";
import { addAction, treeOf, YES } from "./tree.ts";

const write = (path, content = "x") => ["write_file", { path, content }];

test("aliases, ~ and relative paths are understood, and an unknown argument is an error", async () => {
  const user = newUser();
  await user.act("write_file", { file_path: "~/Desktop/a.txt", text: "one" });
  await user.act("move_file", { source: "./a.txt", destination: "../Documents/" });
  expect(user.read("../Documents/a.txt")).toBe("one");
  const { code, stderr } = await user.do("write_file", { path: "b", content: "", mode: "append" });
  expect([code, stderr, user.exists("b")]).toEqual([1, expect.stringContaining('"mode" is not known'), false]);
});

test("each effect gets its verdict at each level", async () => {
  const user = newUser();
  const [here, away] = [user.path("a"), join(user.home, "elsewhere/a")];
  const table = [
    [{ kind: "read", path: away }, "allow allow allow"],
    [{ kind: "record", store: "board" }, "allow allow allow"],
    [{ kind: "write", path: here }, "block allow allow"],
    [{ kind: "mkdir", path: join(user.env.TMPDIR, "a") }, "block allow allow"],
    [{ kind: "write", path: away }, "block click allow"],
    [{ kind: "write", path: `${user.cwd}-other/a` }, "block click allow"],
    [{ kind: "move", from: here, to: away }, "block click allow"],
    [{ kind: "delete", path: here }, "block each each"],
    [{ kind: "send", via: "email", to: ["a@example.com"] }, "block each each"],
    [{ kind: "publish", via: "web", to: ["example.com"] }, "block each each"],
    [{ kind: "purchase", via: "web", to: ["example.com"] }, "block typed typed"],
    [{ kind: "control", risky: true }, "block each allow"],
    [{ kind: "foreign", tool: "t", hint: "read-only" }, "block allow allow"],
    [{ kind: "foreign", tool: "t", hint: "none" }, "block click click"],
    [{ kind: "foreign", tool: "t", hint: "destructive" }, "block typed typed"],
    [{ kind: "read", path: join(user.home, ".ssh/config") }, "each each each"],
    [{ kind: "write", path: join(user.home, ".zshrc") }, "block each each"],
    [{ kind: "write", path: user.path(".git/hooks/pre-commit") }, "block each each"],
    [{ kind: "move", from: here, to: user.path("app/.git") }, "block each each"],
    [{ kind: "write", path: join(user.home, ".config") }, "block each each"],
    [{ kind: "read", path: join(user.data, "skills/a/SKILL.md") }, "allow allow allow"],
    [{ kind: "write", path: join(user.data, "skills/a/SKILL.md") }, "block block block"],
    [{ kind: "read", path: join(user.data, "mori.db") }, "block block block"],
    ...["/", "/usr", user.home, user.root].map((path) => [{ kind: "delete", path }, "block block block"]),
  ];
  for (const [effect, expected] of table) {
    const rulings = ["safe", "ask", "auto"].map((level) => judge([effect], user.scope({ level: () => level })));
    const verdicts = (await Promise.all(rulings)).map(({ kind, rung }) => rung ?? kind);
    expect([effect, verdicts.join(" ")]).toEqual([effect, expected]);
  }
});

test("a link, a sibling or .. does not lead out of the working folder unasked", async () => {
  const user = newUser();
  user.write("../private/file", "kept");
  fs.symlinkSync("../private", user.path("folder"));
  fs.symlinkSync("../private/file", user.path("link"));
  fs.symlinkSync("../private/new", user.path("dangling"));
  const before = treeOf(user.home);
  for (const path of ["link", "dangling", "folder/new/deep", "../private/file", "../Desktop2/a"])
    expect([path, (await user.act(...write(path))).status]).toEqual([path, "declined"]);
  for (const path of ["link", "folder/file", "../private/file"])
    expect((await user.act("read_file", { path }, user.scope({ folders: [user.cwd] }))).status).toBe("blocked");
  expect(treeOf(user.home)).toEqual(before);
});

test("Mori's settings stay as they are, even in Full Auto, approved, and kept behind a link", async () => {
  const user = newUser({ settings: { level: "auto" } });
  fs.symlinkSync(user.write("dotfiles/mcp.json", "{}"), join(user.data, "mcp.json"));
  fs.symlinkSync(user.data, user.path("door"));
  for (const path of [join(user.data, "settings.json"), "door/settings.json", "door/mcp.json", "dotfiles/mcp.json"])
    expect((await user.do(...write(path), "--yes")).code).toBe(3);
  expect((await user.do("delete_file", { path: "dotfiles" }, "--yes")).code).toBe(3);
  expect([user.read("door/settings.json"), user.read("door/mcp.json")]).toEqual(['{"level":"auto"}', "{}"]);
});

test("a remembered approval is narrow, and ends when it is revoked", async () => {
  const user = newUser();
  const { host } = user.engine();
  await user.act(...write("~/notes/a"), user.scope({ answer: { ...YES, remember: true } }));
  expect((await user.do(...write("~/notes/b"))).code).toBe(0);
  for (const call of [write("~/notes/deeper/b"), write("~/b"), ["delete_file", { path: "~/notes/a" }]])
    expect((await user.act(...call)).status).toBe("declined");
  await user.act("delete_file", { path: "~/notes/a" }, user.scope({ answer: { ...YES, remember: true } }));
  expect(listGrants(host)).toHaveLength(1);
  revokeGrant(host, listGrants(host)[0].id);
  expect((await user.act(...write("~/notes/c"))).status).toBe("declined");
});

test("an approval is void when the file, its folder or the level changed while it was pending", async () => {
  const user = newUser();
  const meanwhile = (change) => user.scope({ answer: () => [change(), YES][1] });
  user.write("a", "old");
  const edited = meanwhile(() => user.write("a", "newer"));
  expect((await user.act("delete_file", { path: "a" }, edited)).text).toContain("changed while");
  const linked = meanwhile(() => fs.symlinkSync(user.cwd, join(user.home, "notes")));
  expect((await user.act(...write("~/notes/b"), linked)).status).toBe("failed");
  const lowered = meanwhile(() => user.configure({ level: "safe" }));
  expect((await user.act("delete_file", { path: "a" }, lowered)).status).toBe("blocked");
  expect(fs.readdirSync(user.cwd)).toEqual(["a"]);
});

test("reads overlap, and everything else runs alone and in order", async () => {
  const user = newUser();
  const [log, ends] = [[], {}];
  addAction(user, "step", ({ id, kind }) => ({
    effects: [{ kind, path: user.path(id) }],
    async run() {
      log.push(id);
      await new Promise((resolve) => (ends[id] = resolve));
      log.push(`/${id}`);
      return { text: id };
    },
  }));
  const scope = user.scope();
  const calls = Object.entries({ a: "read", b: "read", c: "write", d: "write", e: "read" });
  const results = calls.map(([id, kind]) => user.act("step", { id, kind }, scope));
  for (const id of "bacde") (await until(() => ends[id]))();
  await Promise.all(results);
  expect(log.join(" ")).toBe("a b /b /a c /c d /d e /e");
});

test("a large result is cut, and every character can be paged", async () => {
  const user = newUser();
  const whole = JSON.stringify(Array.from({ length: 40_000 }, (_, n) => ({ n })));
  addAction(user, "flood", () => ({ effects: [], run: () => ({ text: whole }) }));
  const scope = user.scope({ room: 30_000 });
  const { text } = await user.act("flood", {}, scope);
  expect(text.length).toBeLessThanOrEqual(30_000);
  const { id, offset } = JSON.parse(/read_more (\{.*?\})/.exec(text)[1]);
  let read = text.slice(0, offset);
  while (read.length < whole.length)
    read += (await user.act("read_more", { id, offset: read.length }, scope)).text.split("\n")[0];
  expect(read).toBe(whole);
  expect((await user.act("read_more", { id, offset }, user.scope({ session: "other" }))).status).toBe("failed");
});

test("every action and refusal is in the audit log", async () => {
  const user = newUser();
  await user.act(...write("a"));
  await user.act("read_file", { path: "missing" });
  await user.act("list_files", { path: user.data });
  await user.act("delete_file", { path: "a" });
  await user.act("delete_file", { path: "a" }, user.scope({ answer: YES }));
  const rows = readJournal(user.engine().host, 10).reverse();
  expect(rows.map(({ action, status, approval }) => `${action} ${status} ${approval}`.trim())).toEqual([
    "write_file done",
    "read_file failed",
    "list_files blocked",
    "delete_file declined",
    "delete_file done approved",
  ]);
});

test("proof goes by the final state of the disk", async () => {
  const user = newUser();
  const scope = user.scope({ answer: YES });
  for (const name of ["kept", "spoiled", "scratch/a"]) await user.act(...write(name), scope);
  await user.act("copy_file", { from: "kept", to: "copy" }, scope);
  await user.act("delete_file", { path: "scratch" }, scope);
  for (const name of ["spoiled", "copy"]) user.write(name, "y");
  const findings = (await verify(scope.evidence)).map(({ subject, state }) => `${subject.split("/").at(-1)} ${state}`);
  expect(findings).toEqual(["kept confirmed", "spoiled failed", "copy failed", "scratch confirmed"]);
});
