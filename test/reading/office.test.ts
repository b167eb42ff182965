import { expect, test } from "bun:test";
import fc from "fast-check";
import PptxGenJS from "pptxgenjs";
import { columnName, columnNumber, shiftFormula } from "../../src/actions/documents/office/cells.ts";
import { toMarkdown } from "../../src/actions/documents/read/markdown.ts";
import { Failure } from "../../src/host/failure.ts";
import { newUser } from "../support/user.ts";
import { reading, relationships, run, word, workbook, zip } from "./samples.ts";

const deleted = (text) => `<w:del w:author="Legal"><w:r><w:delText>${text}</w:delText></w:r></w:del>`;

test("tracked changes read as accepted, and are shown on request", async () => {
  const user = newUser();
  const file = word(
    `<w:p>${run("Pay in ")}${deleted("30")}<w:ins w:author="Legal">${run("45")}</w:ins>${run(" days.")}</w:p>` +
      `<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>${run("One ")}</w:p><w:p>${run("sentence.")}</w:p>` +
      `<w:tbl><w:tr><w:tc><w:p>${run("kept")}</w:p></w:tc></w:tr>` +
      `<w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>${deleted("gone")}</w:p></w:tc></w:tr></w:tbl>`,
  );
  const accepted = await reading(user, "a.docx", file);
  expect(accepted.text).toEndWith("Pay in 45 days.\n\nOne sentence.\n\n| kept |\n| --- |");
  expect(accepted.text).toContain("changes: true");
  const shown = await reading(user, "a.docx", file, { changes: true });
  expect(shown.text).toContain("Pay in {--30--}{>>Legal<<}{++45++}{>>Legal<<} days.");
  expect(shown.text).toContain("{--gone--}");
});

