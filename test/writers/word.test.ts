import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { newUser } from "../support/user.ts";
import { changedParts, convert, partOf, partsOf, proved, refused, withOffice } from "./programs.ts";
import { CONTRACT, p, r, wordFile } from "./samples.ts";

function withDocument(body = CONTRACT, options = {}) {
  const user = newUser();
  user.write("c.docx", wordFile(body, options));
  const edit = (old_text, new_text, more) => proved(user, "edit_file", { path: "c.docx", old_text, new_text, ...more });
  return { user, edit, xml: () => partOf(user, "c.docx", "word/document.xml") };
}

/** The text once every tracked change of one kind, "ins" or "del", is taken out. */
function without(kind, xml) {
  return xml
    .split("</w:p>")
    .slice(0, -1)
    .map((paragraph) => {
      const text = paragraph
        .replace(new RegExp(`<w:${kind} [^>]*[^/]>.*?</w:${kind}>`, "g"), "")
        .replace(/<w:br\/>/g, "\n")
        .replace(/<.*?>/g, "");
      return text + (new RegExp(`<w:${kind} [^>]*/>`).test(paragraph) ? "" : "\n");
    })
    .join("");
}
const [accepted, rejected] = ["del", "ins"].map((kind) => (xml) => without(kind, xml));

withOffice("three clauses change as tracked changes, and rejecting them gives the original", async () => {
  const { user, edit, xml } = withDocument();
  const [before, original] = [partsOf(user, "c.docx"), xml()];
  const first = {
    path: "c.docx",
    old_text: "within thirty days of the invoice",
    new_text: "within sixty days of receipt",
    track_changes: true,
  };
  expect((await user.do("edit_file", first)).code).toBe(0);
  await edit("Supplier's liability is unlimited.", "Supplier's liability is capped.\n\nFraud is excepted.", {
    track_changes: true,
  });
  await edit("Either party may end this agreement.", "Neither party may.", { track_changes: true });

  expect(changedParts(before, partsOf(user, "c.docx"))).toEqual(["word/document.xml"]);
  expect(rejected(xml())).toBe(accepted(original));
  expect(accepted(xml())).toContain(
    "within sixty days of receipt.\nThe Supplier’s liability is capped.\nFraud is excepted.\nNeither party may.\n",
  );
  for (const kept of [
    '<w:footnoteReference w:id="2"/>',
    'w:name="cap"',
    '<w:b/></w:rPr><w:t xml:space="preserve">sixty<',
  ])
    expect(xml()).toContain(kept);
  const theirs = readFileSync(join(await convert(user, "fodt", "c.docx"), "c.fodt"), "utf8");
  expect(theirs).toMatch(/<text:deletion>.*?<dc:creator>Mori<.*?thirty/s);
  expect(theirs).toMatch(/<text:change-start [^>]*>(<text:span [^>]*>)?sixty/);
});

test("headers, footnotes and table cells are edited each in its own part", async () => {
  const { user, edit, xml } = withDocument();
  const before = partsOf(user, "c.docx");
  await edit("Draft of March", "Final");
  await edit("Excluding sales", "Including <sales>");
  expect(changedParts(before, partsOf(user, "c.docx"))).toEqual(["word/footnotes.xml", "word/header1.xml"]);
  expect(accepted(partOf(user, "c.docx", "word/header1.xml"))).toBe("Final\n");
  await edit("1,000 & costs", "2,000 & costs");
  expect(accepted(xml())).toContain("Fee\n2,000 &amp; costs\n");
});

test("a paragraph that loses its text goes, and the next keeps its own format", async () => {
  const { edit, xml } = withDocument(
    p('<w:pPr><w:jc w:val="left"/></w:pPr>', r("One.")) + p('<w:pPr><w:jc w:val="right"/></w:pPr>', r("Two.")),
  );
  await edit("One.", "");
  expect(xml()).toContain(`<w:body>${p('<w:pPr><w:jc w:val="right"/></w:pPr>', r("Two."))}<w:sectPr>`);
});

test("a paragraph is added after the last one, with that one's format", async () => {
  const { edit, xml } = withDocument(p('<w:pPr><w:jc w:val="right"/></w:pPr>', r("One.")));
  await edit("One.\n", "One.\nTwo.\n");
  expect(accepted(xml())).toBe("One.\nTwo.\n");
  expect(xml().match(/"right"/g)).toHaveLength(2);
});

