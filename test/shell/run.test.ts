import { describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { verify } from "../../src/actions/verify.ts";
import { identify } from "../../src/host/identity.ts";
import { afterTest, until } from "../support/cleanup.ts";
import { DENO, newUser } from "../support/user.ts";

const SERVER = `${process.execPath} -e 'const s = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response("hello") }); Bun.write("port", String(s.port))'`;
const TREE = `(setsid sleep 300 & echo $! > a); (nohup sleep 300 >/dev/null 2>&1 & echo $! > b); sleep 300 & echo $! > c; wait`;

async function treeOf(user) {
  await until(() => user.exists("c") && user.read("c"));
  const pids = ["a", "b", "c"].map((name) => Number(user.read(name)));
  const living = () => pids.filter((pid) => identify(pid));
  expect(living()).toHaveLength(3);
  return living;
}

describe.each([
  ["confined", true],
  ["unconfined", false],
])("a command, %s,", (_, sandbox) => {
  const start = (options) => {
    const user = newUser({ settings: { sandbox }, ...options });
    const scope = user.scope();
    const run = (command, more, signal) => user.act("run_command", { command, ...more }, scope, signal);
    return { user, scope, run, jobs: (input) => user.act("background_commands", input, scope) };
  };

  test("gives both streams in order with its exit code, the same each time", async () => {
    const { run } = start();
    const command = "echo one; echo two >&2; echo three > /dev/stderr; printf 'föur' > /dev/stdout; exit 3";
    for (let round = 0; round < 3; round++) {
      expect(await run(command)).toMatchObject({ status: "failed", text: "one\ntwo\nthree\nföur\n[exit code 3]" });
    }
    expect(await run("cat")).toMatchObject({ status: "done", text: "[exit code 0]" });
  });

  test("keeps the start and the end of a flood", async () => {
    const { text } = await start().run("seq 3000000");
    expect(text).toStartWith("1\n2\n");
    expect(text).toEndWith("\n3000000\n[exit code 0]");
    expect(text).toMatch(/\n\[22\d{6} bytes left out/);
    expect(text.length).toBeLessThan(101_000);
  });

  test("is stopped at its timeout with all that it started, and what it printed is kept", async () => {
    const { user, run } = start();
    const result = await run(`echo begun; ${TREE}`, { timeout_seconds: 2 });
    expect(result.status).toBe("failed");
    expect(result.text).toMatch(/^begun\n.*\[stopped after 2 seconds/s);
    for (const name of "abc") expect(identify(Number(user.read(name)))).toBeUndefined();
  });

  test("ends with its whole tree on Stop", async () => {
    const { user, run } = start();
    const stop = new AbortController();
    const result = run(TREE, {}, stop.signal);
    const living = await treeOf(user);
    stop.abort();
    expect((await result).text).toContain("Stopped by the user");
    expect(living()).toEqual([]);
  });

  test("returns while a server holds its output, which is then listed, proved and stopped", async () => {
    const { user, scope, run, jobs } = start();
    const started = await run(`${SERVER} & echo ok`);
    expect(started.status).toBe("done");
    expect(started.text).toMatch(/^ok\n\[background command 1: running.*\]\n\[exit code 0\]$/);
    const address = `http://localhost:${await until(() => user.exists("port") && user.read("port"))}`;
    await until(() => scope.evidence.checks.has(address));
    expect(await verify(scope.evidence)).toEqual([{ subject: address, claim: "is listening", state: "confirmed" }]);
    expect((await jobs({})).text).toContain(`1: running, listening on ${address}`);
    expect(await run(`curl -s ${address}`)).toMatchObject({ text: "hello\n[exit code 0]", outside: undefined });

    const stranger = user.scope({ session: "other" });
    expect((await user.act("background_commands", { id: 1, stop: true }, stranger)).status).toBe("failed");
    expect((await jobs({ id: 1, stop: true })).text).toContain("1: stopped");
    expect(await verify(scope.evidence)).toEqual([]);
    expect((await run(`curl -s ${address}`)).status).toBe("failed");
  });

  test("in the background is read a piece at a time, and ends on Stop of its turn", async () => {
    const { user, run, jobs } = start();
    const stop = new AbortController();
    const command = `echo first; until [ -e go ]; do sleep 0.05; done; echo second; ${TREE}`;
    let { text } = await run(command, { background: true }, stop.signal);
    user.write("go", "");
    const living = await treeOf(user);
    text += (await jobs({ id: 1 })).text;
    expect(text.match(/first|second/g)).toEqual(["first", "second"]);
    stop.abort();
    await until(() => living().length === 0);
    await until(async () => !(await jobs({})).text.includes("running"));
  });

  test("has none of Mori's keys, approved or not", async () => {
    const { user } = start({ env: { ANTHROPIC_API_KEY: "sk-marker-0123456789", MORI_TOKEN: "token-marker-0123" } });
    const { code } = await user.do("run_command", { command: "env > a", outside_sandbox: true }, "--yes");
    await user.do("run_command", { command: "env > b" });
    expect(code).toBe(0);
    for (const name of "ab") expect(user.read(name)).not.toContain("marker");
  });

  test("left by a killed Mori is ended by the next start", async () => {
    const { user } = start();
    const { child } = user.start(["do", "run_command", JSON.stringify({ command: TREE })]);
    const living = await treeOf(user);
    child.kill("SIGKILL");
    await child.exited;
    await user.do("list_files", { path: "." });
    expect(living()).toEqual([]);
  });
});

test("background commands end with Mori", async () => {
  const user = newUser();
  const { code } = await user.do("run_command", { command: "sleep 300 & echo $! > pid" });
  expect(code).toBe(0);
  expect(identify(Number(user.read("pid")))).toBeUndefined();
});

test("a background command that fails at once says so, and a server that dies fails the proof", async () => {
  const user = newUser();
  const scope = user.scope();
  const run = (command) => user.act("run_command", { command, background: true }, scope);
  expect(await run("echo no; exit 2")).toMatchObject({ status: "failed", text: "no\n[exit code 2]" });
  await run(`echo $$ > pid; exec ${SERVER}`);
  await until(() => scope.evidence.checks.keys().some((subject) => subject.startsWith("http")));
  process.kill(Number(user.read("pid")));
  await until(async () => (await verify(scope.evidence)).some(({ state }) => state === "failed"));
});

test("output in another encoding is read, and a secret is masked even where the output is cut", async () => {
  const key = "sk-marker-0123456789";
  const user = newUser({ env: { OPENAI_API_KEY: key } });
  user.write("wide.txt", Buffer.from("\ufeffgrüße\r\n", "utf16le"));
  user.write("keys.txt", `${key} `.repeat(20_000));
  expect((await user.act("run_command", { command: "cat wide.txt" })).text).toBe("grüße\n[exit code 0]");
  expect((await user.act("run_command", { command: "cat keys.txt" })).text).not.toMatch(/sk-|789/);
});

test("output shows live, without colours or redrawn lines", async () => {
  const user = newUser();
  const events = [];
  const command = String.raw`printf '10%%\r\033[32m100%%\033[0m\r\n'; until [ -e go ]; do sleep 0.05; done`;
  const result = user.act("run_command", { command }, user.scope({ emit: (event) => events.push(event) }));
  await until(() => events.some(({ text }) => text === "100%\n"));
  user.write("go", "");
  expect((await result).text).toBe("100%\n[exit code 0]");
});

test("what comes from the network is outside text, after which a composed address asks", async () => {
  const user = newUser();
  const page = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response("a page") });
  afterTest(() => page.stop(true));
  const scope = user.scope();
  const first = await user.act("run_command", { command: `curl -s 127.0.0.1:${page.port}` }, scope);
  const second = await user.act("run_command", { command: `curl -s 127.0.0.1:${page.port}/composed` }, scope);
  expect(first).toMatchObject({ status: "done", outside: `127.0.0.1:${page.port}` });
  expect(second.status).toBe("declined");
});

test("what the parse shows a command to change can be undone", async () => {
  const user = newUser();
  for (const name of ["a.txt", "b.txt", "c.txt"]) user.write(name, `old ${name}\n`);
  const command = `echo new > a.txt; sed -i s/old/new/ b.txt; for f in c*.txt; do mv "$f" "\${f%.txt}.md"; done`;
  expect((await user.do("run_command", { command })).code).toBe(0);
  expect(["a.txt", "b.txt", "c.md"].map(user.read)).toEqual(["new\n", "new b.txt\n", "old c.txt\n"]);
  await user.mori("undo");
  for (const name of ["a.txt", "b.txt", "c.txt"]) expect(user.read(name)).toBe(`old ${name}\n`);
  expect(user.exists("c.md")).toBe(false);
});

test("bad input gets one line that names the cause", async () => {
  const user = newUser();
  const run = async (command) => (await user.act("run_command", { command })).text;
  expect(await run("echo \0")).toContain("NUL");
  expect(await run(`echo ${"x".repeat(200_000)}`)).toContain("write_file");
  rmSync(user.cwd, { recursive: true });
  expect(await run("pwd")).toContain("is gone");
});

test("commands run under Deno too", async () => {
  const user = newUser({ command: DENO, env: { OPENAI_API_KEY: "sk-marker-0123456789" } });
  const command = 'echo "[$OPENAI_API_KEY]" > /dev/stderr; sleep 300 & echo $! > pid';
  const { stdout, code } = await user.do("run_command", { command });
  expect([code, stdout.split("\n")[0]]).toEqual([0, "[]"]);
  expect(identify(Number(user.read("pid")))).toBeUndefined();
});