test("clauses carry the numbers that Word shows", async () => {
  const level = (at, format, text) =>
    `<w:lvl w:ilvl="${at}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
  const numbering =
    `<w:abstractNum w:abstractNumId="0">${level(0, "upperRoman", "%1.")}${level(1, "lowerLetter", "%1(%2)")}</w:abstractNum>` +
    '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="0"/>' +
    '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride></w:num>';
  const item = ([list, at]) =>
    `<w:p><w:pPr><w:numPr><w:ilvl w:val="${at}"/><w:numId w:val="${list}"/></w:numPr></w:pPr>${run("x")}</w:p>`;
  const body = ["10", "11", "11", "10", "11", "20", "20"].map(item).join("");
  const { text } = await reading(newUser(), "a.docx", word(body, { numbering }));
  expect(text).toBe("I. x\n   I(a) x\n   I(b) x\nII. x\n   II(a) x\nIX. x\nX. x");
});

test("a Word file gives its header, comments, text boxes and content controls, once each", async () => {
  const box = `<w:txbxContent><w:p>${run("Boxed")}</w:p></w:txbxContent>`;
  const body =
    `<w:sdt><w:sdtContent><w:p>${run("Fee")}<w:r><w:commentReference w:id="0"/></w:r></w:p></w:sdtContent></w:sdt>` +
    `<w:p><w:r><mc:AlternateContent><mc:Choice><w:drawing>${box}</w:drawing></mc:Choice>` +
    `<mc:Fallback><w:pict>${box}</w:pict></mc:Fallback></mc:AlternateContent></w:r></w:p>`;
  const parts = {
    header: `<w:p>${run("Draft")}</w:p>`,
    comments: `<w:comment w:id="0" w:author="Legal"><w:p>${run("Too high")}</w:p></w:comment>`,
  };
  const { text } = await reading(newUser(), "no-extension", word(body, parts));
  expect(text).toBe("Header: Draft\n\nFee[^c0]\n\nBoxed\n\n[^c0]: Comment by Legal: Too high");
});

const budget = () =>
  workbook(
    {
      Intro: [["Read me"]],
      "Q1 '26": [
        ["Day", "Cost", "Share", "Zip", "Twice"],
        [
          new Date("2026-01-31"),
          0.1 + 0.2,
          0.125,
          1234,
          { formula: "B2*2", result: 0.6, shareType: "shared", ref: "E2:E3" },
        ],
        [new Date("2026-02-01T09:30Z"), 5, true, "a|b", { sharedFormula: "E2", result: 10 }],
        [{ formula: "SUM(B2:B3)" }],
      ],
    },
    (book) => {
      const sheet = book.worksheets[1];
      sheet.getCell("C2").numFmt = "0.0%";
      sheet.getCell("D2").numFmt = "00000";
      sheet.getCell("B3").numFmt = '#,##0.00 "€"';
      sheet.getCell("B3").note = "Estimate";
      sheet.getCell("B3").name = "Rent";
    },
  );

test("a workbook shows addresses, dates, and formulas with their values", async () => {
  const user = newUser();
  user.write("a.xlsx", await budget());
  const { stdout } = await user.do("read_file", { path: "a.xlsx" });
  expect(stdout).toContain("| 1 | Read me |");
  expect(stdout).toContain("| 2 | 2026-01-31 | 0.3 | 12.5% | 01234 | 0.6 {=B2*2} |");
  expect(stdout).toContain("| 3 | 2026-02-01 09:30:00 | 5 € | TRUE | a\\|b | 10 {=B3*2} |");
  expect(stdout).toContain("| 4 | [not computed] {=SUM(B2:B3)} |");
  expect(stdout).toContain("Comment at B3: Estimate");
});

test("a range is a sheet, cells or a defined name", async () => {
  const [user, file] = [newUser(), await budget()];
  const read = async (range) => (await reading(user, "a.xlsx", file, { range })).text;
  expect(await read("'Q1 ''26'!B2:B2")).toEndWith("|  | B |\n| --- | --- |\n| 2 | 0.3 |");
  expect(await read("rent")).toContain("| 3 | 5 € |");
  expect(await read("intro")).not.toContain("Cost");
  expect(await read("Q2")).toContain("Cells Q2:Q2 of sheet Intro are empty");
  expect(await read("Totals")).toContain("Give a sheet (Intro, Q1 '26)");
});

test("a workbook with prefixes, inline text, no addresses and the 1904 calendar reads the same", async () => {
  const file = zip({
    "_rels/.rels": relationships({ officeDocument: "/xl/workbook.xml" }),
    "xl/_rels/workbook.xml.rels": relationships({ worksheet: "/xl/one.xml", styles: "styles.xml" }),
    "xl/workbook.xml":
      '<x:workbook><x:workbookPr date1904="1"/><x:sheets><x:sheet name="S" r:id="worksheet"/></x:sheets></x:workbook>',
    "xl/styles.xml": '<x:styleSheet><x:cellXfs><x:xf numFmtId="0"/><x:xf numFmtId="14"/></x:cellXfs></x:styleSheet>',
    "xl/one.xml":
      "<x:worksheet><x:sheetData><x:row><x:c t='inlineStr'><x:is><x:r><x:t>R&amp;</x:t></x:r><x:r><x:t>D</x:t></x:r>" +
      '<x:rPh><x:t>sound</x:t></x:rPh></x:is></x:c><x:c/><x:c s="1"><x:v>366</x:v></x:c></x:row></x:sheetData></x:worksheet>',
  });
  expect((await reading(newUser(), "a.xlsx", file)).text).toEndWith(
    "|  | A | C |\n| --- | --- | --- |\n| 1 | R&D | 1905-01-01 |",
  );
});

test("a copied formula moves only its relative references", () => {
  expect(shiftFormula(`LOG10(A1)+$B$2+C$3&"A1"&'Q1'!Z9+SUM(A:A,T[Q1])`, 1, 1)).toBe(
    `LOG10(B2)+$B$2+D$3&"A1"&'Q1'!AA10+SUM(B:B,T[Q1])`,
  );
  const column = fc.integer({ min: 1, max: 16_384 });
  fc.assert(
    fc.property(column, (number) => columnNumber(`${columnName(number)}7`) === number),
    { seed: 1 },
  );
});

test("slides give their tables, chart data and notes, and can be picked", async () => {
  const deck = new PptxGenJS();
  deck.addSlide().addText("Opening", { x: 1, y: 1 });
  const slide = deck.addSlide().addTable([
    ["Firm", "Staff"],
    ["North", "12"],
  ]);
  slide.addChart("bar", [{ name: "Sales", labels: ["Q1", "Q2"], values: [3, 4.5] }], { x: 1, y: 3 });
  slide.addNotes("Say it slowly");
  const { text } = await reading(newUser(), "a.pptx", await deck.write({ outputType: "nodebuffer" }), { pages: 2 });
  expect(text).toStartWith("## Slide 2 of 2");
  for (const part of ["| North | 12 |", "|  | Sales |", "| Q2 | 4.5 |", "Notes: Say it slowly"])
    expect(text).toContain(part);
  expect(text).not.toContain("Opening");
});

test("an archive is listed without being unpacked", async () => {
  const { text } = await reading(
    newUser(),
    "a.zip",
    zip({ "docs/Résumé.txt": "hello", "b.bin": new Uint8Array(2048) }),
  );
  expect(text).toContain("| docs/Résumé.txt | 5 B |\n| b.bin | 2.0 KB |");
});

const compound = (stream) => Buffer.concat([Buffer.from("d0cf11e0a1b11ae1", "hex"), Buffer.from(stream, "utf16le")]);

function claimingSize(size) {
  const bytes = Buffer.from(word("<w:p/>"));
  bytes.writeUInt32LE(size, bytes.lastIndexOf("PK\x01\x02") + 24);
  return bytes;
}

test.each([
  ["a.docx", compound("EncryptedPackage"), "password-protected"],
  ["a.doc", compound("WordDocument"), "legacy Word 97-2003"],
  ["a.xlsx", compound("Workbook"), "legacy Excel 97-2003"],
  ["a.xlsx", "name,amount\n", "not an Office file inside"],
  ["a.docx", word("<w:p/>").slice(0, 200), "cut-off download"],
  ["a.docx", word("<w:p><w:r></w:p>"), "not well-formed"],
  ["a.docx", word("<w:p>".repeat(50_000) + "</w:p>".repeat(50_000)), "not well-formed"],
  ["a.docx", claimingSize(10), "does not unpack"],
  ["a.docx", claimingSize(2 ** 31), "limit"],
  ["a.odt", zip({ mimetype: "" }), "OpenDocument"],
])("an unreadable %s names the cause (%#)", async (name, content, cause) => {
  const { status, text } = await reading(newUser(), name, content);
  expect(status).toBe("failed");
  expect(text).toContain(cause);
});

test("a changed byte gives the same text or a clear error, never another text", async () => {
  const whole = word(`<w:p>${run("Pay 1,000 within thirty days.")}</w:p>`);
  const property = fc.asyncProperty(fc.nat(whole.length - 1), fc.nat(255), async (at, byte) => {
    const result = await toMarkdown({ bytes: whole.with(at, byte), name: "a.docx" }).catch((error) => error);
    return result === "Pay 1,000 within thirty days." || result instanceof Failure;
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
