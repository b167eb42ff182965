import { expect, test } from "bun:test";
import { acting } from "../browser/support.ts";
import { pdf, photograph } from "../reading/samples.ts";
import { userWith } from "../support/provider.ts";
import { startSite } from "../support/site.ts";
import { discover, runJob } from "./support.ts";

const write = (text) => (draw) => draw(text, 40, 750, { size: 20 });

test("receipts become a workbook row by row, and the unreadable one is listed on a sheet of its own", async () => {
  const user = userWith(
    acting(function* () {
      const names = (yield ["list_files", { path: "receipts" }]).match(/\w+\.(pdf|png)/g);
      yield* discover("create_xlsx", "create Excel spreadsheet");
      const columns = ["Date", { header: "Amount", format: "$#,##0.00", total: true }, "Receipt"];
      yield ["create_xlsx", { path: "expenses.xlsx", sheets: [{ name: "March", columns }] }];
      yield* discover("edit_xlsx", "append rows to spreadsheet");
      const unread = [];
      for (const name of names) {
        const link = `receipts/${name}`;
        const text = yield ["read_file", { path: link }];
        const [, date, paid] = /(2026-\d\d-\d\d) paid ([\d.]+)/.exec(text) ?? [];
        if (date) yield ["edit_xlsx", { path: "expenses.xlsx", add_rows: [[date, +paid, { value: name, link }]] }];
        else unread.push([name, /damaged/.exec(text)[0]]);
      }
      yield ["edit_xlsx", { path: "expenses.xlsx", add_sheet: "Unread", add_rows: unread }];
      return "I saved expenses.xlsx. One receipt could not be read.";
    }),
  );
  user.write("receipts/rail.pdf", await pdf(write("2026-03-01 paid 82.10")));
  user.write("receipts/taxi.png", await photograph(write("2026-03-02 paid 17.20")));
  user.write("receipts/torn.pdf", "%PDF-1.7\n1 0 obj");
  const { ending } = await runJob(user, "Make an expense workbook from the receipts folder");

  expect(ending.findings).toMatchObject([{ claim: "opens and reads back", state: "confirmed" }]);
  expect(user.provider.requests.at(-1).results.flatMap(({ images }) => images)).toHaveLength(1);
  const { stdout } = await user.do("read_file", { path: "expenses.xlsx" });
  expect(stdout).toMatch(/2026-03-02 \| 17.2 .*receipts\/taxi.png/);
  expect(stdout).toContain("99.3 $ {=SUM(B2:B3)}");
  expect(stdout).toMatch(/Sheet: Unread.*torn.pdf \| damaged/s);
}, 180_000);

test("research becomes slides, and a page that is cited but was never fetched is pointed out", async () => {
  const page = (name) => `<title>${name}</title><h1>${name}</h1><p>${name} earned ${name.length}0 million.</p>`;
  const site = startSite({ "/Acme": page("Acme"), "/Globex": page("Globex") });
  const saved = [];
  const user = userWith(
    acting(function* () {
      const slides = [{ title: "Suppliers", subtitle: "2026" }];
      yield* discover("create_pptx", "powerpoint slides with charts");
      for (const name of ["Acme", "Globex"]) {
        const chart = { type: "column", labels: ["2026"], series: [{ name, values: [name.length * 10] }] };
        slides.push({ title: name, bullets: ["Earnings rose"], chart, sources: [`${site.url}/${name}`] });
      }
      for (const name of ["Acme", "Globex"]) {
        expect(yield ["web_fetch", { url: `${site.url}/${name}` }]).toContain(`earned ${name.length}0 million`);
        saved.push(yield ["create_pptx", { path: "suppliers.pptx", slides }]);
      }
      return "I made suppliers.pptx.";
    }),
  );
  const { ending } = await runJob(user, `Research the suppliers on ${site.url} and make slides`);

  expect(saved[0]).toContain(`Cited but not fetched in this turn: ${site.url}/Globex.`);
  expect(saved[1]).not.toContain("not fetched");
  expect(ending.findings).toMatchObject([{ state: "confirmed" }]);
  expect((await user.do("read_file", { path: "suppliers.pptx" })).stdout).toContain("| 2026 | 60 |");
}, 180_000);
