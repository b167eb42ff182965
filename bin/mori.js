#!/usr/bin/env node
// @ts-check
// The command of an installed package. Node runs it, which is why it is not TypeScript. It builds the executable on
// its first start, since npm cannot install a package from git globally if that has an install script.
import { spawn, spawnSync } from "node:child_process";
import {
  accessSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  constants as modes,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { basename, dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";

const launcher = fileURLToPath(import.meta.url);
const root = dirname(dirname(launcher));
const isWindows = process.platform === "win32";
const suffix = isWindows ? ".exe" : "";
const executable = join(root, "dist", `mori${suffix}`);

/** Bun's install script moves it out of its system's package, unless install scripts were turned off. */
function findBun() {
  const manifest = createRequire(launcher).resolve("bun/package.json");
  const system = `${isWindows ? "windows" : process.platform}-${process.arch.replace("arm64", "aarch64")}`;
  const unmoved = join(manifest, `../../@oven/bun-${system}/bin/bun${suffix}`);
  return existsSync(unmoved) ? unmoved : join(manifest, "../bin/bun.exe");
}

/** Works in a copy, so that neither a second first start nor an interrupted one meets half a build. */
function build() {
  accessSync(root, modes.W_OK);
  mkdirSync(dirname(executable), { recursive: true });
  const copy = mkdtempSync(join(root, "dist", "building-"));
  console.error("Building Mori for this machine. This is needed only once.");
  try {
    const { files } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
    for (const name of ["package.json", ...files]) cpSync(join(root, name), join(copy, name), { recursive: true });
    const { status, error } = spawnSync(findBun(), ["build.ts"], { cwd: copy, stdio: ["ignore", 2, 2] });
    if (status !== 0) throw error ?? new Error("The build failed, for the reason above.");
    renameSync(join(copy, relative(root, executable)), executable);
    // From now on the command is the executable itself, with no Node to wait for. A linked checkout is left as it is.
    if (!isWindows && basename(dirname(root)) === "node_modules") {
      symlinkSync(relative(dirname(launcher), executable), join(copy, "link"));
      renameSync(join(copy, "link"), launcher);
    }
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

try {
  if (!existsSync(executable)) build();
} catch (error) {
  const { code = "", message } = /** @type {NodeJS.ErrnoException} */ (error);
  const denied = `Mori must be built once, and you may not write to ${root}. Run "mori --version" as whoever installed it.`;
  console.error(`mori: ${["EACCES", "EPERM", "EROFS"].includes(code) ? denied : message}`);
  process.exit(1);
}

const child = spawn(executable, process.argv.slice(2), { stdio: "inherit" });
// A terminal's Ctrl+C reaches the child by itself.
process.on("SIGINT", () => process.stdin.isTTY || child.kill("SIGINT"));
process.on("SIGTERM", () => child.kill());
child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