test("a document that tracks changes has them tracked, also inside an earlier insertion", async () => {
  const earlier = `<w:ins w:id="40" w:author="Legal" w:date="2026-01-01T00:00:00Z">${r("very late fees")}</w:ins>`;
  const { edit, xml } = withDocument(
    p(r("Pay "), earlier, '<w:del w:id="41" w:author="Legal"><w:r><w:delText>old</w:delText></w:r></w:del>', r(".")),
    { settings: "<w:trackRevisions/>" },
  );
  expect(await edit("late fees.", "early fees.")).toContain("with tracked changes");
  expect(accepted(xml())).toBe("Pay very early fees.\n");
  expect(rejected(xml())).toBe("Pay old.\n");
  const ids = xml().match(/w:id="\d+"/g);
  expect(new Set(ids).size).toBe(ids.length);
});

test("a text box counts once, and both of its copies change", async () => {
  const box = `<w:txbxContent>${p(r("Call us"))}</w:txbxContent>`;
  const { edit, xml } = withDocument(
    p(
      `<w:r><w:t>Call me</w:t><mc:AlternateContent><mc:Choice Requires="w">${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback></mc:AlternateContent></w:r>`,
    ),
  );
  expect(await edit("Call", "Ring", { replace_all: true })).toContain("2 replaced");
  expect(xml().match(/Ring|Call/g)).toEqual(["Ring", "Ring", "Ring"]);
});

test("however the runs are split, accepting gives the new text and rejecting the old", async () => {
  const { user, xml } = withDocument();
  const word = fc.constantFrom("pay", "the", "fee", "now", "é😀", "5.5");
  const passage = fc
    .array(fc.tuple(word, fc.constantFrom(" ", " ", ", ", "\n")), { maxLength: 7 })
    .map((words) => words.flat().join(""));
  await fc.assert(
    fc.asyncProperty(
      passage,
      passage,
      fc.integer({ min: 1, max: 9 }),
      fc.boolean(),
      async (old, fresh, length, track_changes) => {
        fc.pre(old !== fresh);
        const runs = (line) =>
          line.match(new RegExp(`.{1,${length}}`, "gu")).map((text, i) => r(text, i % 2 ? "<w:b/>" : ""));
        user.write(
          "c.docx",
          wordFile(
            `Start [${old}] end`
              .split("\n")
              .map((line) => p(...runs(line)))
              .join(""),
          ),
        );
        const { text } = await user.act("edit_file", {
          path: "c.docx",
          old_text: `[${old}]`,
          new_text: `[${fresh}]`,
          track_changes,
        });
        expect(text).toStartWith("Saved");
        expect(accepted(xml())).toBe(`Start [${fresh}] end\n`);
        expect(rejected(xml())).toBe(`Start [${track_changes ? old : fresh}] end\n`);
      },
    ),
    { seed: 3, numRuns: 150 },
  );
});

withOffice("comments attach to their words, and the text stays", async () => {
  const { user, xml } = withDocument();
  const original = accepted(xml());
  expect((await user.do("comment_docx", { path: "c.docx", text: "thirty days", comment: "Too <short>?" })).code).toBe(
    0,
  );
  await proved(user, "comment_docx", { path: "c.docx", text: "Signed in Lyon.", comment: "Or Paris" });
  expect(accepted(xml())).toBe(original);
  expect(accepted(`${/<w:commentRangeStart.*?<w:commentRangeEnd[^>]*>/.exec(xml())}</w:p>`)).toBe("thirty days\n");
  const theirs = readFileSync(join(await convert(user, "fodt", "c.docx"), "c.fodt"), "utf8");
  expect(theirs).toMatch(/<office:annotation .*?Too &lt;short&gt;\?.*<office:annotation .*?Or Paris/s);
});

test.each([
  ["absent", "x", "is not in"],
  ["The", "A", "occurs 2 times"],
  ["Fee\n1,000", "Fee 1,000", "across a table cell"],
])("replacing %j is refused with the cause", async (old_text, new_text, cause) => {
  expect(await refused(withDocument().user, "edit_file", { path: "c.docx", old_text, new_text })).toContain(cause);
});

test("a damaged or open document is left alone", async () => {
  const user = newUser();
  const edit = (path) => refused(user, "edit_file", { path, old_text: "Lyon", new_text: "Paris" });
  expect(await edit(user.write("plain.docx", "Lyon"))).toContain("damaged");
  user.write("~$ntract 2027.docx", "owner");
  expect(await edit(user.write("Contract 2027.docx", wordFile(CONTRACT)))).toContain("is open in Word");
});
