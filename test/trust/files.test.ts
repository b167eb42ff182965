import { expect, test } from "bun:test";
import * as fs from "node:fs";
import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { verify } from "../../src/actions/verify.ts";
import { newUser } from "../support/user.ts";
import { treeOf, YES } from "./tree.ts";

/** Has a size and no blocks, as an offloaded file does. */
function offload(user, name) {
  fs.truncateSync(user.write(name, ""), 500_000);
}

test("600 downloads are tidied under one approval, with every content kept, and one undo restores them", async () => {
  const user = newUser();
  const downloads = join(user.home, "Downloads");
  const kinds = ["pdf", "jpg", "zip", "txt"];
  for (let i = 0; i < 550; i++) user.write(`../Downloads/file [${i}].${kinds[i % 4]}`, `content ${i}`);
  for (let i = 0; i < 46; i++) user.write(`../Downloads/file [${i}] (1).${kinds[i % 4]}`, `content ${i}`);
  const unfinished = ["film.zip.crdownload", "set.zip.part", "set.zip", "cloud.pdf", ".photo.jpg.icloud"];
  for (const name of unfinished) user.write(`../Downloads/${name}`, name === "set.zip" ? "" : "half");
  offload(user, "../Downloads/cloud.pdf");
  const before = treeOf(downloads);
  const hashes = (tree) => new Set(Object.values(tree).filter((state) => state.startsWith("file")));

  const scope = user.scope({ answer: YES, cwd: downloads });
  const [head, ...groups] = (await user.act("find_duplicates", {}, scope)).text.split("\n\n");
  expect(head).toStartWith("46 of 596 files");
  const move = [...kinds, "crdownload", "part"].map((kind) => ({ from: `*.${kind}`, to: kind.toUpperCase() }));
  const result = await user.act("batch_files", { move, delete: groups.map((group) => group.split("\n")[1]) }, scope);

  expect(result.text).toStartWith("Done: 550 moved, 46 deleted.");
  expect(scope.asked).toHaveLength(1);
  expect(scope.asked[0].detail.match(/^( {2}|Left alone)/gm)).toHaveLength(600);
  expect(scope.asked[0].detail).toStartWith("Delete from ~/Downloads (46):\n  file [0] (1).pdf");
  expect(fs.readdirSync(downloads).sort()).toEqual([...unfinished, "JPG", "PDF", "TXT", "ZIP"].sort());
  expect(hashes(treeOf(downloads))).toEqual(hashes(before));
  expect((await verify(scope.evidence)).filter(({ state }) => state === "confirmed")).toHaveLength(596);

  expect((await user.mori("undo")).code).toBe(0);
  expect(treeOf(downloads)).toEqual(before);
});

test.each([
  [{ move: [{ from: "b", to: "c" }] }, "never overwrites"],
  [{ move: [{ from: "b", to: "new" }] }, "Two files would go"],
  [{ move: [{ from: "missing", to: "x" }] }, "There is no"],
  [{ move: [{ from: "b", to: "c/under" }] }, "is a file"],
  [{ move: [{ from: "box", to: "box/in" }] }, "two batches"],
  [{ move: [{ from: "b", to: "box/" }], delete: ["box"] }, "two batches"],
  [{ delete: ["a"] }, "named twice"],
])("one bad item stops a whole batch before it asks: %j", async ({ move = [], ...rest }, why) => {
  const user = newUser();
  for (const name of ["a", "b", "c", "box/d"]) user.write(name, name);
  const [before, scope] = [treeOf(user.cwd), user.scope({ answer: YES })];
  const result = await user.act("batch_files", { move: [{ from: "a", to: "new" }, ...move], ...rest }, scope);
  expect(result).toMatchObject({ status: "failed", text: expect.stringContaining(why) });
  expect([scope.asked, treeOf(user.cwd)]).toEqual([[], before]);
});

test("a batch renumbers in a chain and empties a folder, once it is approved", async () => {
  const user = newUser();
  for (const name of ["1", "2", "old/keep (é+1).txt", "old/junk"]) user.write(name, name);
  const before = treeOf(user.cwd);
  const move = [
    { from: "2", to: "3" },
    { from: "1", to: "2" },
    { from: "old/* (é+?).TXT", to: "." },
  ];
  expect((await user.do("batch_files", { move })).code).toBe(3);
  expect((await user.do("batch_files", { move, delete: ["old"] }, "--yes")).code).toBe(0);
  expect(Object.keys(treeOf(user.cwd)).map(user.read)).toEqual(["1", "2", "old/keep (é+1).txt"]);
  await user.mori("undo");
  expect(treeOf(user.cwd)).toEqual(before);
});

test("placeholders and partial downloads are not moved, copied or lost", async () => {
  const user = newUser();
  for (const name of ["docs/.tax.pdf.icloud", "docs/real.txt", "a.iso.crdownload"]) user.write(name, "x");
  offload(user, "docs/hollow.docx");
  const [before, scope] = [treeOf(user.cwd), user.scope({ answer: YES })];
  for (const [action, input] of [
    ["move_file", { from: "docs/.tax.pdf.icloud", to: "x" }],
    ["move_file", { from: "docs", to: "x" }],
    ["move_file", { from: "a.iso.crdownload", to: "x" }],
    ["copy_file", { from: "docs/hollow.docx", to: "x" }],
    ["delete_file", { path: "docs" }],
  ])
    expect((await user.act(action, input, scope)).text).toMatch(/placeholder|has not finished/);
  expect(treeOf(user.cwd)).toEqual(before);
  expect((await user.act("copy_file", { from: "docs", to: "copy" }, scope)).text).toContain("Left out");
  expect(fs.readdirSync(user.path("copy"))).toEqual(["real.txt"]);
});

