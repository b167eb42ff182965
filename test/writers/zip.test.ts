import { expect, test } from "bun:test";
import { chmodSync, mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { newUser } from "../support/user.ts";
import { partsOf, proved, refused } from "./programs.ts";

const archive = (user, entries) =>
  user.write(
    "a.zip",
    zipSync(
      Object.fromEntries(
        Object.entries(entries).map(([name, [text, options]]) => [name, [strToU8(text), options ?? {}]]),
      ),
    ),
  );

test("a folder comes back from its archive as it was, and unpacking can be undone", async () => {
  const user = newUser();
  user.write("project/résumé 1.txt", "text ".repeat(500));
  chmodSync(user.write("project/bin/run", "#!/bin/sh"), 0o755);
  mkdirSync(user.path("project/empty"));
  expect((await user.do("create_zip", { path: "project/all.zip", files: ["project"] })).code).toBe(0);
  await proved(user, "create_zip", { path: "project/all.zip", files: ["project"] });
  expect(Object.keys(partsOf(user, "project/all.zip")).sort()).toEqual([
    "project/",
    "project/bin/",
    "project/bin/run",
    "project/empty/",
    "project/résumé 1.txt",
  ]);
  expect((await user.do("extract_zip", { path: "project/all.zip", to: "out" })).code).toBe(0);
  expect(user.read("out/project/résumé 1.txt")).toBe("text ".repeat(500));
  expect(statSync(user.path("out/project/bin/run")).mode & 0o100).toBe(0o100);
  expect(user.exists("out/project/empty")).toBe(true);
  await user.mori("undo");
  expect(user.exists("out")).toBe(false);
});

test("zipping a folder leaves out credentials, Mori's data and links", async () => {
  const user = newUser();
  for (const name of ["../.ssh/config", "keys/id_rsa", join(user.data, "secret"), "notes.txt"]) user.write(name, "x");
  symlinkSync(user.path("../.ssh/config"), user.path("link"));
  user.engine();
  expect(await proved(user, "create_zip", { path: "all.zip", files: [user.root] })).toContain("Left out");
  const files = Object.keys(partsOf(user, "all.zip")).filter((name) => !name.endsWith("/"));
  expect(files.map((name) => name.split("/").at(-1))).toEqual(["notes.txt"]);
  expect(await refused(user, "create_zip", { path: "keys.zip", files: ["~/.ssh"] })).toContain("declined");
});

test.each(["../escaped.txt", "a/../../escaped.txt", "..\\escaped.txt", "/escaped.txt", "C:/escaped.txt"])(
  "an archive with the entry %s is not unpacked at all",
  async (name) => {
    const user = newUser();
    archive(user, { "fine.txt": ["x"], [name]: ["x"] });
    expect(await refused(user, "extract_zip", { path: "a.zip" })).toContain("leads out of its folder");
    expect(readdirSync(user.cwd)).toEqual(["a.zip"]);
  },
);

test("no entry escapes through a link, whether in the archive or in the folder", async () => {
  const user = newUser();
  mkdirSync(user.path("elsewhere"));
  archive(user, { link: ["../elsewhere", { os: 3, attrs: 0o120777 << 16 }], "link/x.txt": ["x"] });
  expect(await proved(user, "extract_zip", { path: "a.zip" })).toContain("Left out as links: link");
  mkdirSync(user.path("b"));
  symlinkSync(user.path("elsewhere"), user.path("b/link"));
  expect(await refused(user, "extract_zip", { path: "a.zip", to: "b" })).toContain("through a link");
  expect(readdirSync(user.path("elsewhere"))).toEqual([]);
});

test("unpacking overwrites only when told to, and each entry passes the gate", async () => {
  const user = newUser();
  archive(user, { "x.txt": ["new"] });
  user.write("a/x.txt", "old");
  expect(await refused(user, "extract_zip", { path: "a.zip" })).toContain("these exist");
  await proved(user, "extract_zip", { path: "a.zip", overwrite: true });
  expect(user.read("a/x.txt")).toBe("new");
  archive(user, { "y.txt": ["x"], ".git/hooks/pre-commit": ["x"] });
  expect(await refused(user, "extract_zip", { path: "a.zip" })).toContain("declined");
  expect(user.exists("a/y.txt")).toBe(false);
});
