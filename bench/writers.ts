// Making and editing documents, through the command line: MORI_BIN=dist/mori bun bench/writers.ts
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const mori = resolve(process.env.MORI_BIN ?? "dist/mori");
const root = mkdtempSync(join(tmpdir(), "mori-bench-"));
const env = { PATH: process.env.PATH, HOME: root, MORI_HOME: join(root, "data") };

/** CPU milliseconds of the whole process, threads included. */
function time(action: string, input: object, cwd: string): number {
  const stdin = Buffer.from(JSON.stringify({ action, input }));
  const { success, stdout, resourceUsage } = Bun.spawnSync([mori, "do", "--yes", "-"], { cwd, env, stdin });
  if (!success) throw new Error(`${action}: ${stdout.subarray(0, 500)}`);
  return Number(resourceUsage.cpuTime.total) / 1000;
}

const times = <Item>(length: number, make: (i: number) => Item): Item[] => Array.from({ length }, (_, i) => make(i));
/** Drawn from 5,000 different words, about as many as a long report has. */
const words = (length: number, seed: number): string =>
  times(length, (i) =>
    (((seed * 131 + i * 7919) % 5000) * 104_729).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[+digit] ?? ""),
  ).join(" ");

function jobs(scale: number, cwd: string): [job: string, action: string, input: object][] {
  const section = (i: number): string =>
    `## Section ${i}\n\n${words(120, i)}\n\n- ${words(12, i + 1)}\n- **${words(3, i)}**\n\n| Item | Amount |\n|-|-|\n${times(8, (k) => `| ${words(4, k + i)} | ${i * k}.50 |`).join("\n")}`;
  const markdown = times(20 * scale, section).join("\n\n");
  const columns = [
    "Date",
    "Item",
    "Units",
    { header: "Price", format: "0.00" },
    { header: "Amount", formula: "=C{row}*D{row}", total: true },
  ];
  const rows = times(2000 * scale, (i) => ["2026-03-01", words(2, i), i % 9, i / 4]);
  const chart = { type: "column", labels: ["a", "b"], series: [{ name: "c", values: [1, 2] }] };
  const slides = times(10 * scale, (i) => ({
    title: `Slide ${i}.`,
    bullets: times(4, (k) => words(6, i + k)),
    chart: i % 3 ? undefined : chart,
  }));
  mkdirSync(join(cwd, "folder"), { recursive: true });
  for (let i = 0; i < 200 * scale; i++) writeFileSync(join(cwd, "folder", `${i}.txt`), words(1000, i));
  writeFileSync(join(cwd, "a.txt"), `${times(10_000 * scale, (i) => words(10, i)).join("\r\n")}\r\nThe end`);
  return [
    ["DOCX, 20 sections", "create_docx", { path: "a.docx", markdown }],
    ["PDF, 20 sections", "create_pdf", { path: "a.pdf", markdown }],
    ["XLSX, 2,000 rows with formulas", "create_xlsx", { path: "a.xlsx", sheets: [{ columns, rows }] }],
    ["PPTX, 10 slides", "create_pptx", { path: "a.pptx", slides }],
    ["ZIP, 200 files", "create_zip", { path: "a.zip", files: ["folder"] }],
    ["unpack it", "extract_zip", { path: "a.zip", to: "out" }],
    ["edit 10,000 lines of text", "edit_file", { path: "a.txt", old_text: "The end", new_text: "Fin" }],
    [
      "track a change in the DOCX",
      "edit_file",
      { path: "a.docx", old_text: "Section", new_text: "Part", replace_all: true, track_changes: true },
    ],
    ["edit a slide", "edit_file", { path: "a.pptx", old_text: "Slide 7.", new_text: "Seven" }],
    ["set a cell", "edit_xlsx", { path: "a.xlsx", cells: { C9: 100 } }],
    ["add a row above the total", "edit_xlsx", { path: "a.xlsx", add_rows: rows.slice(0, 1) }],
    ["merge the PDF with itself", "merge_pdfs", { path: "m.pdf", files: ["a.pdf", "a.pdf"] }],
    ["split it into pages", "split_pdf", { path: "a.pdf", to: "pages" }],
  ];
}

try {
  time("list_files", { path: "." }, root);
  const start = time("list_files", { path: "." }, root);
  const [small = [], large = []] = [1, 10].map((scale) => {
    const cwd = join(root, `${scale}`);
    return jobs(scale, cwd).map(([job, action, input]) => ({ job, ms: time(action, input, cwd) }));
  });
  console.table(
    small.map(({ job, ms }, i) => ({
      job,
      "CPU ms": Math.round(ms),
      "in starts": +(ms / start).toFixed(1),
      "ten times the input": Math.round(large[i]?.ms ?? 0),
      ratio: +((large[i]?.ms ?? 0) / ms).toFixed(1),
    })),
  );
} finally {
  rmSync(root, { recursive: true, force: true });
}
