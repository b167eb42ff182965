import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import ExcelJS from "exceljs";
import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { newUser } from "../support/user.ts";
import { changedParts, convert, partOf, partsOf, proved, refused, sheetsOf, withOffice } from "./programs.ts";
import { budgetFile, formula, number, rows, text } from "./samples.ts";

const open = (user, path) => new ExcelJS.Workbook().xlsx.load(readFileSync(user.path(path)));
const create = (user, rows, columns) =>
  proved(user, "create_xlsx", { path: "a.xlsx", sheets: [{ name: "A", columns, rows }] });
const edit = (user, input) => proved(user, "edit_xlsx", { path: "b.xlsm", sheet: "Budget", ...input });
const sheet = (user, n) => partOf(user, "b.xlsm", `xl/worksheets/sheet${n}.xml`);

function withBudget(options) {
  const user = newUser();
  user.write("b.xlsm", budgetFile(options));
  return user;
}

withOffice("receipts saved as they are read make a typed workbook with links and a right total", async () => {
  const user = newUser();
  const columns = [
    "Date",
    "Vendor",
    { header: "Net", format: "$#,##0.00", total: true },
    { header: "Gross", format: "$#,##0.00", formula: "=C{row}*1.2", total: true },
    "Receipt",
  ];
  expect((await user.do("create_xlsx", { path: "e.xlsx", sheets: [{ name: "Expenses", columns }] })).code).toBe(0);
  const receipt = (i) => [
    `2026-03-${String((i % 28) + 1).padStart(2, "0")}`,
    `Shop ${i}`,
    100 + i,
    null,
    { value: `r${i}.pdf`, link: `receipts/r${i}.pdf` },
  ];
  for (let from = 0; from < 40; from += 10) {
    await proved(user, "edit_xlsx", {
      path: "e.xlsx",
      add_rows: Array.from({ length: 10 }, (_, i) => receipt(from + i)),
    });
  }
  const [lines] = await sheetsOf(user, "e.xlsx", "Expenses");
  expect(lines).toHaveLength(42);
  expect(lines[1]).toBe("2026-03-01|Shop 0|$100.00|$120.00|r0.pdf");
  expect(lines.slice(-2)).toEqual(["2026-03-12|Shop 39|$139.00|$166.80|r39.pdf", "Total||$4,780.00|$5,736.00|"]);
  const [stored] = (await open(user, "e.xlsx")).worksheets;
  expect(stored.getCell("C42").value).toEqual({ formula: "SUM(C2:C41)", result: 4780 });
  expect(stored.getCell("A41").value).toEqual(new Date("2026-03-12"));
  expect(stored.getCell("E41").formula).toContain("receipts/r39.pdf");
  expect(stored.getCell("B41").font.bold).toBeFalsy();
  expect(stored.views[0]).toMatchObject({ state: "frozen", ySplit: 1 });
  expect(stored.autoFilter).toBe("A1:E41");
});

test("text stays text, in a new workbook and in an edited one", async () => {
  const user = newUser();
  const texts = ["=1+1", "+SUM(A1)", "@x", "007", "2026-02-30", "_x0041_", " <a> & 'b' ", "1234567890123456789"];
  expect(await create(user, [texts])).toContain("Kept as text");
  await proved(user, "edit_xlsx", { path: "a.xlsx", add_rows: [texts] });
  expect(partOf(user, "a.xlsx", "xl/worksheets/sheet1.xml")).not.toContain("<f");
  const { text } = await user.act("read_file", { path: "a.xlsx" });
  for (const each of texts) expect(text.split(each.trim())).toHaveLength(3);
});

