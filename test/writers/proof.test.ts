import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { readsBack } from "../../src/actions/documents/deliver.ts";
import { verify } from "../../src/actions/verify.ts";
import { userWith } from "../support/provider.ts";
import { DENO, newUser } from "../support/user.ts";
import { PICTURE } from "./samples.ts";

const MAKE = [
  ["create_docx", { path: "a.docx", markdown: "Hello Ελλάδα\n\n![](p.png)" }],
  ["create_pdf", { path: "a.pdf", markdown: "Hello Ελλάδα\n\n![](p.png)" }],
  ["create_xlsx", { path: "a.xlsx", sheets: [{ rows: [["Hello", { formula: "=6*7" }]] }] }],
  [
    "create_pptx",
    {
      path: "a.pptx",
      slides: [{ title: "Hello", chart: { type: "pie", labels: ["a"], series: [{ name: "b", values: [1] }] } }],
    },
  ],
  ["create_zip", { path: "a.zip", files: ["p.png"] }],
];

test.each(MAKE)("%s is confirmed by content, and not once the file is spoiled", async (action, input) => {
  const user = newUser();
  user.write("p.png", PICTURE);
  const scope = user.scope();
  await user.act(action, input, scope);
  const subject = user.path(input.path);
  expect(await verify(scope.evidence)).toEqual([{ subject, claim: "opens and reads back", state: "confirmed" }]);
  const lacking = readsBack(subject, { bytes: readFileSync(subject), texts: ["Goodbye"] }, scope.host);
  expect(await lacking.confirm(new AbortController().signal)).toBe(false);
  user.write(input.path, "Hello");
  expect(await verify(scope.evidence)).toMatchObject([{ state: "failed" }]);
});

test.each([
  ["write a word report", "create_docx"],
  ["make a spreadsheet", "create_xlsx"],
  ["add rows to an excel workbook", "edit_xlsx"],
  ["powerpoint slides", "create_pptx"],
  ["fill a pdf form", "fill_pdf"],
  ["combine pdfs", "merge_pdfs"],
  ["unzip", "extract_zip"],
])("a search for %j shows %s", async (query, action) => {
  expect((await newUser().act("find_tools", { query })).text).toContain(`${action}: `);
});

test("a turn that makes a document ends with it read back", async () => {
  const call = {
    name: "use_tool",
    input: { name: "create_pdf", input: { path: "memo.pdf", markdown: "# Memo\n\nAll is well." } },
  };
  const user = userWith([{ calls: [call] }, "I made memo.pdf."]);
  const { code, stdout } = await user.mori("run", "--json", "Create a PDF file called memo.pdf");
  expect(code).toBe(0);
  expect(stdout).toContain('"claim":"opens and reads back","state":"confirmed"');
});

test("every document action works under Deno", async () => {
  const user = newUser({ command: DENO });
  user.write("p.png", PICTURE);
  const calls = [
    ...MAKE,
    ["edit_file", { path: "a.docx", old_text: "Hello", new_text: "Goodbye", track_changes: true }],
    ["edit_file", { path: "a.pptx", old_text: "Hello", new_text: "Goodbye" }],
    ["comment_docx", { path: "a.docx", text: "Goodbye", comment: "Why?" }],
    ["edit_xlsx", { path: "a.xlsx", cells: { C1: { formula: "=B1+1" } } }],
    ["fill_pdf", { path: "a.pdf", texts: [{ text: "there", after: "Ελλάδα" }] }],
    ["merge_pdfs", { path: "m.pdf", files: ["a.pdf", "a.pdf"] }],
    ["split_pdf", { path: "m.pdf" }],
    ["extract_zip", { path: "a.zip" }],
  ];
  const stdin = calls.map(([action, input]) => JSON.stringify({ action, input })).join("\n");
  const { stdout } = await user.start(["do", "-"], { stdin }).done;
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).ok || line),
  ).toEqual(calls.map(() => true));
  expect(stdout).toContain("Sheet1!C1 = 43");
});
