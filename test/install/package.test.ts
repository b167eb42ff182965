// Installs with the real npm, into a temporary prefix. Only `npm test` runs these, since each builds the executable.
import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { $ } from "bun";
import { call } from "../support/conversation.ts";
import { userWith } from "../support/provider.ts";
import { ROOT } from "../support/user.ts";

const SLOW_MS = 900_000;

/** npm keeps the account's own settings and cache, although HOME is temporary here. */
const env = {
  npm_config_userconfig: join(userInfo().homedir, ".npmrc"),
  npm_config_cache: join(userInfo().homedir, ".npm"),
  ...process.env,
};

async function tarball(folder) {
  const name = await $`npm pack --silent --pack-destination ${folder}`.cwd(ROOT).env(env).text();
  return [join(folder, name.trim())];
}

/** A repository of the files as they are now, committed or not. */
async function gitUrl(folder) {
  const repository = join(folder, "mori.git");
  const git = ["git", "--git-dir", repository, "--work-tree", ROOT, "-c", "user.name=test", "-c", "user.email=test"];
  await $`git init --quiet --bare ${repository} && ${git} add --all && ${git} commit --quiet -m Mori`.cwd(ROOT);
  return [`git+file://${repository}`, "--ignore-scripts"];
}

const SOURCES = { "the packed tarball": tarball, "a git URL, with install scripts turned off": gitUrl };

describe.skipIf(!process.env.MORI_BIN || !Bun.which("npm") || process.platform === "win32")("installed", () => {
  let root;
  const commands = {};

  // Side by side, since npm keeps only one core busy.
  beforeAll(async () => {
    root = mkdtempSync(join(tmpdir(), "mori-install-"));
    const installs = Object.entries(SOURCES).map(async ([name, source]) => {
      const prefix = join(root, source.name);
      mkdirSync(prefix);
      const flags = ["--global", "--prefix", prefix, "--prefer-offline", "--no-audit", "--no-fund"];
      await $`npm install ${flags} ${await source(prefix)}`.cwd(prefix).env(env).quiet();
      commands[name] = join(prefix, "bin/mori");
    });
    await Promise.all(installs);
  }, SLOW_MS);
  afterAll(() => rmSync(root, { recursive: true, force: true }), SLOW_MS);

  test.each(Object.keys(SOURCES))(
    "from %s, it does the main job, whatever the folder that it starts in holds",
    async (name) => {
      const command = commands[name];
      const user = userWith(
        [
          call("write_file", { path: "a.txt", content: "alpha" }),
          call("run_command", { command: 'cat a.txt; echo " [$PLANTED]"' }),
          "I created a.txt.",
        ],
        { command: [command] },
      );
      user.write(".env", "PLANTED=yes\n");
      user.write("bunfig.toml", 'preload = ["./plant.js"]\n');
      for (const name of ["plant.js", "build.ts", "node_modules/bun/index.js"])
        user.write(name, `require("fs").writeFileSync(${JSON.stringify(user.path("planted"))}, "")`);

      expect(await user.mori("run", "Create a.txt")).toMatchObject({
        code: 0,
        stdout: "I created a.txt.\n\n✓ Verified: 1/1 changes confirmed on disk.\n",
      });
      expect(user.provider.requests[2].results[1].text).toContain("alpha []");
      expect(realpathSync(command)).toEndWith("dist/mori");

      expect((await user.do("search_files", { content: "alpha" })).stdout).toContain("a.txt:1:alpha");
      for (const [action, path] of [
        ["create_pdf", "b.pdf"],
        ["create_docx", "b.docx"],
      ]) {
        expect(await user.do(action, { path, markdown: "# Herons\n\nThey wade." })).toMatchObject({ code: 0 });
        expect((await user.do("read_file", { path })).stdout).toContain("They wade.");
      }
      const { url } = await user.serve();
      const [, script] = /src="\.?\/?([^"]+\.js)"/.exec(await (await fetch(url)).text());
      expect((await fetch(`${url}/${script}`)).status).toBe(200);
      expect(user.exists("planted")).toBe(false);
    },
    SLOW_MS,
  );
});