withOffice("stored results agree with LibreOffice's own", async () => {
  const user = newUser();
  const data = [
    ["a", 3, "2026-01-31"],
    ["b", 4.5, "2026-02-28"],
    ["a", -2, "2026-06-15"],
    ["c", 10, "2025-12-01"],
  ];
  const formulas =
    `SUM(B1:B4)/3 AVERAGE(B:B) SUMIF(A1:A4,"a",B1:B4) COUNTIFS(A1:A4,"a",B1:B4,">0") VLOOKUP("b",A1:B4,2,FALSE)
    INDEX(A1:A4,MATCH(MAX(B1:B4),B1:B4,0)) ROUND(1.005,2) IF(B3<0,"loss","gain") SUMPRODUCT((A1:A4="a")*B1:B4) SUM(B1:B4*B1:B4)
    C2-C1 EOMONTH(C1,1) YEAR(C4) TEXT(C1,"mmm-yy") PMT(0.05/12,60,1000) NPV(0.1,B1:B4) IFS(B1>5,1,TRUE,2) TEXTJOIN("-",TRUE,A1:A4)
    STDEV.S(B1:B4) MAXIFS(B1:B4,A1:A4,"a") -B1^2 B1*10% UPPER(A1)&LEN(A2) MOD(B3,3) SUBTOTAL(9,B1:B4) SUM(OFFSET(B1,1,0,2,1))
    NETWORKDAYS(C1,C2) MEDIAN(B1:B4) SUMPRODUCT(--(B1:B4>0),B1:B4) SUM(IF(B1:B4>0,B1:B4))`.split(/\s+/);
  const result = await create(
    user,
    formulas.map((formula, i) => [...(data[i] ?? [null, null, null]), { formula }]),
  );
  expect(result).toContain(`Computed ${formulas.length} formulas`);
  // Without the stored results, LibreOffice has to compute each.
  const bare = partOf(user, "a.xlsx", "xl/worksheets/sheet1.xml").replace(/(?<=<\/f>)<v>.*?<\/v>/g, "");
  user.write("bare.xlsx", zipSync({ ...partsOf(user, "a.xlsx"), "xl/worksheets/sheet1.xml": strToU8(bare) }));
  const theirs = join(await convert(user, "xlsx", "bare.xlsx"), "bare.xlsx");
  const results = (path) =>
    Array.from(partOf(user, path, "xl/worksheets/sheet1.xml").matchAll(/<\/f><v>(.*?)</g), ([, v], i) => [
      formulas[i],
      Number.isNaN(+v) ? v : +(+v).toPrecision(11),
    ]);
  expect(results("a.xlsx")).toHaveLength(formulas.length);
  expect(results("a.xlsx")).toEqual(results(theirs));
});

withOffice("a formula that cannot be computed is left for Excel, with all that depends on it", async () => {
  const user = newUser();
  const result = await create(user, [
    [2, 3, { formula: "=IFERROR(AGGREGATE(9,6,A1:B1),0)" }, { formula: "=C1*2" }, { formula: "=A1*2" }],
  ]);
  expect(result).toContain("Left 2 formulas for Excel to calculate on opening: A!C1 uses AGGREGATE");
  expect(partOf(user, "a.xlsx", "xl/workbook.xml")).toContain('fullCalcOnLoad="1"');
  expect(await sheetsOf(user, "a.xlsx", "A")).toEqual([["2|3|5|10|4"]]);
});

test.each([
  "SUMPRODUCT(--ISNUMBER(A1:B1))",
  "IFERROR(SUM(LEN(A1:B1)),0)",
  "SUM(SUMIF(A1:B1,{2,3}))",
  "SUMPRODUCT(-(A1:B1>0))",
  "SUMPRODUCT(COUNTIF(A1:B1,A1:B1))",
  'IFERROR(INDIRECT("A!A1"),0)',
  'COUNTIF(A1:B9,"<>x")',
  'TEXT(2.675,"0.00")',
])("%s, which the formula library gets wrong, is left for Excel", async (formula) => {
  expect(await create(newUser(), [[2, 3, { formula }]])).toContain("Left 1 formula");
});

test("a long chain of formulas is computed from whichever end", async () => {
  const chain = Array.from({ length: 5000 }, (_, i) => [{ formula: `=A${i + 2}+1` }]);
  expect(await create(newUser(), chain)).toContain("A!A1 = 5000");
});

test.each([
  [[{ rows: [[{ formula: "=SUM(A2;" }]] }], "is not valid"],
  [[{ rows: [[{ formula: "=SEQUENCE(3)" }]] }], "block of values"],
  [[{ name: "a/b" }], "sheet name"],
  [[{ name: "a" }, { name: "A" }], "Two sheets"],
  [[{ columns: ["a"], rows: [[1, 2]] }], "2 cells for 1 column"],
  [[{ columns: [{ header: "a", format: "currency" }] }], "not a number format"],
])("the sheets %j are refused with the cause", async (sheets, cause) => {
  expect(await refused(newUser(), "create_xlsx", { path: "a.xlsx", sheets })).toContain(cause);
});

