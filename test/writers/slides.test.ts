import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import PptxGenJS from "pptxgenjs";
import { openPackage } from "../../src/actions/documents/office/package.ts";
import { newUser } from "../support/user.ts";
import {
  changedParts,
  partOf,
  partsOf,
  pdfText,
  printed,
  proved,
  refused,
  squeezed,
  withOffice,
  wordBoxes,
} from "./programs.ts";
import { PICTURE } from "./samples.ts";

const chart = { type: "column", labels: ["Q1", "Q2"], series: [{ name: "R&D <new>", values: [1200, null] }] };

withOffice("a deck has layouts, a native chart, a table and notes, and no text leaves its place", async () => {
  const user = newUser();
  user.write("logo.png", PICTURE);
  const wordy = (n) => `Point${n} ${"WMW wide words make a long line ".repeat(1 + (n % 5))}`;
  const slides = [
    { title: "Ten companies", subtitle: "A review" },
    {
      title: `Heading ${"that goes on ".repeat(11)}`,
      bullets: Array.from({ length: 24 }, (_, i) => wordy(i)),
      sources: ["https://example.com/a"],
    },
    {
      title: "Table",
      table: [["Name", "About"], ...Array.from({ length: 25 }, (_, i) => [`Firm${i}`, wordy(i + 100)])],
    },
    { title: "Chart", bullets: ["**Up** again", "  In Q1"], chart, notes: "Pause & smile" },
    ...["bar", "line", "area", "pie", "doughnut"].map((type) => ({ title: type, chart: { ...chart, type } })),
    { title: "Logo", image: "logo.png" },
  ];
  const { code, stdout } = await user.do("create_pptx", { path: "d.pptx", slides });
  expect(code).toBe(0);
  expect(stdout).toContain('"Table" did not fit on one slide');

  const pages = await wordBoxes(user, await printed(user, "d.pptx"));
  expect(stdout).toContain(`${pages.length} slides`);
  const words = pages.flat();
  expect(words.filter(({ text }) => /^(Point|Firm)\d+$/.test(text))).toHaveLength(74);
  const body = words.filter(({ text }) => /^(Point|Firm|WMW|wide|words|line$)/.test(text) && text !== "line");
  expect(body.filter(({ left, top, right, bottom }) => left < 53 || top < 134 || right > 907 || bottom > 487)).toEqual(
    [],
  );
  expect(words.filter(({ text, top, bottom }) => text === "goes" && (top < 24 || bottom > 97))).toEqual([]);
  expect(Object.keys(partsOf(user, "d.pptx")).filter((name) => /charts\/chart\d+\.xml$/.test(name))).toHaveLength(6);
  const { text } = await user.act("read_file", { path: "d.pptx" });
  for (const each of ["Pause & smile", "R&D <new>", "1200"]) expect(text).toContain(each);
});

withOffice("text on a slide is replaced across runs, and the other parts stay", async () => {
  const user = newUser();
  const slides = [
    { title: "Plan" },
    { title: "Goals", bullets: ["Grow **fast** in 2026", "Drop this", "Hire"], notes: "Mention 2026" },
  ];
  await proved(user, "create_pptx", { path: "d.pptx", slides });
  const before = partsOf(user, "d.pptx");
  expect(
    (
      await user.do("edit_file", {
        path: "d.pptx",
        old_text: "Grow fast in",
        new_text: "Grow steadily\nOpen Madrid in",
      })
    ).code,
  ).toBe(0);
  await proved(user, "edit_file", { path: "d.pptx", old_text: "Drop this", new_text: "" });
  expect(changedParts(before, partsOf(user, "d.pptx"))).toEqual(["ppt/slides/slide2.xml"]);
  expect(
    await proved(user, "edit_file", { path: "d.pptx", old_text: "2026", new_text: "2027", replace_all: true }),
  ).toContain("2 replaced");
  expect(squeezed(await pdfText(user, await printed(user, "d.pptx"), "-layout"))).toContain(
    "Goals • Grow steadily • Open Madrid in 2027 • Hire",
  );
  expect(partOf(user, "d.pptx", "ppt/slides/slide2.xml")).not.toMatch(/<\/a:r><a:pPr/);
});

test("a cited page that was not fetched is pointed out", async () => {
  const user = newUser();
  const scope = user.scope();
  scope.evidence.effects.push({ kind: "fetch", url: "https://example.com/read/" });
  const slides = [
    { title: "A", bullets: ["x"], sources: ["[Read](https://example.com/read)", "https://example.com/unread"] },
  ];
  const { text } = await user.act("create_pptx", { path: "d.pptx", slides }, scope);
  expect(text).toContain("Cited but not fetched in this turn: https://example.com/unread.");
});

test.each([
  [{ bullets: ["word ".repeat(390)], chart }, "too long for its place"],
  [{ chart, table: [["a"]] }, "has too much"],
  [{ chart: { ...chart, labels: ["Q1"] } }, "2 values for 1 labels"],
  [{ image: "https://example.invalid/a.png" }, "Download it first"],
])("a slide that cannot be made is refused with the cause (%#)", async (slide, cause) => {
  expect(await refused(newUser(), "create_pptx", { path: "d.pptx", slides: [{ title: "A", ...slide }] })).toContain(
    cause,
  );
});

