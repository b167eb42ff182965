import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { hasShared, newUser, SHARED } from "../support/user.ts";

const folder = join(SHARED, "cases/files");
const cases = hasShared ? JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8")) : [];
const plain = (text) => text.normalize("NFKC").replace(/\s+/g, " ");

describe.skipIf(!hasShared)("public sample documents (skipped where they are absent)", () => {
  for (const { file, must_contain = [], must_not_contain = [], must_fail } of cases) {
    test(file, async () => {
      const { code, stdout, stderr } = await newUser().do("read_file", { path: join(folder, file) });
      expect(code).toBe(must_fail ? 1 : 0);
      if (must_fail) expect(stderr).toContain(must_fail);
      for (const text of must_contain) expect(plain(stdout)).toContain(plain(text));
      for (const text of must_not_contain) expect(plain(stdout)).not.toContain(plain(text));
    });
  }

  test("right-to-left lines keep their ligatures and the Latin words in their place", async () => {
    const { text } = await newUser().act("read_file", { path: join(folder, "arabic.pdf") });
    expect(text).toContain("تحسين الإنتاجية وحل المشكلات");
    expect(text).toContain("تعتبر البرمجة بلغة R و Python من الأدوات");
  });
});
