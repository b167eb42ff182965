import { expect, test } from "bun:test";
import { statSync } from "node:fs";
import iconv from "iconv-lite";
import { htmlToMarkdown } from "../../src/actions/documents/read/html.ts";
import { createFileCache } from "../../src/actions/documents/worker/cache.ts";
import { until } from "../support/cleanup.ts";
import { newUser } from "../support/user.ts";
import { reading } from "./samples.ts";

test.each([
  ["cp1252", "price\n12 €\n"],
  ["cp1252", "Straße;Betrag\nHauptstraße 1;12,50\n"],
  ["cp1251", "Имя;Город\nИван;Москва\n"],
  ["shiftjis", "名前,年齢\n佐藤,30\n"],
  ["gbk", "姓名,年龄\n张三,30\n"],
  ["utf-16le", "\ufeffa,b\n"],
  ["utf-16be", "\ufeffa,b\n"],
  ["utf-16le", "name\tcity\nMüller\tKöln\n"],
])("a short text in %s reads as it was typed (%#)", async (encoding, text) => {
  expect((await reading(newUser(), "a.txt", iconv.encode(text, encoding))).text).toBe(text.replace("\ufeff", ""));
});

test("text comes as it is, by lines, and bytes that are not text are refused", async () => {
  const user = newUser();
  expect((await reading(user, "a.vue", "<html>\nb\nc\n", { offset: 2, limit: 1 })).text).toBe(
    "b\n[Lines 2-2 of 3. Continue with offset 3.]",
  );
  expect((await reading(user, "a.txt", "a\n", { pages: "1" })).text).toContain("Use offset and limit");
  expect((await reading(user, "a.bin", Buffer.from([0, 1, 2, 3, 255, 0, 0, 7]))).text).toContain("binary file");
});

test("CSV and HTML read as Markdown, or as written for editing", async () => {
  const user = newUser();
  user.write("a.csv", "Name;Betrag\r\nTee;1,50\r\n");
  expect((await user.do("read_file", { path: "a.csv" })).stdout).toBe(
    "| Name | Betrag |\n| --- | --- |\n| Tee | 1,50 |\n",
  );
  const page = "<style>p{}</style><h1>Hi</h1>";
  expect((await reading(user, "a.html", page)).text).toMatch(/raw: true.*\n# Hi$/);
  expect((await reading(user, "a.html", page, { raw: true })).text).toBe(page);
  expect((await reading(user, "b.csv", 'a,b\n"open,2\n')).text).toContain(
    'row 2 has a quote mark that is not closed, or that text follows.]\na,b\n"open',
  );
  expect((await reading(user, "export.xls", "<table><tr><td>a<td>b</table>")).text).toContain("| a | b |");
});

test.each([
  ["<p>one\n  two<p> three<br> four", "one two\n\nthree\nfour"],
  ['<ol start="3"><li>a<ul><li>b</ul><li><b>c </b>d</ol>', "3. a\n   - b\n4. **c** d"],
  [
    '<a href="/x">go</a> <a href="javascript:x()">no</a><img src="data:,x" alt="map">',
    "[go](https://example.com/x) no![map]()",
  ],
  ['<pre><code class="language-js">if (a)\n  b &lt; c</code></pre>', "```js\nif (a)\n  b < c\n```"],
  ['<table><tr><td rowspan="2">a<td>b<tr><td>c</table>', "| a | b |\n| --- | --- |\n|  | c |"],
  ['<script>x</script><p hidden>y</p><p style="display: none">z</p>10<sup>3</sup>', "10^3"],
])("HTML keeps its structure: %s", (html, markdown) => {
  expect(htmlToMarkdown(html, { base: "https://example.com/" })).toBe(markdown);
});

test("a page that never closes its tags keeps all its words", () => {
  expect(htmlToMarkdown("<p><font>word".repeat(20_000)).match(/^word$/gm)).toHaveLength(20_000);
});

test("a conversion is kept until its file changes", async () => {
  const user = newUser();
  const path = user.write("a.csv", "one");
  await until(() => Date.now() - statSync(path).ctimeMs > 100);
  const cache = createFileCache(() => 1);
  let made = 0;
  const get = () => cache.get([path], {}, async () => ++made);
  expect([await get(), await get()]).toEqual([1, 1]);
  user.write("a.csv", "two");
  expect(await get()).toBe(2);
});
