// Builds a download for each system in dist/release. Name some, such as `linux-arm64`, to build only those.
import { mkdirSync, mkdtempDisposableSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { version } from "../package.json" with { type: "json" };
import { buildAssets, packRipgrep } from "./build/assets.ts";
import { compile } from "./build/executable.ts";
import { recordProfiles } from "./build/profile.ts";
import { archive } from "./release/archive.ts";
import { linux } from "./release/linux.ts";
import { macos } from "./release/macos.ts";
import { notices } from "./release/notices.ts";
import { fetchProgram, TARGETS } from "./release/targets.ts";
import { windows } from "./release/windows.ts";
import { executable } from "./step.ts";

const RELEASE = "dist/release";
const LAYOUTS = { linux, darwin: macos, win32: windows };

const wanted = process.argv.slice(2);
const names = TARGETS.map(({ name }) => name);
const unknown = wanted.find((name) => !names.includes(name));
if (unknown) {
  console.error(`There is no build named "${unknown}". There are: ${names.join(", ")}.`);
  process.exit(2);
}

process.chdir(join(import.meta.dirname, ".."));
rmSync(RELEASE, { recursive: true, force: true });
mkdirSync(RELEASE);
using home = mkdtempDisposableSync(join(tmpdir(), "mori-profile-"));
const [common, bytecodeOrder] = await Promise.all([buildAssets(), recordProfiles(executable, home.path)]);
const documents = {
  "LICENSE.txt": readFileSync("LICENSE", "utf8"),
  "THIRD-PARTY-NOTICES.txt": notices(),
};

let sums = "";
for (const target of TARGETS.filter(({ name }) => wanted.length === 0 || wanted.includes(name))) {
  using scratch = mkdtempDisposableSync(join(tmpdir(), "mori-release-"));
  const [runtime, ripgrep] = await Promise.all([
    fetchProgram(target.runtime, scratch.path),
    fetchProgram(target.ripgrep, scratch.path),
  ]);
  const assets = [...common, packRipgrep(ripgrep, scratch.path)];
  const folder = join(scratch.path, `mori-${version}-${target.name}`);
  await LAYOUTS[target.platform]({
    folder,
    runtime,
    documents,
    compile: (options) =>
      compile({ target: target.bun, executablePath: runtime, assets, bytecodeOrder, ...options }, target.platform),
  });
  const file = await archive(folder, RELEASE, target.platform === "win32" ? "zip" : "tar.gz");
  sums += `${Bun.SHA256.hash(readFileSync(file), "hex")}  ${basename(file)}\n`;
  console.log(file);
}
writeFileSync(join(RELEASE, "SHA256SUMS"), sums);