withOffice(
  "one cell of a macro workbook changes only the parts that hold it and its results, and can be undone",
  async () => {
    const user = withBudget();
    const [original, before] = [readFileSync(user.path("b.xlsm")), partsOf(user, "b.xlsm")];
    expect((await user.do("edit_xlsx", { path: "b.xlsm", cells: { "Budget!B3": 1000 } })).code).toBe(0);
    expect(changedParts(before, partsOf(user, "b.xlsm"))).toEqual([
      "xl/worksheets/sheet1.xml",
      "xl/worksheets/sheet2.xml",
    ]);
    expect(sheet(user, 1)).toContain('<c r="D3" s="1"><f t="shared" si="0"></f><v>950</v></c>');
    expect(sheet(user, 2)).toMatch(/<v>625<\/v>.*<v>1000<\/v>/);
    const [budget] = await sheetsOf(user, "b.xlsm", "Budget");
    expect(budget[4]).toBe("Total|1400.00|150.00|1250.00|");
    await user.mori("undo");
    expect(readFileSync(user.path("b.xlsm"))).toEqual(original);
  },
);

withOffice("a month goes in above the total, and the sums, names and chart take it in", async () => {
  const user = withBudget();
  const before = partsOf(user, "b.xlsm");
  expect(await edit(user, { add_rows: [["Apr", 400, 70]] })).toContain(
    "Budget!B6, Budget!C6, Budget!D6, the name Income",
  );
  const changed = changedParts(before, partsOf(user, "b.xlsm"));
  for (const part of ["xl/vbaProject.bin", "xl/worksheets/sheet3.xml", "xl/styles.xml"])
    expect(changed).not.toContain(part);
  const [budget, summary] = await sheetsOf(user, "b.xlsm", "Budget", "Summary");
  expect(budget.slice(3)).toEqual([
    "Mar|300.00|60.00|240.00|450.00",
    "Apr|400.00|70.00|330.00|780.00",
    "Total|1000.00|220.00|780.00|",
    "In euros||||",
  ]);
  expect(summary).toEqual(["Rate|0.50", "Tax|390.00", "Best|400.00"]);
  expect(sheet(user, 2)).toContain("<f>Budget!D6*Rate</f><v>390</v>");
  expect(sheet(user, 1)).toContain('<mergeCell ref="A7:D7"/>');
  expect(partOf(user, "b.xlsm", "xl/charts/chart1.xml")).toContain("Budget!$B$2:$B$5");
  expect(partOf(user, "b.xlsm", "xl/drawings/drawing1.xml")).toContain("<xdr:row>9<");
  expect(
    JSON.stringify(Object.keys(partsOf(user, "b.xlsm"))) +
      partOf(user, "b.xlsm", "[Content_Types].xml") +
      partOf(user, "b.xlsm", "xl/_rels/workbook.xml.rels"),
  ).not.toContain("calcChain");
});

test("overwriting the first of a shared formula spells out the others", async () => {
  const user = withBudget();
  await edit(user, { cells: { D2: 1, Rate: 0.25 } });
  expect(sheet(user, 1)).toContain('<c r="D4" s="1"><f>B4-C4</f><v>240</v></c>');
  expect(sheet(user, 2)).toContain("<v>97.75</v>");
});

test("a result that cannot be recomputed is removed, not left stale", async () => {
  const user = withBudget({
    summary: rows([
      formula("A1", "MyMacro(Budget!B2)", 7),
      formula("B1", "A1+1", 8),
      formula("C1", "MyMacro(1)", 9),
      formula("D1", "SUM(Budget:Notes!B2)", 100),
    ]),
  });
  expect(await edit(user, { cells: { B2: 5 } })).toContain("Left 2 formulas");
  expect(sheet(user, 2).match(/<v>.*?<\/v>/g)).toEqual(["<v>9</v>", "<v>5</v>"]);
  expect(partOf(user, "b.xlsm", "xl/workbook.xml")).toContain('</definedNames><calcPr fullCalcOnLoad="1"/>');
});

