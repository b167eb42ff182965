import { describe, expect, test } from "bun:test";
import { closeSync, ftruncateSync, openSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { listSessions } from "../../src/agent/sessions.ts";
import { afterTest, until } from "../support/cleanup.ts";
import { call } from "../support/conversation.ts";
import { userWith } from "../support/provider.ts";
import { DENO, MORI, newUser, ROOT } from "../support/user.ts";

const WRITE = call("write_file", { path: "a.txt", content: "alpha" });
const lines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

describe("mori run", () => {
  test("puts reply and verdict on standard output, and progress on standard error", async () => {
    const { code, stdout, stderr } = await userWith([WRITE, "I created a.txt."]).mori("run", "Create a.txt");
    expect([code, stdout]).toEqual([0, "I created a.txt.\n\n✓ Verified: 1/1 changes confirmed on disk.\n"]);
    expect(stderr).toContain("> Create a.txt");
  });

  test("continues a conversation, in its own working folder", async () => {
    const user = userWith(["First.", WRITE, "Second."]);
    user.write("project/keep", "");
    await user.mori("run", "--session", "work", "--cwd", "project", "The word is heron");
    await user.mori("run", "--session", "work", "Write it down");
    expect(user.provider.requests[1].messages[0].text).toContain("heron");
    expect(user.exists("project/a.txt")).toBe(true);
  });

  test("prints events with --json", async () => {
    const events = lines((await userWith([WRITE, "Finished."]).mori("run", "--json", "Do it")).stdout);
    expect(events.flatMap(({ entry }) => entry?.kind ?? [])).toEqual([
      "user",
      "route",
      "assistant",
      "result",
      "assistant",
      "end",
    ]);
  });

  test("exits with 3 after an approval that nobody gave, whatever followed", async () => {
    const user = userWith([call("delete_file", { path: "b.txt" }), WRITE, "Finished."]);
    user.write("b.txt", "keep");
    expect((await user.mori("run", "Do it")).code).toBe(3);
    expect([user.read("b.txt"), user.read("a.txt")]).toEqual(["keep", "alpha"]);
  });

  test.skipIf(!Bun.which("script") || process.platform !== "linux")("asks in a terminal", async () => {
    const user = userWith([call("delete_file", { path: "b.txt" }), "Finished."]);
    user.write("b.txt", "x");
    const terminal = Bun.spawn(["script", "-qec", `${MORI.join(" ")} run go`, "/dev/null"], {
      cwd: user.cwd,
      env: user.env,
      stdin: "pipe",
    });
    let screen = "";
    for await (const text of terminal.stdout.pipeThrough(new TextDecoderStream())) {
      const asked = screen.includes("[y]es");
      screen += text;
      if (!asked && screen.includes("[y]es")) terminal.stdin.write("y\n");
    }
    expect([await terminal.exited, user.exists("b.txt")]).toEqual([0, false]);
    expect(screen).toContain("Delete b.txt");
  });

  test("stops on Ctrl+C and keeps what was said", async () => {
    const user = userWith([{ text: "Half a", hang: true }, "Fine."]);
    const { child, output, done } = user.start(["run", "--session", "s", "Do it"]);
    await until(() => output.stdout);
    child.kill("SIGINT");
    expect(await done).toMatchObject({ code: 1, stderr: expect.stringContaining("Stopped.") });
    await user.mori("run", "--session", "s", "Go on");
    expect(user.provider.requests[1].raw).toContain("Half a");
  });

  test("a model's control characters do not reach the terminal", async () => {
    expect((await userWith(["\u001b[2JHello"]).mori("run", "Do it")).stdout).not.toContain("\u001b");
  });
});

describe("mori do", () => {
  test("prints a large result whole", async () => {
    const user = newUser();
    const text = "A line of text\n".repeat(200_000);
    user.write("big.txt", text);
    expect((await user.do("read_file", { path: "big.txt" })).stdout === text).toBe(true);
  });

  test("--yes approves, and a block stays a block", async () => {
    const user = newUser();
    user.write("a.txt", "x");
    expect((await user.do("delete_file", { path: "a.txt" })).code).toBe(3);
    expect((await user.do("delete_file", { path: "a.txt" }, "--yes")).code).toBe(0);
    expect((await user.do("read_file", { path: join(user.data, "mori.db") }, "--yes")).code).toBe(3);
  });

  test("answers each line at once, and goes on after a bad one", async () => {
    const user = newUser();
    const child = Bun.spawn([...MORI, "do", "-"], { cwd: user.cwd, env: user.env, stdin: "pipe" });
    const answers = child.stdout.pipeThrough(new TextDecoderStream()).getReader();
    const ask = async (line) => {
      child.stdin.write(`${line}\r\n`);
      return JSON.parse((await answers.read()).value);
    };
    expect(
      (await ask(JSON.stringify({ action: "write_file", input: { path: "a.txt", content: "a\u2028b" } }))).ok,
    ).toBe(true);
    expect(await ask("{oops")).toEqual({ ok: false, text: expect.stringContaining("Line 2 is not valid JSON") });
    expect(await ask('{"action":"read_file","input":{"path":"a.txt"}}')).toEqual({ ok: true, text: "a\u2028b" });
    child.stdin.end();
    expect(await child.exited).toBe(1);
  });
});

test("mori doctor says what works, and how to mend what does not", async () => {
  const user = userWith([], { key: "another", settings: { sandbox: false } });
  const { code, stdout } = await user.mori("doctor", "--online");
  expect(code).toBe(0);
  for (const line of [/✓ Data folder/, /✗ Model: .*key/i, /✗ Sandbox: .*Turn it on/, /✗ Window: .*--headless/])
    expect(stdout).toMatch(line);
});

describe("bad input gets one clear line", () => {
  async function complaint(user, status, ...args) {
    const { code, stderr } = await user.mori(...args);
    const said = stderr.split("\n").filter((line) => line && !line.startsWith("[") && !line.startsWith("> "));
    expect([code, said.length]).toEqual([status, 1]);
    return said[0];
  }

  test.each([
    [["--nope"], "--nope"],
    [["frobnicate"], "no command"],
    [["run"], "Say what to do"],
    [["run", "--stage", "huge", "x"], "spark, flow"],
    [["do", "read_file", "{oops"], "not valid JSON"],
    [["--headless", "--port", "abc"], "not a port"],
  ])("wrong usage: %j", async (args, cause) => expect(await complaint(newUser(), 2, ...args)).toContain(cause));

  test("an unknown action, an unknown argument and a missing folder", async () => {
    const user = newUser();
    expect(await complaint(user, 1, "do", "no_such")).toContain("no action named no_such");
    expect(await complaint(user, 1, "do", "list_files", '{"colour":1}')).toContain('"colour" is not known');
    expect(await complaint(user, 1, "do", "--cwd", "absent", "list_files")).toContain("does not exist");
  });

  test("a wrong key", async () => {
    expect(await complaint(userWith([], { key: "another" }), 1, "run", "Do it")).toMatch(/key/i);
  });

  test("a 2 GB file", async () => {
    const user = newUser();
    const file = openSync(user.path("huge.log"), "w");
    ftruncateSync(file, 2 ** 31);
    closeSync(file);
    expect(await complaint(user, 1, "do", "read_file", '{"path":"huge.log"}')).toMatch(/2\.0 GB.*limit/);
  });

  test("a broken settings file, which is never overwritten", async () => {
    const user = newUser();
    const { settings } = user.engine().host;
    const path = user.write(join(user.data, "settings.json"), '{\n  "stage": "forge"\n  "persona": "x"\n}');
    expect(await complaint(user, 1, "do", "list_files")).toMatch(/settings\.json.*line 3/);
    expect(() => settings.update({ theme: "dark" })).toThrow("line 3");
    expect(user.read(path)).toContain('"forge"\n  "persona"');

    user.write(path, '\uFEFF{ // mine\n "ofline": true, }');
    expect(await complaint(user, 1, "do", "list_files")).toContain('"ofline" is not known');
    user.write(path, '\uFEFF{ // mine\n "stage": "forge", }');
    expect(settings.update({ theme: "dark" })).toMatchObject({ stage: "forge", theme: "dark" });
    expect(user.read(path)).toContain("// mine");
    expect(settings.update({ theme: null, stage: null }).stage).toBe("flow");
  });

  test("a database from a newer Mori, and a damaged one", async () => {
    const user = newUser();
    user.engine().host.db.run("PRAGMA user_version = 999");
    expect(await complaint(user, 1, "do", "list_files")).toContain("newer Mori");
    const other = newUser();
    other.write(join(other.data, "mori.db"), "not a database, but long enough to be read as one".repeat(20));
    expect(await complaint(other, 1, "do", "list_files")).toContain("left as it is");
  });
});

describe.each([
  ["under Deno", DENO, false],
  [
    "with node_modules hidden",
    [
      "bwrap",
      "--dev-bind",
      "/",
      "/",
      "--tmpfs",
      realpathSync(join(ROOT, "node_modules")),
      "--die-with-parent",
      ...MORI,
    ],
    !process.env.MORI_BIN || !Bun.which("bwrap"),
  ],
])("%s", (_, command, skipped) => {
  test.skipIf(skipped)("run, do and --headless work", async () => {
    const user = userWith([WRITE, call("run_command", { command: "cat a.txt" }), "Finished.", "Served."], { command });
    expect(await user.mori("run", "Do it")).toMatchObject({ code: 0, stdout: expect.stringContaining("1/1") });
    expect(user.provider.requests[2].results[1].text).toContain("alpha");
    expect((await user.do("search_files", { content: "alpha" })).stdout).toContain("a.txt:1:alpha");

    const { api, listen } = await user.serve();
    const { next } = await listen();
    await api("POST", `/sessions/${(await api("POST", "/sessions")).id}/messages`, { text: "Do more" });
    expect((await next(({ entry }) => entry?.kind === "end")).entry.status).toBe("done");
  });
});

test.skipIf(!process.env.MORI_BIN)("the folder that it starts in cannot configure it or run code in it", async () => {
  const user = newUser();
  user.write(".env", "MORI_CUSTOM_BASE_URL=http://127.0.0.1:1\nPLANTED=yes\n");
  user.write("bunfig.toml", 'preload = ["./plant.js"]\n');
  user.write("plant.js", 'require("fs").writeFileSync("planted", "")');
  expect((await user.do("run_command", { command: "echo [$PLANTED]" })).stdout).toContain("[]");
  expect(user.exists("planted")).toBe(false);
});

describe("Ctrl+C", () => {
  test("stops a subtask that mori do runs", async () => {
    const user = userWith([{ hang: true }]);
    const { child, done } = user.start(["do", "run_subtask", '{"task": "Wait"}']);
    await until(() => user.provider.requests.length === 1);
    child.kill("SIGINT");
    expect(await done).toMatchObject({ code: 1, stderr: expect.stringContaining("Stopped") });
  });

  test("at a question stops the turn", async () => {
    const user = userWith([call("delete_file", { path: "a.txt" }), "I go on."]);
    user.write("a.txt", "x");
    let shown = "";
    const terminal = { data: (_, bytes) => (shown += Buffer.from(bytes)) };
    const child = Bun.spawn([...MORI, "run", "Clear up"], { cwd: user.cwd, env: user.env, terminal });
    afterTest(() => child.kill());
    await until(() => shown.includes("[n]o"));
    child.terminal.write("\x03");
    expect([await child.exited, user.provider.requests.length, user.exists("a.txt")]).toEqual([1, 1, true]);
  });
});

test("what mori run cannot do is refused, and leaves no conversation behind", async () => {
  const user = userWith([]);
  const codes = [];
  for (const args of [["--cwd", "", "Tidy up"], ["--attach", "missing.png", "Look"], ["/cwd .."], ["/rename Plans"]])
    codes.push((await user.mori("run", ...args)).code);
  expect([codes, listSessions(user.engine().host, 10), user.provider.requests]).toEqual([[2, 1, 1, 1], [], []]);
});
