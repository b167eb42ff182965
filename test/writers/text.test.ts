import { expect, test } from "bun:test";
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import iconv from "iconv-lite";
import { newUser } from "../support/user.ts";

const bytesOf = (user, name) => readFileSync(user.path(name));

test("an edit through the command keeps the mark, the line ends and the mode", async () => {
  const user = newUser();
  chmodSync(user.write("run.bat", "\ufeffone\r\ntwo\r\nthree\nfour"), 0o750);
  const { code } = await user.do("edit_file", { path: "run.bat", old_text: "one\ntwo", new_text: "1\n2\n$&" });
  expect(code).toBe(0);
  expect(user.read("run.bat")).toBe("\ufeff1\r\n2\r\n$&\r\nthree\nfour");
  expect(statSync(user.path("run.bat")).mode & 0o777).toBe(0o750);
  expect(readdirSync(user.cwd)).toEqual(["run.bat"]);
});

test.each([
  [
    "gbk",
    "这是一份关于季度销售的报告，其中包含了各个地区的数据。\r\n负责人：张三\r\n请在周五之前完成审核。\r\n",
    "张三",
    "李四",
  ],
  [
    "shift_jis",
    "これは四半期の売上に関する報告書です。\r\n担当者：山田\r\n金曜日までに確認してください。\r\n",
    "山田",
    "鈴木",
  ],
  [
    "windows-1252",
    "Le café était fermé à cause de la grève.\r\nNous sommes allés à la crêperie.\r\n",
    "fermé",
    "bondé",
  ],
  ["utf-16le", "\ufeffName\tCity\r\nÅsa\tMalmö 😀\r\n", "Åsa", "Zoë"],
  ["utf-16be", "\ufeffName\tCity\r\nÅsa\tMalmö 😀\r\n", "Åsa", "Zoë"],
])("a file saved as %s stays so when edited and appended to", async (encoding, text, old_text, new_text) => {
  const user = newUser();
  user.write("a.txt", iconv.encode(text, encoding));
  expect((await user.act("edit_file", { path: "a.txt", old_text, new_text })).status).toBe("done");
  await user.act("write_file", { path: "a.txt", content: `${old_text}\n`, append: true });
  expect(bytesOf(user, "a.txt")).toEqual(iconv.encode(`${text.replace(old_text, new_text)}${old_text}\r\n`, encoding));
});

test("a character that the file's encoding cannot hold is refused", async () => {
  const user = newUser();
  const saved = iconv.encode("Le café était fermé à cause de la grève.", "windows-1252");
  user.write("a.txt", saved);
  const { text } = await user.act("edit_file", { path: "a.txt", old_text: "café", new_text: "咖啡" });
  expect(text).toContain("cannot hold");
  expect(bytesOf(user, "a.txt")).toEqual(saved);
});

test("whatever the lines and their ends, only the matched bytes change", async () => {
  const user = newUser();
  const line = fc.tuple(fc.string({ unit: fc.constantFrom(..."aé中😀 \t$.\\") }), fc.constantFrom("\n", "\r\n"));
  const lines = fc.array(line, { maxLength: 6 }).map((each) => each.flat().join(""));
  const encodings = fc.constantFrom(["utf8", ""], ["utf8", "\ufeff"], ["utf-16le", "\ufeff"], ["utf-16be", "\ufeff"]);
  await fc.assert(
    fc.asyncProperty(lines, lines, lines, encodings, async (before, inside, after, [encoding, mark]) => {
      user.write("a.txt", iconv.encode(`${mark}${before}<${inside}>${after}`, encoding));
      await user.act("edit_file", { path: "a.txt", old_text: `<${inside.replaceAll("\r", "")}>`, new_text: "ñ$1" });
      expect(bytesOf(user, "a.txt")).toEqual(iconv.encode(`${mark}${before}ñ$1${after}`, encoding));
    }),
    { seed: 25, numRuns: 80 },
  );
});

test("old_text may be megabytes long", async () => {
  const user = newUser();
  const middle = Array.from({ length: 150_000 }, (_, i) => `line (${i})`);
  user.write("big.txt", ["first", ...middle, "last"].join("\r\n"));
  await user.act("edit_file", { path: "big.txt", old_text: middle.join("\n"), new_text: "gone" });
  expect(user.read("big.txt")).toBe("first\r\ngone\r\nlast");
});

test("a missing or ambiguous old_text changes nothing, unless all are asked for", async () => {
  const user = newUser();
  user.write("a.txt", "aaa\r\nb\r\nb\r\n");
  const edit = (old_text, more) => user.act("edit_file", { path: "a.txt", old_text, new_text: "c\n", ...more });
  expect((await edit("x")).text).toContain("is not in");
  expect((await edit("aa")).text).toContain("occurs 2 times");
  expect((await edit("b\n")).text).toContain("occurs 2 times");
  expect(user.read("a.txt")).toBe("aaa\r\nb\r\nb\r\n");
  await edit("b\n", { replace_all: true });
  expect(user.read("a.txt")).toBe("aaa\r\nc\r\nc\r\n");
});

test("append adds to the file, and an unknown argument is an error", async () => {
  const user = newUser();
  await user.do("write_file", { path: "new/log.txt", content: "one\n", append: true });
  await user.do("write_file", { path: "new/log.txt", content: "two\n", append: true });
  expect((await user.do("write_file", { path: "new/log.txt", content: "three\n", mode: "a" })).code).not.toBe(0);
  expect(user.read("new/log.txt")).toBe("one\ntwo\n");
});

test("an overwrite shows its diff and writes through a link", async () => {
  const user = newUser();
  symlinkSync(user.write("real.txt", "one\ntwo\n"), user.path("link.txt"));
  const { diff } = await user.act("write_file", { path: "link.txt", content: "one\n2\n" });
  expect(diff).toBe("@@ -1,2 +1,2 @@\n one\n-two\n+2");
  expect(user.read("real.txt")).toBe("one\n2\n");
  expect(lstatSync(user.path("link.txt")).isSymbolicLink()).toBe(true);
});

test("a binary file can be overwritten but not appended to", async () => {
  const user = newUser();
  user.write("a.bin", Buffer.from([0x89, 0x50, 0, 0, 1, 2, 0, 0xff, 3, 0, 0, 0, 4]));
  expect((await user.act("write_file", { path: "a.bin", content: "x", append: true })).text).toContain("binary");
  await user.act("write_file", { path: "a.bin", content: "x" });
  expect(user.read("a.bin")).toBe("x");
});

test.each([
  ["a.xlsx", "create_xlsx"],
  ["a.DOCX", "create_docx"],
  ["a.pptx", "create_pptx"],
  ["a.pdf", "create_pdf"],
])("plain text written to %s is refused, and %s is named", async (path, action) => {
  const user = newUser();
  const { code, stdout, stderr } = await user.do("write_file", { path, content: "a,b\n1,2" });
  expect(code).toBe(1);
  expect(stdout + stderr).toContain(action);
  expect(user.exists(path)).toBe(false);
});
