// Reading and querying through `mori do`, start-up included, beside the `markitdown` command when it is on PATH.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Document, Packer, Paragraph, TextRun } from "docx";
import ExcelJS from "exceljs";
import { PDFDocument, StandardFonts } from "pdf-lib";
import PptxGenJS from "pptxgenjs";

const RUNS = Number(process.env.RUNS ?? 3);
const mori = resolve(process.env.MORI_BIN ?? "dist/mori");
const markitdown = Bun.which("markitdown");
const folder = mkdtempSync(join(tmpdir(), "mori-bench-"));
const env = { PATH: process.env.PATH, HOME: folder, MORI_HOME: join(folder, "data") };

const WORDS = "the supplier shall deliver goods within thirty days of each written order and invoice them".split(" ");
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const sentence = (seed, length = 14) => times(length, (at) => WORDS[(seed * 7 + at * at) % WORDS.length]).join(" ");
const HEADER = ["id", "date", "customer", "region", "quantity", "amount"];
const record = (at) => [
  at + 1,
  new Date(Date.UTC(2026, 0, 1 + (at % 365))).toISOString().slice(0, 10),
  `Customer ${at % 977}`,
  ["North", "South", "East", "West"][at % 4],
  (at % 19) + 1,
  ((at * 7919) % 100_000) / 100,
];

const MAKERS = {
  async pdf(pages) {
    const pdf = await PDFDocument.create();
    const font = await pdf.embedFont(StandardFonts.Helvetica);
    for (let number = 0; number < pages; number++) {
      // With more lines, 300 pages are past the number of characters that markitdown accepts.
      const text = times(38, (line) => sentence(number + line)).join("\n");
      pdf.addPage().drawText(text, { x: 50, y: 790, size: 10, lineHeight: 15, font });
    }
    return pdf.save();
  },
  docx(paragraphs) {
    const runs = (at) => [new TextRun(sentence(at, 30)), new TextRun({ text: ` ${sentence(at, 5)}`, bold: true })];
    const children = times(paragraphs, (at) => new Paragraph({ children: runs(at) }));
    return Packer.toBuffer(new Document({ sections: [{ children }] }));
  },
  xlsx(rows) {
    const book = new ExcelJS.Workbook();
    book.addWorksheet("Sales").addRows([HEADER, ...times(rows, record)]);
    return book.xlsx.writeBuffer();
  },
  pptx(slides) {
    const deck = new PptxGenJS();
    for (let at = 0; at < slides; at++) {
      const slide = deck.addSlide();
      slide.addText(sentence(at, 40), { x: 1, y: 1 }).addTable([HEADER, ...times(4, record)], { y: 2 });
      slide.addNotes(sentence(at));
    }
    return deck.write({ outputType: "nodebuffer" });
  },
  csv: (rows) => [HEADER, ...times(rows, record)].join("\n"),
  html: (parts) =>
    `<!doctype html>${times(parts, (at) => `<h2>Part ${at}</h2><p>${sentence(at, 60)} <a href="/${at}">more</a></p>`).join("")}`,
};

const read = (path) => ["read_file", JSON.stringify({ path })];
const query = (path) => [
  "query_tables",
  JSON.stringify({ files: [{ path, name: "t" }], sql: "SELECT region, sum(amount) FROM t GROUP BY region" }),
];

const CASES = [
  ["read PDF, pages", "pdf", 300, read],
  ["read DOCX, paragraphs", "docx", 3000, read],
  ["read XLSX, rows", "xlsx", 20_000, read],
  ["read PPTX, slides", "pptx", 200, read],
  ["read CSV, rows", "csv", 80_000, read],
  ["read HTML, sections", "html", 3000, read],
  ["query CSV, rows", "csv", 80_000, query],
  ["query XLSX, rows", "xlsx", 80_000, query],
];

/** The best of some runs, in milliseconds. */
async function measure(command, runs) {
  const best = { wall: Number.POSITIVE_INFINITY, cpu: Number.POSITIVE_INFINITY };
  for (let run = 0; run < runs; run++) {
    const began = performance.now();
    const child = Bun.spawn(command, { cwd: folder, env, stdout: "ignore" });
    if ((await child.exited) !== 0) throw new Error(`${command.join(" ")} failed`);
    best.wall = Math.min(best.wall, Math.round(performance.now() - began));
    best.cpu = Math.min(best.cpu, Math.round(Number(child.resourceUsage().cpuTime.total) / 1000));
  }
  return best;
}

try {
  const table = {};
  for (const [label, kind, large, call] of CASES) {
    let small;
    for (const size of [large / 10, large]) {
      const path = join(folder, `${size}.${kind}`);
      writeFileSync(path, await MAKERS[kind](size));
      const own = await measure([mori, "do", ...call(path)], RUNS);
      const peer =
        markitdown && call === read ? await measure([markitdown, path], 1).catch(() => undefined) : undefined;
      table[`${label}: ${size}`] = {
        ms: own.wall,
        "CPU ms": own.cpu,
        "cost of 10x": small ? `${(own.cpu / small.cpu).toFixed(1)}x` : "",
        "markitdown ms": peer?.wall ?? (markitdown && call === read ? "failed" : ""),
        "times faster": peer ? (peer.wall / own.wall).toFixed(1) : "",
      };
      small = own;
    }
  }
  console.table(table);
  console.log(
    "Targets: 300 PDF pages under 2 s, 80,000 CSV rows queried under 1 s, 10x at most 12x, twice markitdown.",
  );
  if (!markitdown) console.log("markitdown is not on PATH, so it was skipped.");
} finally {
  rmSync(folder, { recursive: true, force: true });
}
