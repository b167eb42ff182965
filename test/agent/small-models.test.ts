// What trips small models.
import { expect, test } from "bun:test";
import { converse } from "../support/conversation.ts";
import { userWith } from "../support/provider.ts";
import { newUser } from "../support/user.ts";

test.each(["/home/no-such-user/notes/a.txt", "/Users/no-such-user/a.txt", "/no-such-path/to/a.txt"])(
  "a write to the made-up %s gets the mend, and asks nobody",
  async (path) => {
    const user = newUser();
    const scope = user.scope();
    const { status, text } = await user.act("write_file", { path, content: "x" }, scope);
    expect([status, scope.asked]).toEqual(["failed", []]);
    expect(text).toContain(`working folder ${user.cwd}, such as "a.txt"`);
  },
);

test("a missing folder that the user named is asked about", async () => {
  const user = newUser();
  const scope = user.scope({ named: (text) => text === "/no-such-path" });
  await user.act("create_folder", { path: "/no-such-path/reports" }, scope);
  expect(scope.asked).toHaveLength(1);
});

test("a made-up folder before a real name is pointed out", async () => {
  const user = newUser();
  user.write("a.txt", "x");
  expect((await user.act("read_file", { path: "/no-such-path/a.txt" })).text).toContain('give "a.txt" as the path');
});

test.each([
  [8000, false],
  [32_000, true],
])("with a context of %d tokens, plans and subtasks are offered: %p", async (tokens, offered) => {
  const user = userWith(["What should it say?"]);
  user.configure({ contextWindows: { [user.provider.model()]: tokens } });
  await converse(user).say("Create a.txt");
  const [{ raw }] = user.provider.requests;
  expect([raw.includes("run_subtask"), raw.includes("update_plan")]).toEqual([offered, offered]);
});

test("a small model's answer is not saved before it has seen what it asked to read", async () => {
  const save = (content) => ({ name: "write_file", input: { path: "code.txt", content } });
  const user = userWith([
    { calls: [{ name: "read_file", input: { path: "booking.txt" } }, save("made up")] },
    ({ lastText }) => ({ calls: [save(`${user.exists("code.txt")} ${lastText}`)] }),
    "Done.",
  ]);
  user.configure({ contextWindows: { [user.provider.model()]: 8000 } });
  user.write("booking.txt", "QX7731");
  expect((await converse(user).say("Save the code in booking.txt to code.txt")).status).toBe("done");
  expect([user.read("code.txt"), user.provider.rejected]).toEqual(["false QX7731", []]);
});

test("a folder with a file's name takes a slash", async () => {
  const user = newUser();
  expect((await user.act("create_folder", { path: "index.html" })).text).toContain("Make it with write_file");
  expect(user.exists("index.html")).toBe(false);
  expect((await user.act("create_folder", { path: "index.html/" })).status).toBe("done");
});
