import { expect, test } from "bun:test";
import { degrees, PDFName } from "pdf-lib";
import { toMarkdown } from "../../src/actions/documents/read/markdown.ts";
import { DENO, newUser } from "../support/user.ts";
import { pdf, photograph, reading } from "./samples.ts";

const line = (side, at) => `the ${side} column runs on through line ${at} of it`;
const LINES = [1, 2, 3, 4, 5, 6];
const column = (side) => LINES.map((at) => line(side, at)).join("\n");

test.each([
  ["one after the other", ["left", "right"].flatMap((side) => LINES.map((at) => [side, at]))],
  ["the right one first", ["right", "left"].flatMap((side) => LINES.map((at) => [side, at]))],
  ["line by line across the page", LINES.flatMap((at) => ["left", "right"].map((side) => [side, at]))],
])("columns drawn %s come in reading order", async (_, order) => {
  const file = await pdf((write) => {
    write("A title that spans both of the columns below", 60, 780, { size: 18 });
    for (const [side, at] of order) write(line(side, at), side === "left" ? 60 : 300, 760 - at * 12);
  });
  expect((await reading(newUser(), "a.pdf", file)).text).toBe(
    `## Page 1 of 1\n\n### A title that spans both of the columns below\n\n${column("left")}\n\n${column("right")}`,
  );
});

const STATEMENT = [
  ["Date", "Payee", "Out", "In"],
  ["02 Jan", "Water board", "41.20", ""],
  ["03 Jan", "Salary", "", "2,900.00"],
  ["09 Jan", "Rent for the flat", "950.00", ""],
];

test.each([0, 90])("a table turned by %d degrees keeps each amount in its column", async (turn) => {
  const file = await pdf((write) => {
    for (const [row, cells] of STATEMENT.entries()) {
      for (const [at, cell] of cells.entries()) {
        const [along, down] = [60 + at * 110, 60 + row * 14];
        write(cell, ...(turn ? [down, along] : [along, 842 - down]), { rotate: degrees(turn) });
      }
    }
  });
  const { text } = await reading(newUser(), "a.pdf", file);
  for (const cells of STATEMENT) expect(text).toContain(`| ${cells.join(" | ")} |`);
});

test("a cell that wraps stays one cell, also when its neighbour wraps", async () => {
  const rows = [
    ["Risk", "Measure"],
    ["Parts arrive\ntoo late", "Keep a second\nsupplier ready\nat all times"],
    ["Fire", "Insure"],
  ];
  const file = await pdf((write) => {
    for (const [row, cells] of rows.entries())
      for (const [at, cell] of cells.entries()) write(cell, 60 + at * 150, [760, 748, 712][row], { lineHeight: 12 });
  });
  expect((await reading(newUser(), "a.pdf", file)).text).toEndWith(
    "| Parts arrive too late | Keep a second supplier ready at all times |\n| Fire | Insure |",
  );
});

test("form fields stand beside their labels, with their names and values", async () => {
  const file = await pdf((write, page, document) => {
    const form = document.getForm();
    write("Surname", 60, 705);
    const name = form.createTextField("f1_01");
    name.setText("Müller");
    name.addToPage(page, { x: 150, y: 700, width: 150, height: 18 });
    const box = form.createCheckBox("agree");
    box.addToPage(page, { x: 60, y: 600, width: 12, height: 12 });
    box.check();
  });
  const { text } = await reading(newUser(), "a.pdf", file);
  expect(text).toContain('Surname {f1_01 = "Müller"}');
  expect(text).toContain("{agree = [x]}");
});

test("a form that only Adobe Reader can show is refused plainly", async () => {
  const file = await pdf((write, _, { catalog, context }) => {
    write("Please wait...", 60, 700);
    catalog.set(PDFName.of("NeedsRendering"), context.obj(true));
    catalog.set(PDFName.of("AcroForm"), context.obj({ Fields: [], XFA: [] }));
  });
  expect(await reading(newUser(), "a.pdf", file)).toMatchObject({
    status: "failed",
    text: expect.stringContaining("XFA"),
  });
});