test("a table grows with its rows, and formulas that name its columns follow", async () => {
  const twice = "Sales[[#This Row],[Units]]*2";
  const user = withBudget({
    budget: rows(
      [text("A1", "Units"), text("B1", "Twice")],
      [number("A2", 1), formula("B2", twice, 2)],
      [number("A3", 2), formula("B3", twice, 4)],
    ),
    summary: rows([formula("A1", "SUM(Sales[Twice])", 6)]),
    table: {
      attributes: ' id="1" name="Sales" displayName="Sales" ref="A1:B3"',
      content:
        '<autoFilter ref="A1:B3"/><tableColumns><tableColumn id="1" name="Units"/><tableColumn id="2" name="Twice"/></tableColumns>',
    },
  });
  await edit(user, { add_rows: [[10]] });
  expect(partOf(user, "b.xlsm", "xl/tables/table1.xml").match(/A1:B4/g)).toHaveLength(2);
  expect(sheet(user, 2)).toContain("<v>26</v>");
  expect(await refused(user, "edit_xlsx", { path: "b.xlsm", cells: { "Budget!A1": "Count" } })).toContain(
    "names a column",
  );
});

test("a date gets a date format, and the workbook's own calendar", async () => {
  const user = withBudget({ settings: '<workbookPr date1904="1"/>' });
  await edit(user, { cells: { G9: "2026-04-01", G10: { value: 0.25, format: "0.0%" } } });
  const { text } = await user.act("read_file", { path: "b.xlsm" });
  expect(text).toContain("2026-04-01");
  expect(text).toContain("25%");
});

test("whatever is set and added, the stored total is that of the rows", async () => {
  const user = newUser();
  const amount = fc.integer({ min: -999, max: 999 });
  const step = fc.oneof(
    fc.record({ add: fc.array(amount, { minLength: 1, maxLength: 3 }), after: fc.option(fc.nat()) }),
    fc.record({ set: amount, at: fc.nat() }),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 4 }), async (steps) => {
      const amounts = [1, 2];
      await create(
        user,
        amounts.map((each) => ["x", each]),
        ["Item", "Amount", { header: "Triple", formula: "=B{row}*3", total: true }],
      );
      for (const { add, after, set, at } of steps) {
        const index = (at ?? after ?? amounts.length - 1) % amounts.length;
        const input = add
          ? { add_rows: add.map((each) => ["y", each]), after_row: after === null ? undefined : index + 2 }
          : { cells: { [`B${index + 2}`]: set } };
        await proved(user, "edit_xlsx", { path: "a.xlsx", ...input });
        if (add) amounts.splice(index + 1, 0, ...add);
        else amounts[index] = set;
      }
      const [stored] = (await open(user, "a.xlsx")).worksheets;
      const results = amounts.map((_, i) => stored.getCell(i + 2, 3).result);
      expect(results).toEqual(amounts.map((each) => each * 3));
      expect(stored.getCell(amounts.length + 2, 3).result).toBe(results.reduce((a, b) => a + b));
    }),
    { seed: 4, numRuns: 15 },
  );
});

test("a workbook that is open in Excel is left alone", async () => {
  const user = withBudget();
  user.write("~$b.xlsm", "owner");
  expect(await refused(user, "edit_xlsx", { path: "b.xlsm", cells: { "Budget!B2": 1 } })).toContain("is open in Excel");
});

test.each([
  [{ cells: { B2: 1 } }, {}, "Say which sheet. The workbook has: Budget, Summary, Notes"],
  [{ cells: { "Budget!B2": 1, "Nope!A1": 1 } }, {}, 'no sheet "Nope"'],
  [{ cells: { "Budget!A1:B2": 1 } }, {}, "not one cell"],
  [{ cells: { "Budget!B6": 1 } }, {}, "Set Budget!A6"],
  [{ cells: { "Budget!A1": 1 } }, { budget: '<sheetData/><sheetProtection sheet="1"/>' }, "is locked"],
  [
    { sheet: "Budget", add_rows: [[1]] },
    {
      budget: rows(
        [number("A1", 1)],
        [formula("A2", "SUM(A1:A1)", 1)],
        [number("A3", 1)],
        [formula("A4", "SUM(A3:A3)", 1)],
      ),
    },
    "Set after_row",
  ],
])("the edit %j is refused with the cause", async (input, options, cause) => {
  expect(await refused(withBudget(options), "edit_xlsx", { path: "b.xlsm", ...input })).toContain(cause);
});

const CHART = "xl/charts/chart1.xml";

function withChartData() {
  const user = withBudget();
  const points = [100, 200, 300].map((value, i) => `<c:pt idx="${i}"><c:v>${value}</c:v></c:pt>`).join("");
  const chart = partOf(user, "b.xlsm", CHART)
    .replace("$B$2:$B$4", "$D$2:$D$4")
    .replace("</c:f>", `</c:f><c:numCache><c:formatCode>0.00</c:formatCode><c:ptCount val="3"/>${points}</c:numCache>`);
  user.write("b.xlsm", zipSync({ ...partsOf(user, "b.xlsm"), [CHART]: strToU8(chart) }));
  return user;
}