const IN_TEMPLATE = [
  { title: "Ten companies", subtitle: "A review" },
  {
    title: "Findings",
    subtitle: "From reports",
    bullets: Array.from({ length: 30 }, (_, i) => `Point${i} ${"wide ".repeat(i % 15)}`),
    sources: ["Reports"],
  },
  { title: "Both", bullets: ["Cheap"], right: ["Untested"] },
  { title: "Sales", bullets: ["Up"], chart, notes: "Pause" },
  { title: "Firms", table: [["Name"], ["Alpha"]] },
];

/** Parts that a relationship names and the package lacks, or that have no content type. Either makes Office ask for repair. */
function looseEnds(user, name) {
  const file = openPackage(readFileSync(user.path(name)), name);
  const types = file.text("[Content_Types].xml");
  const parts = file.entries.map(({ name }) => name);
  const targets = parts.flatMap((part) => file.relationships(part)).filter(({ external }) => !external);
  return [
    ...targets.map(({ target }) => target).filter((target) => !file.has(target)),
    ...parts.filter((part) => /^ppt\/.*\.xml$/.test(part) && !types.includes(`"/${part}"`)),
    ...Array.from(types.matchAll(/PartName="\/(.*?)"/g), ([, part]) => part).filter((part) => !file.has(part)),
  ];
}

const TEMPLATES = join(import.meta.dirname, "../../../shared/cases/files");

test
  .skipIf(!existsSync(TEMPLATES) || !Bun.which("soffice"))
  .each(["nested-bullets", "notes-and-table", "table-chart-groups"])(
  "a deck is laid out in the template %s from ../shared, and takes none of its slides",
  async (name) => {
    const user = newUser();
    user.write("ours.potx", readFileSync(join(TEMPLATES, `${name}.pptx`)));
    await proved(user, "create_pptx", { path: "d.pptx", slides: IN_TEMPLATE, template: "ours.potx" });
    expect(looseEnds(user, "d.pptx")).toEqual([]);

    const [theirs, made] = ["ours.potx", "d.pptx"].map((file) => openPackage(readFileSync(user.path(file)), file));
    const layouts = (file) =>
      file
        .related(file.main, "slideMaster")
        .flatMap((master) => file.related(master, "slideLayout"))
        .map(file.text);
    expect(layouts(made)).toEqual(layouts(theirs));
    const [cover] = made.related(made.main, "slide");
    expect(made.text(cover)).toContain('<p:ph type="ctrTitle"/>');
    expect(made.text(made.related(cover, "slideLayout")[0])).toContain('type="title"');
    const whole = made.entries.map(({ name }) => made.text(name)).join();
    for (const slide of theirs.related(theirs.main, "slide")) expect(whole).not.toContain(theirs.text(slide));

    const pages = await wordBoxes(user, await printed(user, "d.pptx"));
    expect(pages.flat().filter(({ text }) => /^Point\d+$/.test(text))).toHaveLength(30);
    for (const words of pages.filter((words) => words.some(({ text }) => text === "Findings"))) {
      const top = (word) => words.find(({ text }) => text === word).top;
      const body = words.filter(({ text }) => /^(Point|wide)/.test(text));
      expect(body.filter((word) => word.top < top("From") || word.bottom > top("Source:"))).toEqual([]);
    }
  },
);

test("a template's logo comes along, and its slides' words and pictures do not", async () => {
  const user = newUser();
  const ours = new PptxGenJS();
  const data = `image/png;base64,${Buffer.from(PICTURE).toString("base64")}`;
  const place = (type, y, h) => ({ placeholder: { options: { name: type, type, x: 1, y, w: 8, h } } });
  const logo = { image: { data, x: 0, y: 0, w: 1, h: 1 } };
  ours.defineSlideMaster({ title: "House", objects: [logo, place("title", 0.2, 1), place("body", 1.4, 4)] });
  ours
    .addSlide({ masterName: "House" })
    .addText("Confidential", { placeholder: "body" })
    .addImage({ data })
    .addNotes("Confidential");
  user.write("ours.pptx", await ours.write({ outputType: "nodebuffer" }));

  await proved(user, "create_pptx", { path: "d.pptx", slides: IN_TEMPLATE, template: "ours.pptx" });
  expect(looseEnds(user, "d.pptx")).toEqual([]);
  const parts = Object.entries(partsOf(user, "d.pptx"));
  expect(parts.filter(([name]) => name.endsWith(".png"))).toHaveLength(1);
  expect(parts.filter(([, bytes]) => Buffer.from(bytes).includes("Confidential"))).toEqual([]);
});

test("a file that is no usable template is refused with the cause", async () => {
  const user = newUser();
  await proved(user, "create_docx", { path: "a.docx", markdown: "Words" });
  user.write("blank.pptx", await new PptxGenJS().write({ outputType: "nodebuffer" }));
  const using = (template) => refused(user, "create_pptx", { path: "d.pptx", slides: IN_TEMPLATE, template });
  expect(await using("a.docx")).toContain("is not a presentation");
  expect(await using("blank.pptx")).toContain("has no layout with a title");
});
