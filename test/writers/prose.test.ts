import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { newUser } from "../support/user.ts";
import {
  partOf,
  partsOf,
  pdfText,
  printed,
  proved,
  refused,
  run,
  squeezed,
  withOffice,
  withPoppler,
  wordBoxes,
} from "./programs.ts";
import { PICTURE } from "./samples.ts";

const REPORT = `# Annual report

Sales rose **18%** at R&amp;D <Labs>; see [the site](https://example.com/a_(b)?c=1&d=2). Ελλάδα → Привет.

1. First
   - Nested
2. Second

Between.

1. Again

![A chart](my%20chart.png)

| Item | Amount |
|---|---|
${Array.from({ length: 70 }, (_, i) => `| Row ${i} | ${i}.50 |`).join("\n")}

<!-- pagebreak -->

## Appendix
`;

async function report(user, action, path) {
  user.write("my chart.png", PICTURE);
  const { code, stderr } = await user.do(action, {
    path,
    markdown: REPORT,
    header: "Confidential",
    footer: "Northwind",
  });
  expect([code, stderr]).toEqual([0, ""]);
}

async function expectReport(user, pdf) {
  const pages = (await pdfText(user, pdf, "-layout")).split("\f").slice(0, -1).map(squeezed);
  expect(pages[0]).toContain(
    "Sales rose 18% at R&D <Labs>; see the site. Ελλάδα → Привет. 1. First – Nested 2. Second Between. 1. Again",
  );
  for (const [i, page] of pages.entries()) {
    expect(page).toStartWith("Confidential");
    expect(page.replaceAll(" ", "")).toEndWith(`Northwind${i + 1}/${pages.length}`);
  }
  expect(pages[1]).toStartWith("Confidential Item Amount Row");
  expect(pages.join(" ").match(/Row \d+ \d+\.50/g)).toHaveLength(70);
  expect(pages.at(-1)).toStartWith("Confidential Appendix");
  expect(await run(user, "pdfinfo", "-url", pdf)).toContain("https://example.com/a_(b)?c=1&d=2");
  expect(await run(user, "pdfimages", "-list", pdf)).toContain("image");
}

withOffice("a Word report has real styles and lists, a table that repeats its header, and page numbers", async () => {
  const user = newUser();
  await report(user, "create_docx", "report");
  await expectReport(user, await printed(user, "report.docx"));
  const xml = partOf(user, "report.docx", "word/document.xml");
  for (const markup of ['<w:pStyle w:val="Heading1"/>', "<w:numPr>", "<w:tblHeader/>"]) expect(xml).toContain(markup);
});

withPoppler("a PDF report has the same, with every font embedded", async () => {
  const user = newUser();
  await report(user, "create_pdf", "report.pdf");
  await expectReport(user, "report.pdf");
  const fonts = (await run(user, "pdffonts", "report.pdf")).trim().split("\n").slice(2);
  expect(fonts.length).toBeGreaterThan(1);
  for (const font of fonts) expect(font).toMatch(/Identity-H\s+yes/);
});

withPoppler("whatever the text, a PDF holds all of it within the margins", async () => {
  const user = newUser();
  const word = fc.oneof(
    { arbitrary: fc.stringMatching(/^[a-zéñжω]{1,12}$/), weight: 30 },
    fc.stringMatching(/^[mw]{90,200}$/),
  );
  const words = fc.array(word, { minLength: 1, maxLength: 120, size: "max" }).map((each) => each.join(" "));
  const block = fc.tuple(fc.constantFrom("@", "## @", "- > @", "| k | q |\n|-|-|\n| @ | @ |", "```\n@\n```"), words);
  const letters = (text) => text.replace(/[^a-jl-pr-zéñжω]/g, "").length;
  await fc.assert(
    fc.asyncProperty(fc.array(block, { minLength: 1, maxLength: 8 }), async (blocks) => {
      const markdown = blocks.map(([form, text]) => form.replaceAll("@", text)).join("\n\n");
      await proved(user, "create_pdf", { path: "a.pdf", markdown });
      const boxes = (await wordBoxes(user, "a.pdf")).flat().filter(({ text }) => letters(text) > 0);
      expect(
        boxes.filter(({ left, right, top, bottom }) => left < 63 || right > 532.5 || top < 60 || bottom > 781),
      ).toEqual([]);
      expect(letters(boxes.map(({ text }) => text).join(""))).toBe(letters(markdown));
    }),
    { seed: 7, numRuns: 15, endOnFailure: true },
  );
});

