import { expect, test } from "bun:test";
import { zipSync } from "fflate";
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

test("a deck takes the colours of the user's own, in its charts too, and says what it did not take", async () => {
  const user = newUser();
  const chart = { type: "column", labels: ["Q1"], series: [{ name: "Sales", values: [1] }] };
  const slides = [{ title: "Sales", chart }];
  const theme = "ppt/theme/theme1.xml";
  await proved(user, "create_pptx", { path: "ours.pptx", slides });
  const ours = partOf(user, "ours.pptx", theme).replace(/(?<=<a:accent1><a:srgbClr val=")\w+/, "AA0011");
  user.write("ours.potx", zipSync({ ...partsOf(user, "ours.pptx"), [theme]: Buffer.from(ours) }));

  expect(await proved(user, "create_pptx", { path: "a.pptx", slides, colors_from: "ours.potx" })).toContain(
    "not its layouts",
  );
  expect(partOf(user, "a.pptx", theme)).toContain('<a:accent1><a:srgbClr val="AA0011"/>');
  const drawn = Object.keys(partsOf(user, "a.pptx")).find((name) => /charts\/chart\d+\.xml$/.test(name));
  expect(partOf(user, "a.pptx", drawn)).toContain('<a:schemeClr val="accent1"');
});
