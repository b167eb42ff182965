import { expect, test } from "bun:test";
import { statSync } from "node:fs";
import { call } from "../support/conversation.ts";
import { userWith } from "../support/provider.ts";

const compiled = test.skipIf(!process.env.MORI_BIN);

compiled("the executable is under 150 MB", () => {
  expect(statSync(process.env.MORI_BIN).size).toBeLessThan(150_000_000);
});

compiled.each([
  ["de_DE.UTF-8", "Europe/Berlin"],
  ["ja_JP.UTF-8", "Asia/Tokyo"],
])("it works for a user of %s, a locale that the build leaves out", async (language, zone) => {
  const user = userWith([call("create_pdf", { path: "a.pdf", markdown: "Grüße" }), "Finished."], {
    env: { LANG: language, LC_ALL: language, LANGUAGE: language, TZ: zone },
  });
  expect(await user.mori("run", "Do it")).toMatchObject({ code: 0, stdout: expect.stringContaining("1/1") });
  expect((await user.do("read_file", { path: "a.pdf" })).stdout).toContain("Grüße");
  const sheets = [{ name: "Sums", rows: [["Total"], [{ formula: "=20+22" }]] }];
  expect(await user.do("create_xlsx", { path: "a.xlsx", sheets })).toMatchObject({ code: 0 });
  expect((await user.do("read_file", { path: "a.xlsx" })).stdout).toContain("42");
  expect(await user.mori("undo", "--list")).toMatchObject({ stdout: expect.stringMatching(/\d{4}-\d\d-\d\d \d\d:/) });
});
