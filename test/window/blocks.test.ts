import { expect, test } from "bun:test";
import fc from "fast-check";
import { createSplitter, pieces } from "../../src/webview/ui/markdown/blocks.ts";

const LINES = [
  "",
  "",
  "text",
  "# Head",
  "- item",
  "  - inner",
  "1. one",
  "2. two",
  "> quote",
  "```",
  "| a | b |",
  "|-|-|",
  "---",
  "    code",
  "[r]: x",
];
const shape = (blocks) =>
  blocks.filter(({ type }) => type !== "space" && type !== "def").map(({ type, raw }) => [type, raw.trim()]);

test("however a text arrives, it splits into the blocks that it has when whole", () => {
  const lines = fc.array(fc.constantFrom(...LINES), { maxLength: 30, size: "max" });
  fc.assert(
    fc.property(lines, fc.constantFrom("\n", "\r\n"), fc.integer({ min: 1, max: 9 }), (given, end, step) => {
      const text = given.join(end);
      const split = createSplitter();
      for (let length = 0; length < text.length; length += step) split(text.slice(0, length));
      expect(shape(split(text))).toEqual(shape(createSplitter()(text)));
    }),
    { seed: 4, numRuns: 500 },
  );
});

test("cutting a long block into pieces loses nothing", () => {
  const runs = fc.array(fc.tuple(fc.nat(9000), fc.constantFrom("\n", "\n\n", " ")), { maxLength: 12 });
  fc.assert(
    fc.property(runs, (given) => {
      const text = given.map(([length, mark]) => "x".repeat(length) + mark).join("");
      expect(pieces(text, ["\n\n", "\n"]).join("")).toBe(text);
    }),
    { seed: 4 },
  );
});
