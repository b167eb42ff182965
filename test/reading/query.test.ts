import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import fc from "fast-check";
import { readFigure } from "../../src/actions/documents/query/numbers.ts";
import { until } from "../support/cleanup.ts";
import { newUser } from "../support/user.ts";
import { workbook } from "./samples.ts";

/** The result of a query on one file, whose table is `t`. */
async function query(content, sql, options = {}, user = newUser()) {
  const path = user.write(content[0] === 0x50 ? "t.xlsx" : "t.csv", content);
  return (await user.act("query_tables", { files: [{ path, ...options }], sql })).text;
}

const CLEAN = "zip,day,amount\n01234,2026-01-02,1234.50\n20500,2026-03-28,-0.25\n";
const ROWS =
  "| zip | day | amount |\n| --- | --- | --- |\n| 01234 | 2026-01-02 | 1234.5 |\n| 20500 | 2026-03-28 | -0.25 |\n\n2 rows";

test.each([
  ["clean", CLEAN],
  ["German", "zip;day;amount\r\n01234;02.01.2026;1.234,50 €\r\n20500;28.03.2026;-0,25 €\r\n"],
  ["American", 'zip, day, amount\n="01234", 1/2/2026, "$1,234.50"\n20500, 3/28/26, ($0.25)\n'],
  ["UTF-16", Buffer.from(`\ufeff${CLEAN.replaceAll(",", "\t")}`, "utf16le")],
  ["titled", `Sales, first quarter\nAccount:,4711\n\n${CLEAN}\nPrinted by the shop\n`],
  ["totalled", `${CLEAN}Total,,1234.25\n`],
  [
    "with units and a repeated header",
    "zip,day,amount\n,,EUR\n01234,2 Jan 2026,1 234.50\nzip,day,amount\n20500,28-Mar-26,0.25-\n",
  ],
  [
    "with a declared separator and empty columns",
    "sep=|\n|zip|day|amount|\n|01234|2026/1/2|1234.5|\n||||\n|20500|2026/3/28|−0.25|",
  ],
])("a %s file gives the same rows", async (_, content) => {
  expect(await query(content, "SELECT * FROM t")).toStartWith(ROWS);
});

test("what was left out is told with the answer, and a firm called Total is data", async () => {
  const user = newUser();
  const sql = "SELECT sum(cost) FROM t";
  expect(await query("firm,cost\nA,1\nB,2\nTotal,3\n", sql, {}, user)).toMatch(/\| 3 \|.*Left out as a total: row 4/s);
  expect(await query("firm,cost\nA,1\nTotal Gym,1\nTotal,29\nB,2\n", sql, {}, user)).toContain("| 33 |");
});

test.each([
  ["a;b\nx;1.234\n", "may be 1.234 or 1234", { decimal: "," }, "| x | 1234 |"],
  ['a,b\nx,"1,234"\n', "may be 1234 or 1.234", { decimal: "." }, "| x | 1234 |"],
  ["a,b\nx,01/02/2026\n", "may be 2026-02-01 or 2026-01-02", { dates: "mdy" }, "| x | 2026-01-02 |"],
  ["x,1\ny,2\n", "may be data or column names", { header: 0 }, "| x | 1 |"],
])("an ambiguity is named, and an option settles it: %j", async (content, message, options, row) => {
  const user = newUser();
  expect(await query(content, "SELECT a, b FROM t", {}, user)).toContain(message);
  expect(await query(content, "SELECT a, b FROM t", options, user)).toContain(row);
});

test("an ambiguous column does not stand in the way of the others", async () => {
  expect(await query("n,day\n5,01/02/2026\n", "SELECT sum(n) FROM t")).toContain("| 5 |");
});

test.each([
  ["a,b\nx,5\ny,about 7\nz,1\n", "'about 7' is not a number"],
  ["a,b\nx,$5\ny,€7\n", "'$5' is not a number"],
  ["a,b\nx,5\ny,1,234.50\nz,1\n", "row 3 has 3 cells where the header has 2"],
  ['a,b\n"x,5\ny,7\n', "row 2 has a quote mark"],
])("a sum is refused where it would be wrong: %j", async (content, message) => {
  expect(await query(content, "SELECT sum(b) FROM t")).toContain(message);
});

test("a single column with decimal commas is not taken for two", async () => {
  expect(await query("amount\n1,5\n2,25\n3\n", "SELECT sum(amount) FROM t")).toMatch(/\| 6\.75 \|/);
});

test("numbers read the same in every convention", () => {
  const amount = fc.integer({ min: -1e12, max: 1e12 }).map((cents) => cents / 100);
  const property = fc.property(
    amount,
    fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH", "en-IN", "sv-SE"),
    (value, locale) => {
      const figure = readFigure(value.toLocaleString(locale, { minimumFractionDigits: 2 }));
      expect([figure["."], figure[","]]).toEqual([value, value]);
    },
  );
  fc.assert(property, { seed: 1 });
});

test("two files of 80,000 rows reconcile to the cent, through the command", async () => {
  const user = newUser();
  const cents = fc.sample(fc.integer({ min: -5e7, max: 9e7 }), { seed: 1, numRuns: 80_000 });
  const lines = (mark) => cents.map((value, id) => `${id};${(value / 100).toFixed(2).replace(".", mark)}`);
  user.write("bank 2026.csv", ["id;amount", ...lines(",")].join("\n"));
  user.write("books.csv", ["id;amount", ...lines(".").toSpliced(777, 1)].join("\n"));
  const sql =
    "SELECT sum(a.amount), max(iif(b.id IS NULL, a.id, NULL)), sum(a.amount <> b.amount) FROM bank_2026 a LEFT JOIN books b USING (id)";
  const { stdout } = await user.do("query_tables", { files: ["bank 2026.csv", "books.csv"], sql });
  expect(stdout).toContain(`| ${cents.reduce((sum, value) => sum + value) / 100} | 777 | 0 |`);
}, 60_000);