test("a chart's copy of its data follows the formulas and rows that it shows, and no other edit touches it", async () => {
  const user = withChartData();
  const chart = () => partOf(user, "b.xlsm", CHART);
  const points = () =>
    Array.from(chart().matchAll(/<c:pt idx="(\d)"><c:v>(.*?)</g), ([, at, value]) => `${at}:${value}`);
  const before = chart();
  await edit(user, { cells: { A2: "January" } });
  expect(chart()).toBe(before);
  await edit(user, { cells: { B3: 250 }, add_rows: [["Apr", 400, 70]] });
  expect(points()).toEqual(["0:60", "1:200", "2:240", "3:330"]);
  expect(chart()).toContain('<c:formatCode>0.00</c:formatCode><c:ptCount val="4"/>');
  await edit(user, { cells: { D3: { formula: '=INDIRECT("B3")' } } });
  expect(points()).toEqual(["0:60", "2:240", "3:330"]);
});

withOffice("a sheet is added and filled in one call, and the other sheets keep their bytes", async () => {
  const user = withBudget();
  const before = partsOf(user, "b.xlsm");
  const add_rows = [["Net", { formula: "=Budget!D5*Rate" }]];
  expect((await user.do("edit_xlsx", { path: "b.xlsm", add_sheet: "R&D", add_rows })).stdout).toContain("= 225");
  expect(changedParts(before, partsOf(user, "b.xlsm"))).toEqual([
    "[Content_Types].xml",
    "xl/_rels/workbook.xml.rels",
    "xl/workbook.xml",
    "xl/worksheets/sheet4.xml",
  ]);
  expect(await sheetsOf(user, "b.xlsm", "R&D")).toEqual([["Net|225"]]);
  expect(await refused(user, "edit_xlsx", { path: "b.xlsm", add_sheet: "budget" })).toContain("already");
  expect(await refused(user, "edit_xlsx", { path: "b.xlsm", add_sheet: "1/2" })).toContain("does not allow");
  const locked = withBudget({ settings: '<workbookProtection lockStructure="1"/>' });
  expect(await refused(locked, "edit_xlsx", { path: "b.xlsm", add_sheet: "May" })).toContain("protected");
});

test("the zeros that a library stores for formulas are not read, queried or added up as results", async () => {
  const user = newUser();
  const book = new ExcelJS.Workbook();
  book.calcProperties.fullCalcOnLoad = true;
  const placeholder = (formula) => ({ formula, result: 0 });
  book.addWorksheet("A").addRows([
    ["item", "net", "gross", "other"],
    ["tea", 2, placeholder("B2*2"), placeholder('INDIRECT("B2")')],
    ["air", 0, placeholder("B3*2")],
    ["cake", 3, placeholder("B4*2")],
    ["Total", null, placeholder("SUM(C2:C4)")],
  ]);
  user.write("a.xlsx", Buffer.from(await book.xlsx.writeBuffer()));
  expect(partOf(user, "a.xlsx", "xl/worksheets/sheet1.xml")).toContain("<f>B2*2</f><v>0</v>");

  const { stdout } = await user.do("read_file", { path: "a.xlsx" });
  for (const shown of ["4 {=B2*2}", "0 {=B3*2}", "[not computed] {=INDIRECT"]) expect(stdout).toContain(`| ${shown}`);
  const query = async (sql) => (await user.act("query_tables", { files: ["a.xlsx"], sql })).text;
  expect(await query("SELECT sum(gross) FROM a")).toContain("| 10 |");
  expect(await query("SELECT sum(other) FROM a")).toContain("without a stored value");
  expect(await proved(user, "edit_xlsx", { path: "a.xlsx", cells: { B4: 5 } })).toContain("A!C5 = 14");
});

test("a row that would land askew of data beside an empty margin is refused", async () => {
  const user = newUser();
  await create(user, [["Orders"], [null, "Item", "Count"], [null, "tea", 2]]);
  expect(await refused(user, "edit_xlsx", { path: "a.xlsx", add_rows: [["cake", 3]] })).toContain("column B");
  await proved(user, "edit_xlsx", { path: "a.xlsx", add_rows: [[null, "cake", 3]] });
});
