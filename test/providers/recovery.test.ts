import { describe, expect, test } from "bun:test";
import { FORMATS, KEY, startProvider, userWith } from "../support/provider.ts";
import { newUser } from "../support/user.ts";

const list = { calls: [{ name: "list_files", input: { path: "." } }] };
const answered = { code: 0, stdout: expect.stringContaining("Nothing there.") };
const REQUEST = "forge: List the files in this folder.";

describe.each(FORMATS)("%s", (format) => {
  test("reasoning that is refused is left out, and the turn goes on", async () => {
    const refuse = { status: 400, error: "Invalid signature in thinking block" };
    const user = userWith([{ ...list, reasoning: "A thought." }, refuse, "Nothing there."], { format });
    expect(await user.mori("run", REQUEST)).toMatchObject(answered);
    expect(user.provider.requests.map(({ raw }) => raw.includes("A thought."))).toEqual([false, true, false]);
  });

  test("a picture that is refused is left out, and the turn goes on", async () => {
    const look = { calls: [{ name: "read_file", input: { path: "dot.png" } }] };
    const user = userWith([look, { status: 400, error: "image exceeds 5 MB maximum" }, "Nothing there."], { format });
    const dot = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
    user.write("dot.png", Buffer.from(dot, "base64"));
    expect(await user.mori("run", REQUEST)).toMatchObject(answered);
    expect(user.provider.requests.slice(1).map(({ results }) => results[0].images.length)).toEqual([1, 0]);
  });
});

test("a call's signature that Gemini refuses is replaced", async () => {
  const provider = startProvider([list, { status: 400, error: "Corrupted thought signature." }, "Nothing there."], {
    like: "gemini",
  });
  const user = newUser({
    env: { GEMINI_API_KEY: KEY },
    settings: { model: "gemini", baseUrls: { gemini: provider.url } },
  });
  expect(await user.mori("run", REQUEST)).toMatchObject(answered);
  expect(provider.requests.map(({ raw }) => raw.includes("signed list_files"))).toEqual([false, true, false]);
});
