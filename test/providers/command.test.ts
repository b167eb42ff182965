import { describe, expect, test } from "bun:test";
import { FORMATS, userWith } from "../support/provider.ts";
import { DENO, MORI } from "../support/user.ts";

describe.each(FORMATS)("%s", (format) => {
  test.each([
    ["Bun", MORI],
    ["Deno", DENO],
  ])("a turn with reasoning and a call runs under %s", async (_, command) => {
    const user = userWith(
      [{ reasoning: "The note has it.", calls: [{ name: "read_file", input: { path: "note.txt" } }] }, "It says 42."],
      { format, command },
    );
    user.write("note.txt", "forty-two");
    const { code, stdout, stderr } = await user.mori("run", "forge: What is in the file note.txt?");
    expect({ code, stdout }, stderr).toEqual({ code: 0, stdout: expect.stringContaining("It says 42.") });
    const second = user.provider.requests[1];
    expect(second.results[0].text).toContain("forty-two");
    expect(second.messages.find(({ role }) => role === "assistant").reasoning).toBe("The note has it.");
    expect([user.provider.rejected, user.provider.visits]).toEqual([[], []]);
  });
});