test("a move or a copy never overwrites unasked", async () => {
  const user = newUser();
  for (const name of ["a", "b", "box/a", "other/box/z"]) user.write(name, name);
  const before = treeOf(user.cwd);
  for (const action of ["move_file", "copy_file"]) {
    for (const [input, status] of [
      [{ from: "a", to: "b" }, "failed"],
      [{ from: "a", to: "box" }, "failed"],
      [{ from: "a", to: "a", overwrite: true }, "failed"],
      [{ from: "box", to: "other", overwrite: true }, "failed"],
      [{ from: "box", to: "box/in" }, "failed"],
      [{ from: "a", to: "b", overwrite: true }, "declined"],
    ])
      expect((await user.act(action, input)).status).toBe(status);
  }
  expect(treeOf(user.cwd)).toEqual(before);
});

test("a rename may change only the case", async () => {
  const user = newUser();
  user.write("photos/readme.md", "x");
  await user.act("move_file", { from: "photos/readme.md", to: "photos/README.md" });
  await user.act("move_file", { from: "photos", to: "Photos" });
  expect(Object.keys(treeOf(user.cwd))).toEqual(["Photos", "Photos/README.md"]);
});

test("copying, moving or searching a folder carries no credentials and none of Mori's data out", async () => {
  const user = newUser();
  user.env.MORI_HOME = join(user.home, ".config/mori");
  for (const name of ["mori/note.txt", "gh/hosts.yml", "keys/id_ed25519", "app/plain.txt"])
    user.write(`../.config/${name}`, "needle");
  await user.act("copy_file", { from: "~/.config", to: "copy" });
  expect(Object.keys(treeOf(user.path("copy")))).toEqual(["app", "app/plain.txt", "keys"]);
  expect((await user.act("move_file", { from: "~/.config", to: "moved" })).status).toBe("blocked");
  const found = await user.act("search_files", { path: "~/.config", content: "needle" });
  expect(found.text).toBe(`${user.home}/.config/app/plain.txt:1:needle`);
  expect((await user.act("find_duplicates", { path: "~/.config" })).text).toStartWith("0 of 1 files");
});

test("files are listed, and found by name and by content", async () => {
  const user = newUser();
  user.write("src/Main.ts", "one\nfind -me (now)\n");
  user.write("src/notes.md", "find -me (now)");
  user.write("node_modules/x/main.ts", "find -me (now)");
  const main = user.path("src/Main.ts");
  expect((await user.do("list_files", { path: "src" })).stdout).toMatch(/^Main\.ts\t19 B\t[\d-]+\nnotes\.md/);
  for (const name of ["main", "*.ts"]) expect((await user.do("search_files", { name })).stdout).toBe(`${main}\n`);
  const found = await user.do("search_files", { name: "*.ts", content: "-me (" });
  expect(found.stdout).toBe(`${main}:2:find -me (now)\n`);
  expect((await user.do("search_files", { content: "(", regex: true })).stderr).toContain("pattern does not work");
});

// Only the executable unpacks a copy of its own.
test.skipIf(!process.env.MORI_BIN)("a ripgrep that cannot start, or dies, does not pass for no match", async () => {
  const user = newUser();
  const search = () => user.do("search_files", { content: "x" });
  await search();
  const [ripgrep] = readdirSync(`${user.data}/bin`).map((name) => `${user.data}/bin/${name}`);
  user.write(ripgrep, "#!/bin/sh\nkill $$\n");
  expect((await search()).stderr).toContain("ripgrep ended on SIGTERM");
  chmodSync(ripgrep, 0o600);
  expect((await search()).stderr).toContain("ripgrep did not start");
});

test("a name with a narrow space is found by a plain one, unless that is ambiguous", async () => {
  const user = newUser();
  user.write("Shot 9.41\u202FAM.txt", "narrow");
  expect((await user.act("read_file", { path: "Shot 9.41 AM.txt" })).text).toContain("narrow");
  user.write("Shot 9.41\u00A0AM.txt", "fixed");
  expect((await user.act("move_file", { from: "Shot 9.41 AM.txt", to: "x" })).text).toContain("could mean");
  user.write("Shot 9.41 AM.txt", "plain");
  expect((await user.act("read_file", { path: "Shot 9.41 AM.txt" })).text).toContain("plain");
});

test("a batch's preview begins with what is deleted, and names each folder once", async () => {
  const user = newUser();
  for (const name of ["a.pdf", "b.pdf", "c.txt", "old\nx/y"]) user.write(name, "x");
  const scope = user.scope();
  const move = [
    { from: "*.pdf", to: "Papers/" },
    { from: "c.txt", to: "d.txt" },
  ];
  await user.act("batch_files", { move, delete: ["old\nx"] }, scope);
  expect(scope.asked[0].detail.split("\n\n")).toEqual([
    "Delete from ~/Desktop (1):\n  old␊x and everything in it",
    "Move from ~/Desktop to Papers (2):\n  a.pdf\n  b.pdf",
    "Rename in ~/Desktop (1):\n  c.txt → d.txt",
  ]);
});