test("sums are decimal, also in windows and comparisons", async () => {
  const sql = "SELECT sum(b) OVER (ORDER BY a ROWS 1 PRECEDING), (SELECT sum(b) = 0 FROM t), 100.1 - 100 FROM t";
  expect(await query("a,b\nx,0.1\ny,0.2\nz,-0.3\n", sql)).toContain(
    "| 0.1 | 1 | 0.1 |\n| 0.3 | 1 | 0.1 |\n| -0.1 | 1 | 0.1 |",
  );
});

test("each sheet is a table, which is described when there is no SQL", async () => {
  const user = newUser();
  const costs = [
    ["Costs for 2026"],
    [],
    ["Team", "Day", "Cost"],
    ["A", new Date("2026-01-05"), 2.5],
    [null, null, 4],
    ["B", null, 1],
    ["All", null, { formula: "SUM(C4:C6)", result: 7.5 }],
  ];
  const file = await workbook(
    {
      "Cost list": costs,
      Teams: [
        ["Team", "Floor"],
        ["A", 3],
      ],
    },
    (book) => book.worksheets[0].mergeCells("A4:A5"),
  );
  const description = await query(file, undefined, {}, user);
  expect(description).toContain("Table Cost_list: 3 rows");
  expect(description).toContain("| Day | DATE | '2026-01-05' |");
  expect(await query(file, 'SELECT Floor, sum(Cost) FROM "Cost list" JOIN Teams USING (Team)', {}, user)).toContain(
    "| 3 | 6.5 |",
  );
  expect(await query(file, "SELECT sum(Cost) FROM t", { range: "Cost list!C3:C5" }, user)).toContain("| 6.5 |");
  expect(await query(file, "SELECT * FROM nope", {}, user)).toContain("Cost_list(Team, Day, Cost); Teams(Team, Floor)");
});

test("a formula that was never computed does not count as empty", async () => {
  const file = await workbook({
    S: [
      ["a", "b"],
      ["x", 1],
      ["y", { formula: "B2*2" }],
    ],
  });
  expect(await query(file, "SELECT sum(b) FROM t")).toContain("row 3 has a formula without a stored value");
});

test("only SELECT runs, and nothing is written", async () => {
  const user = newUser();
  const copy = user.path("copy.db");
  for (const sql of [
    "DELETE FROM t",
    "DROP TABLE t",
    "CREATE TEMP TABLE u(a)",
    `ATTACH '${copy}' AS u`,
    `VACUUM INTO '${copy}'`,
    "PRAGMA query_only = 0",
    "WITH u AS (SELECT 1) INSERT INTO t(zip) SELECT * FROM u",
  ])
    expect(await query(CLEAN, sql, {}, user)).toContain("Only SELECT is allowed");
  expect(await query(CLEAN, "SELECT 1; DELETE FROM t", {}, user)).toContain("one SELECT at a time");
  expect(await query(CLEAN, "SELECT * FROM t; -- all", {}, user)).toBe(ROWS);
  expect(readdirSync(user.cwd)).toEqual(["t.csv"]);
});

test("a column's name stays a name", async () => {
  expect(await query('"a""); DROP TABLE t; --",b,B\nx,1,2\n', "SELECT * FROM t")).toStartWith(
    '| a"); DROP TABLE t; -- | b | B_2 |',
  );
});

test("an endless query times out or is stopped, stops using the processor, and holds up nothing else", async () => {
  const user = newUser();
  user.write("t.csv", CLEAN);
  const input = {
    files: ["t.csv"],
    sql: "WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c) SELECT count(*) FROM c",
  };
  const stop = new AbortController();
  const endless = user.act("query_tables", { ...input, seconds: 600 }, user.scope(), stop.signal);
  expect((await user.act("query_tables", { ...input, seconds: 1 })).text).toContain("stopped after 1 s");
  expect(await query(CLEAN, "SELECT * FROM t", {}, user)).toBe(ROWS);
  stop.abort();
  expect((await endless).text).toContain("Stopped by the user");
  await until(async () => {
    const before = process.cpuUsage();
    await Bun.sleep(500);
    return process.cpuUsage(before).user < 15_000;
  });
}, 60_000);

test("the model finds the action by what it wants to do", async () => {
  const user = newUser();
  for (const wish of ["sql on csv", "sum a column of an excel spreadsheet", "reconcile tables"])
    expect((await user.act("find_tools", { query: wish })).text).toContain("query_tables: ");
});

test("a workbook's name means its one table, beside a sheet of notes", async () => {
  const book = await workbook({
    Notes: [["Read me"], ["From the till"], ["Ask before changing"]],
    Sales: [
      ["item", "paid"],
      ["tea", 2],
      ["cake", 3],
    ],
  });
  for (const table of ["t", "Sales"]) expect(await query(book, `SELECT sum(paid) FROM ${table}`)).toContain("| 5 |");
});

test("a NUL in a cell does not cut its text or hide its number", async () => {
  const rows = `name,paid\n${"Somebody,1\n".repeat(100)}An\0na,2\0\n`;
  expect(await query(rows, "SELECT sum(paid) FROM t WHERE name = 'Anna'")).toContain("| 2 |");
});
