import { expect, test } from "bun:test";
import { PDFDocument } from "pdf-lib";
import { acting } from "../browser/support.ts";
import { photograph } from "../reading/samples.ts";
import { noLocalServers, startProvider } from "../support/provider.ts";
import { startSite } from "../support/site.ts";
import { newUser } from "../support/user.ts";
import { discover, runJob } from "./support.ts";

const CENTS = Array.from({ length: 80_000 }, (_, i) => ((i * 7919) % 250_000) - 40_000);
const amount = (cents) => (cents / 100).toFixed(2);

/** 300 pages, of which the 212th is a scan. */
async function report() {
  const document = await PDFDocument.create();
  const scan = await photograph((write) => write("Signed by the auditor", 40, 750, { size: 20 }));
  for (let number = 1; number <= 300; number++) {
    const page = document.addPage([595, number === 212 ? 240 : 842]);
    if (number === 212) page.drawImage(await document.embedPng(scan), page.getSize());
    else
      page.drawText(number === 211 ? "Differences under 50 euros are written off." : `Clause ${number} is routine.`, {
        x: 40,
        y: 700,
        size: 12,
      });
  }
  return document.save();
}

test("offline, a local model without a key reconciles two exports and cites a long report", async () => {
  const seen = {};
  const files = ["bank.csv", "books.csv"];
  const local = startProvider(
    acting(function* () {
      yield* discover("query_tables", "reconcile csv files");
      seen.tables = yield ["query_tables", { files }];
      const sql = "SELECT (SELECT sum(Betrag) FROM bank) AS bank, (SELECT sum(amount) FROM books) AS books";
      seen.totals = yield ["query_tables", { files, sql }];
      const differing = "SELECT Beleg FROM bank LEFT JOIN books ON id = Beleg WHERE amount IS NOT Betrag ORDER BY 1";
      seen.differing = yield ["query_tables", { files, sql: differing }];
      seen.search = yield ["web_search", { query: "write-off rules" }];
      seen.start = yield ["read_file", { path: "report.pdf" }];
      seen.pages = yield ["read_file", { path: "report.pdf", pages: "211-212" }];
      return "Two entries differ. Page 211 has the rule, and page 212 is a scan.";
    }),
  );
  // Whatever left this machine would go by way of the proxy.
  const proxy = startSite({});
  const baseUrls = { ...noLocalServers(), llamacpp: `${local.url}/v1` };
  const user = newUser({ settings: { model: "llamacpp/scripted", offline: true, proxy: proxy.url, baseUrls } });
  const id = (i) => `${i}`.padStart(6, "0");
  const booked = CENTS.map((cents, i) => (i === 70_001 ? cents + 1 : i === 12 ? 0 : cents));
  const bank = CENTS.map((cents, i) => `${id(i)};${amount(cents).replace(".", ",")}`);
  const books = booked.flatMap((cents, i) => (i === 12 ? [] : `${id(i)},${amount(cents)}`));
  user.write("bank.csv", ["Kontoauszug 2026", "", "Beleg;Betrag", ...bank].join("\r\n"));
  user.write("books.csv", ["id,amount", ...books].join("\n"));
  user.write("report.pdf", await report());
  const { ending } = await runJob(user, "Reconcile bank.csv with books.csv. What does report.pdf say of differences?");

  const total = (all) => all.reduce((sum, cents) => sum + cents) / 100;
  expect(seen.tables).toContain("bank: 80000 rows");
  expect(seen.totals).toContain(`| ${total(CENTS)} | ${total(booked)} |`);
  expect(seen.differing).toContain("| 000012 |\n| 070001 |\n\n2 rows");
  expect(seen.search).toMatch(/offline/i);
  expect(seen.start).toContain("## Page 1 of 300");
  expect(seen.pages).toMatch(/Page 211 of 300\s+Differences under 50.*Page 212 of 300.*scan.*Signed by the auditor/is);
  expect(ending.corrections).toEqual([]);
  expect(proxy.visits).toEqual([]);
  expect(local.rejected).toEqual([]);
  expect(local.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
}, 180_000);