test("a damaged PDF names the cause", async () => {
  const user = newUser();
  expect((await reading(user, "a.pdf", (await pdf(() => {})).slice(0, 150))).text).toContain("is damaged: its index");
  expect((await reading(user, "b.pdf", "<html>Please log in</html>")).text).toContain("not a PDF inside");
});

const long = (count) =>
  pdf(
    ...Array.from(
      { length: count },
      (_, page) => (write) => write(column(`page ${page + 1}`), 60, 700, { lineHeight: 12 }),
    ),
  );

test("a long PDF is read to its end in pieces that fit the room and say which page they are on", async () => {
  const user = newUser();
  const whole = (await reading(user, "a.pdf", await long(300))).text;
  const scope = user.scope({ room: 8000 });
  let [joined, continued] = ["", 0];
  for (let offset = 1; offset; ) {
    const { text } = await user.act("read_file", { path: "a.pdf", offset }, scope);
    expect(text.length).toBeLessThanOrEqual(8000);
    const [, page, lines, next] = /^(?:\[Page (\d+) of 300, continued\]\n)?(.*?)(?:\[Lines .*offset (\d+)\.\])?$/s.exec(
      text,
    );
    if (page && ++continued) expect(joined.match(/## Page \d+/g).at(-1)).toBe(`## Page ${page}`);
    joined += lines;
    offset = Number(next);
  }
  expect(joined).toBe(whole);
  expect(continued).toBeGreaterThan(0);
});

test("pages are picked by number, and a single one comes with its picture", async () => {
  const [user, file] = [newUser(), await long(9)];
  const read = (pages) => reading(user, "a.pdf", file, { pages });
  expect((await read("2-3, 8-")).text.match(/Page \d/g)).toEqual(["Page 2", "Page 3", "Page 8", "Page 9"]);
  expect((await read("4")).images).toMatchObject([{ mime: "image/png" }]);
  expect((await read("10")).text).toContain("has no page 10: its last is 9");
  expect((await read("5-2")).text).toContain("names no pages");
});

const receipt = (write) => {
  for (const [at, [item, price]] of [
    ["Fresh milk", "1.85"],
    ["Coffee beans", "11.99"],
    ["Total due", "13.84"],
  ].entries()) {
    write(item, 60, 780 - at * 24, { size: 14 });
    write(price, 300, 780 - at * 24, { size: 14 });
  }
};

async function scanned() {
  const picture = await photograph(receipt);
  const scan = async (_, page, document) =>
    page.drawImage(await document.embedPng(picture), { y: 600, width: 595, height: 240 });
  return pdf((write) => write("Typed cover", 60, 700), scan);
}

test("a scanned page is flagged, read by OCR and shown", async () => {
  const { text, images } = await reading(newUser(), "a.pdf", await scanned());
  expect(text).toContain("## Page 1 of 2\n\nTyped cover\n\n## Page 2 of 2\n\n[Scanned page, read by OCR");
  expect(text).toContain("| Coffee beans | 11.99 |");
  expect(images).toHaveLength(1);
}, 120_000);

test("scanned pages past the limit of one read are named, not passed over", async () => {
  const text = await toMarkdown({ bytes: await scanned(), name: "a.pdf", mostScans: 0 });
  expect(text).toContain("from page 2, are not read yet");
});

test("a picture gives the model the image and its text, and a person the text", async () => {
  const user = newUser();
  const { text, images } = await reading(user, "receipt", await photograph(receipt));
  expect(text).toContain("| Total due | 13.84 |");
  expect(images).toMatchObject([{ mime: "image/png" }]);
  expect((await user.do("read_file", { path: "receipt" })).stdout).toContain("| Total due | 13.84 |");
  expect((await reading(user, "broken.png", "not a picture")).text).toContain("damaged");
}, 120_000);

test("PDF, OCR and SQL work under Deno", async () => {
  const user = newUser({ command: DENO });
  user.write("a.pdf", await scanned());
  user.write("a.csv", "item,cost\nx,0.1\ny,0.2\n");
  expect((await user.do("read_file", { path: "a.pdf" })).stdout).toContain("| Coffee beans | 11.99 |");
  expect((await user.do("query_tables", { files: ["a.csv"], sql: "SELECT sum(cost) FROM a" })).stdout).toContain(
    "| 0.3 |",
  );
}, 180_000);
