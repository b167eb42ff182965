import { expect, test } from "bun:test";
import { chmodSync, mkdirSync, readlinkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { seatbeltProfile } from "../../src/actions/shell/sandbox/seatbelt.ts";
import { sandboxStatus } from "../../src/actions/shell/sandbox/status.ts";
import { afterTest } from "../support/cleanup.ts";
import { newUser } from "../support/user.ts";

/** Runs code from a file, which the gate does not read, so that only the sandbox stands in its way. */
function script(user, code, { cwd = user.cwd, ...input } = {}) {
  const command = `bash ${user.write(join(user.env.TMPDIR, "script.sh"), code)}`;
  return user.act("run_command", { command, ...input }, user.scope({ cwd, answer: { approved: true } }));
}

const GIT = "git config user.name Test && git config user.email test@example.com";

test("a confined command writes to the working folder, temp and caches, and is told how to ask for more", async () => {
  const user = newUser();
  user.write("../.cache/keep", "");
  expect((await script(user, 'set -e; touch here "$TMPDIR/there" ~/.cache/cached')).status).toBe("done");
  const refused = await script(user, "touch ~/elsewhere");
  expect(refused.text).toMatch(/Read-only file system.*outside_sandbox/s);
  expect(user.exists("../elsewhere")).toBe(false);

  const scope = user.scope({ answer: { approved: true } });
  await user.act("run_command", { command: "bash $TMPDIR/script.sh", outside_sandbox: true }, scope);
  expect(scope.asked[0].detail).toContain("unconfined");
  expect(user.exists("../elsewhere")).toBe(true);
});

test("a write that the gate allowed works outside the working folder, and opens no more than it must", async () => {
  const user = newUser();
  user.write("../Documents/a.txt", "a");
  user.write("../Downloads/keep", "");
  user.write("more.sh", "touch ~/Documents/other");
  const command =
    "echo b > ~/Documents/a.txt; mkdir -p ~/Downloads/x/y; cp ~/Documents/a.txt ~/Downloads/x/y; sh more.sh";
  await user.do("run_command", { command });
  expect(user.read("../Downloads/x/y/a.txt")).toBe("b\n");
  expect(user.exists("../Documents/other")).toBe(false);
});

test("Mori's data, its environment and credentials are out of sight, but for the skills", async () => {
  const user = newUser({ env: { OPENAI_API_KEY: "sk-marker-0123456789" } });
  for (const name of [join(user.data, "mcp-server.json"), "../.ssh/key", "../.netrc"])
    user.write(name, '{"token":"marker"}');
  user.write(join(user.data, "skills/a.md"), "a skill");
  user.write(
    "look.sh",
    `for p in $(cat mori.pid); do cat /proc/$p/environ /proc/$p/root$MORI_HOME/*; done
    cat $MORI_HOME/* $MORI_HOME/skills/* ~/.ssh/* ~/.netrc; umount $MORI_HOME; cat $MORI_HOME/*`,
  );
  const running = user.start(["do", "run_command", JSON.stringify({ command: "bash look.sh > seen 2>&1" })]);
  user.write("mori.pid", String(running.child.pid));
  await running.done;
  expect(user.read("seen")).toMatch(/environ: Permission denied.*a skill/s);
  expect(user.read("seen")).not.toContain("marker");
});

test("files that run later stay as they are when the working folder is the home folder", async () => {
  const user = newUser();
  user.env.MORI_HOME = join(user.home, ".local/share/mori");
  const kept = ["../.bashrc", "../.config/autostart/a.desktop", "../dotfiles/zshrc"];
  for (const name of kept) user.write(name, "mine");
  symlinkSync("dotfiles/zshrc", user.path("../.zshrc"));
  const { text, status } = await script(
    user,
    `for f in .bashrc .zshrc .config/autostart/a.desktop .zshenv; do echo planted >> $f; done
    ln -sf notes .zshrc; mv .config moved; mv .local moved-too; echo {} > .local/share/mori/mcp.json; echo fine > notes`,
    { cwd: user.home },
  );
  expect(kept.map(user.read)).toEqual(["mine", "mine", "mine"]);
  expect(readlinkSync(user.path("../.zshrc"))).toBe("dotfiles/zshrc");
  expect(["../.zshenv", "../.local/share/mori/mcp.json", "../moved-too"].filter(user.exists)).toEqual([]);
  expect(user.read("../notes")).toBe("fine\n");
  expect([status, text]).toEqual(["failed", expect.stringContaining(".zshenv.blocked")]);
});

test("everyday git works, from a subfolder and a worktree too, while hooks and settings stay closed", async () => {
  const user = newUser();
  const run = async (command, cwd = user.cwd) => {
    const result = await user.act("run_command", { command }, user.scope({ cwd }));
    expect(result.text).toEndWith("[exit code 0]");
  };
  await run("git init -q -b main app");
  await run(
    `cd app && ${GIT} && git remote add origin ../none && mkdir src && touch src/a && git add . && git commit -qm a`,
  );
  await run(
    "git checkout -qb side && touch b && git add b && git commit -qm b && git branch -u main",
    user.path("app/src"),
  );
  await run("git -C app worktree add -q ../tree main");
  await run("touch c && git add c && git commit -qm c", user.path("tree"));

  const config = user.read("app/.git/config");
  const plant = "cd ~/Desktop/app; echo x > .git/hooks/pre-commit; git config core.fsmonitor x; mv .git moved";
  for (const cwd of [user.cwd, user.path("app")]) await script(user, plant, { cwd });
  const { text } = await user.act("run_command", { command: "git -C app branch x; bash $TMPDIR/script.sh" });
  expect(text).toContain("core.fsmonitor could run a program later");
  expect(user.read("app/.git/config")).toBe(config);
  expect(user.exists("app/.git/hooks/pre-commit")).toBe(false);
});

test("a hook planted in a repository that the same command made is disarmed", async () => {
  const user = newUser();
  await script(user, "git init -q; echo x > .git/hooks/pre-commit; git config core.pager x");
  expect(user.exists(".git/hooks/pre-commit")).toBe(false);
  expect(user.read(".git/config")).not.toContain("pager");
});

test("the session's sockets are closed, and the network is open", async () => {
  const user = newUser();
  const sockets = [join(user.env.TMPDIR, "agent"), join(user.root, "run/bus"), join(user.env.TMPDIR, "own")];
  mkdirSync(join(user.root, "run"));
  Object.assign(user.env, { SSH_AUTH_SOCK: sockets[0], XDG_RUNTIME_DIR: join(user.root, "run") });
  const serve = (where, text) => {
    const server = Bun.serve({ ...where, fetch: () => new Response(text) });
    afterTest(() => server.stop(true));
    return server;
  };
  for (const [index, unix] of sockets.entries()) serve({ unix }, `socket${index} `);
  const { port } = serve({ hostname: "127.0.0.1", port: 0 }, "network");
  const code = `for s in ${sockets.join(" ")}; do curl -s --unix-socket $s localhost; done; curl -s 127.0.0.1:${port}`;
  expect((await script(user, code)).text).toBe("socket2 network\n[exit code 0]");
});

test.each([
  ["is off", (user) => user.configure({ sandbox: false }), "is off"],
  ["is missing", (user) => Object.assign(user.env, { PATH: user.cwd }), "is missing"],
  [
    "does not work",
    (user) => {
      chmodSync(user.write("bin/bwrap", "#!/bin/sh\necho 'no namespaces' >&2; exit 1"), 0o755);
      user.env.PATH = `${user.path("bin")}:${user.env.PATH}`;
    },
    "no namespaces",
  ],
])("where the sandbox %s, Mori says so and asks about more", async (_, arrange, why) => {
  const user = newUser();
  arrange(user);
  expect(await sandboxStatus(user.engine().host)).toEqual({ active: false, detail: expect.stringContaining(why) });
  const commands = [
    "mori do --yes list_files",
    "env mori undo",
    'echo "$MORI_HOME"',
    "grep -r token ~",
    'echo x > "$(./name)"',
  ];
  const stdin = commands.map((command) => `${JSON.stringify({ command })}\n`).join("");
  const { stdout } = await user.start(["gate", "-"], { stdin }).done;
  expect(stdout.match(/"ask".*there is no sandbox/g)).toHaveLength(commands.length);
  expect((await user.do("run_command", { command: "echo fine" })).stdout).toContain("fine");
});

test("the Seatbelt profile denies first, lets deeper rules win and quotes its paths", () => {
  const access = new Map([
    ["/Users/a", "write"],
    ['/Users/a/") (allow default', "none"],
    ["/Users/a/app/.git/hooks", "read"],
  ]);
  const lines = seatbeltProfile({ access, pinned: ["/Users/a/app"] }, ["/Users/a/.zshenv"]).split("\n");
  const order = [
    "(deny file-write*)",
    '(allow file-write* (subpath "/Users/a"))',
    '(deny file-read-data file-write* (subpath "/Users/a/\\") (allow default"))',
    '(deny file-write* (subpath "/Users/a/app/.git/hooks"))',
    '(deny file-write* (subpath "/Users/a/.zshenv"))',
    '(deny file-write-unlink (literal "/Users/a/app"))',
  ];
  expect(lines.filter((line) => order.includes(line))).toEqual(order);
});