test.skipIf(!existsSync("/usr/share/fonts/opentype/noto") || !Bun.which("pdftotext"))(
  "other scripts use a system font, in their own direction",
  async () => {
    const user = newUser();
    await proved(user, "create_pdf", { path: "a.pdf", markdown: "季度销售报告\n\nשלום 2027 עולם" });
    expect(await pdfText(user, "a.pdf")).toContain("季度销售报告");
    expect(await run(user, "pdffonts", "a.pdf")).toContain("CJKsc");
    const [[, ...hebrew]] = await wordBoxes(user, "a.pdf");
    expect(hebrew.toSorted((a, b) => b.left - a.left).map(({ text }) => text)).toEqual(["םולש", "2027", "םלוע"]);
  },
);

test("a character that no font has is an error that names it", async () => {
  expect(await refused(newUser(), "create_pdf", { path: "a.pdf", markdown: "Fine \u{10fffd}" })).toContain("U+10FFFD");
});

test("a Markdown file converts, with its pictures beside it and its wrapped lines joined", async () => {
  const user = newUser();
  const line = "This line was wrapped by an editor at about seventy characters, and";
  user.write("notes/pic.png", PICTURE);
  user.write(
    "notes/a.md",
    Buffer.from(
      `\ufeff# Café\r\n\r\n${line}\r\n\u001b[32mgoes on\u0007.\r\n\r\n12 Main St\r\nLyon\r\n\r\n![](pic.png)`,
      "utf16le",
    ),
  );
  await proved(user, "create_docx", { path: "a.docx", source: "notes/a.md" });
  expect(partOf(user, "a.docx", "word/document.xml").match(/<w:br\/>/g)).toHaveLength(1);
  expect(Object.keys(partsOf(user, "a.docx")).some((name) => name.endsWith(".png"))).toBe(true);
  expect((await user.act("read_file", { path: "a.docx" })).text).toContain(`${line} goes on.`);
});

test.skipIf(!Bun.which("convert"))("a WebP picture is converted, and a photo is turned upright", async () => {
  const user = newUser();
  await run(user, "convert", "-size", "40x20", "xc:red", "a.webp");
  await run(user, "convert", "-size", "40x20", "xc:red", "b.jpg");
  const photo = Buffer.from(await Bun.file(user.path("b.jpg")).bytes());
  const turned = Buffer.from("ffe100224578696600004d4d002a00000008000101120003000000010006000000000000", "hex");
  user.write("b.jpg", Buffer.concat([photo.subarray(0, 2), turned, photo.subarray(2)]));
  await proved(user, "create_pdf", { path: "a.pdf", markdown: "![](a.webp) ![](b.jpg)" });
  expect(squeezed(await run(user, "pdfimages", "-list", "a.pdf"))).toMatch(/image 40 20 .* image 20 40 /);
});

test("a picture is never fetched, and passes the gate like any read", async () => {
  const user = newUser();
  const make = (source) => refused(user, "create_docx", { path: "a.docx", markdown: `![](${source})` });
  expect(await make("https://example.invalid/a.png")).toContain("Download it first");
  expect(await make(user.write(join(user.data, "a.png"), PICTURE))).toContain("closed");
  expect(await make("missing.png")).toContain("There is no");
  expect(await make(user.write("text.png", "not a picture"))).toContain("cannot be used as a picture");
});

test.each([
  [{ path: "a.txt", markdown: "x" }, "cannot be named a.txt"],
  [{ path: "a.pdf" }, "Give either markdown"],
  [{ path: "a.pdf", markdown: "| a |\n|-|\n| 1 | 2 |" }, "more cells than its header"],
  [{ path: "a.pdf", markdown: `${">".repeat(12)} deep` }, "nest at most"],
  [{ path: "a.pdf", markdown: `|${" 123456789 |".repeat(20)}\n|${"-|".repeat(20)}` }, "too wide"],
])("%j is refused with its cause", async (input, cause) => {
  expect(await refused(newUser(), "create_pdf", input)).toContain(cause);
});
