// The independent programs that open what Mori wrote.
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { verify } from "../../src/actions/verify.ts";

export const withPoppler = test.skipIf(!Bun.which("pdftotext"));
export const withOffice = test.skipIf(!Bun.which("soffice") || !Bun.which("pdftotext"));

export async function run(user, ...command) {
  const child = Bun.spawn(command, { cwd: user.cwd, env: user.env, stderr: "pipe" });
  const [stdout, stderr, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
  if (code !== 0 || /Syntax Error/.test(stderr)) throw new Error(`${command[0]} failed: ${stderr}`);
  return stdout;
}

/** Has LibreOffice convert files, and gives the folder that it wrote to. */
export async function convert(user, format, ...files) {
  const folder = join(user.root, "converted");
  await run(user, "soffice", "--headless", "--convert-to", format, "--outdir", folder, ...files);
  return folder;
}

export const squeezed = (text) => text.replace(/\s+/g, " ").trim();
export const pdfText = (user, file, ...flags) => run(user, "pdftotext", ...flags, file, "-");

/** The file as LibreOffice prints it. */
export async function printed(user, file) {
  return join(await convert(user, "pdf", file), basename(file).replace(/\w+$/, "pdf"));
}

/** Each sheet's lines as LibreOffice shows them. It computes the formulas that have no stored value. */
export async function sheetsOf(user, file, ...names) {
  const folder = await convert(
    user,
    "csv:Text - txt - csv (StarCalc):124,34,76,1,,0,false,true,true,false,false,-1",
    file,
  );
  const stem = basename(file).replace(/\.\w+$/, "");
  return names.map((name) =>
    readFileSync(join(folder, `${stem}-${name}.csv`), "utf8")
      .trim()
      .split("\n"),
  );
}

/** Each page's words with their boxes, in points from the top left. */
export async function wordBoxes(user, file) {
  const word = /<word xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)</g;
  return (await pdfText(user, file, "-bbox"))
    .split("<page ")
    .slice(1)
    .map((page) =>
      Array.from(page.matchAll(word), ([, left, top, right, bottom, text]) => ({
        text,
        left: +left,
        top: +top,
        right: +right,
        bottom: +bottom,
      })),
    );
}

export const partsOf = (user, file) => unzipSync(readFileSync(user.path(file)));
export const partOf = (user, file, part) => strFromU8(partsOf(user, file)[part]);

/** The names of the parts that differ between two packages. */
export function changedParts(before, after) {
  const names = [...new Set([...Object.keys(before), ...Object.keys(after)])];
  return names
    .filter((name) => !before[name] || !after[name] || Buffer.compare(before[name], after[name]) !== 0)
    .sort();
}

/** Runs an action that must succeed and be confirmed by reading back. Gives its text. */
export async function proved(user, action, input) {
  const scope = user.scope();
  const { status, text } = await user.act(action, input, scope);
  expect(`${status}: ${text}`).toStartWith("done");
  const findings = await verify(scope.evidence);
  expect(findings.filter(({ state }) => state !== "confirmed")).toEqual([]);
  return text;
}

/** Runs an action that must fail and leave its file as it was. Gives its message. */
export async function refused(user, action, input) {
  const bytes = () => user.exists(input.path) && readFileSync(user.path(input.path));
  const before = bytes();
  const { status, text } = await user.act(action, input);
  expect(status).not.toBe("done");
  expect(bytes()).toEqual(before);
  return text;
}
