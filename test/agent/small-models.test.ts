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
