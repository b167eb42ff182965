import { expect, test } from "bun:test";
import { identify } from "../../src/host/identity.ts";
import { childEnvironment, loginPath, startChild, sweepOrphans } from "../../src/host/processes.ts";
import { afterTest, until } from "../support/cleanup.ts";
import { newUser } from "../support/user.ts";

/** A tree with a plain child, one that left the group, one without the environment and one that ignores SIGTERM. */
async function startTree(user, signal) {
  const { host } = user.engine();
  const script = `sleep 300 & echo $!; (setsid sleep 300 & echo $!); env -i sleep 300 & echo $!
    (trap '' TERM; echo $BASHPID; exec sleep 300) & wait`;
  const child = startChild(host, "bash", ["-c", script], { env: childEnvironment(host), signal });
  let text = "";
  child.process.stdout.on("data", (more) => (text += more));
  await until(() => text.split("\n").length === 5);
  const pids = text.trim().split("\n").map(Number);
  return { child, living: () => pids.filter((pid) => identify(pid)) };
}

test("ending a child ends its whole tree and no other", async () => {
  const user = newUser();
  const [one, other] = [await startTree(user), await startTree(user)];
  await one.child.end();
  expect(one.living()).toEqual([]);
  expect(other.living()).toHaveLength(4);
});

test("a signal ends the tree, and closing the host ends the rest", async () => {
  const user = newUser();
  const stop = new AbortController();
  const [one, other] = [await startTree(user, stop.signal), await startTree(user)];
  stop.abort();
  await until(() => one.living().length === 0);
  expect(other.living()).toHaveLength(4);
  await user.agent.close();
  user.agent = undefined;
  expect(other.living()).toEqual([]);
});

test("the sweep spares the children of a living Mori, and a process that only reuses an id", async () => {
  const user = newUser();
  const { living } = await startTree(user);
  const { host } = user.engine();
  const stranger = Bun.spawn(["setsid", "sleep", "300"]);
  afterTest(() => stranger.kill());
  host.db.run("INSERT INTO processes VALUES ('old.1.', ?, ?)", `${process.pid} 1`, `${stranger.pid} 1`);
  sweepOrphans(host);
  await until(() => !host.db.get("SELECT 1 FROM processes WHERE mark = 'old.1.'"));
  expect(identify(stranger.pid)).toBeDefined();
  expect(living()).toHaveLength(4);
});

test("a program that is missing is a clear failure", async () => {
  const { host } = newUser().engine();
  const child = startChild(host, "no-such-program", [], { env: childEnvironment(host) });
  await expect(child.exited).rejects.toThrow("Cannot start no-such-program: it is not installed");
  await child.gone;
});

test("a child's environment has no key, even under another name", () => {
  const key = "sk-marker-0123456789";
  const { host } = newUser({ env: { OPENAI_API_KEY: key, COPY: `Bearer ${key}`, EDITOR: "vi" } }).engine();
  expect(JSON.stringify(childEnvironment(host))).not.toContain(key);
  expect(childEnvironment(host).EDITOR).toBe("vi");
});

test("the login PATH is read once, past the noise of start-up files, and again on request", async () => {
  const user = newUser({ env: { SHELL: "/bin/bash" } });
  const profile = (folder) => user.write("../.bash_profile", `echo PATH=/noise; export PATH=${folder}:$PATH`);
  profile("/first");
  const { host } = user.engine();
  expect((await loginPath(host)).split(":")).toContain("/first");
  profile("/second");
  expect(await loginPath(host)).not.toMatch(/second|noise/);
  expect((await loginPath(host, true)).split(":")).toContain("/second");
});
