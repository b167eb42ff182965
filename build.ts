// Builds dist/mori for this machine. `--quick` skips the profiled second pass; `--assets` builds only what it embeds.
import { mkdtempDisposableSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { buildAssets, packRipgrep } from "./scripts/build/assets.ts";
import { compile } from "./scripts/build/executable.ts";
import { recordProfiles } from "./scripts/build/profile.ts";
import { executable as outfile } from "./scripts/step.ts";

process.chdir(import.meta.dirname);
rmSync("dist", { recursive: true, force: true });
const assets = await buildAssets();

if (!process.argv.includes("--assets")) {
  using scratch = mkdtempDisposableSync(join(tmpdir(), "mori-build-"));
  assets.push(packRipgrep(rgPath, scratch.path));
  await compile({ outfile, assets });
  if (!process.argv.includes("--quick"))
    await compile({ outfile, assets, bytecodeOrder: await recordProfiles(outfile, scratch.path) });
}
