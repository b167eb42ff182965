import { cpSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { browserPlugins, buildExtension } from "./scripts/build/browser.ts";
import { copyFonts } from "./scripts/build/fonts.ts";
import { copyReaderAssets, readerPlugins, workers } from "./scripts/build/readers.ts";
import { buildUi } from "./scripts/build/ui.ts";

process.chdir(import.meta.dirname);
rmSync("dist", { recursive: true, force: true });
cpSync(rgPath, `dist/bin/${basename(rgPath)}`);
/** Each step writes folders under `dist/` and returns them. The source finds them with `assetFolder`. */
const assets = (await Promise.all([["dist/bin"], buildUi(), buildExtension(), copyFonts(), copyReaderAssets()])).flat();

if (!process.argv.includes("--assets")) {
  await Bun.build({
    entrypoints: ["src/main.ts", ...workers],
    plugins: [...browserPlugins, ...readerPlugins],
    // From source it finds ripgrep in node_modules; the executable has its own copy.
    external: ["@vscode/ripgrep"],
    minify: true,
    bytecode: true,
    format: "esm",
    splitting: true,
    // A folder that Mori is started in must not be able to configure it, or run code in it.
    compile: {
      outfile: "dist/mori",
      assets,
      autoloadDotenv: false,
      autoloadBunfig: false,
      trim: true,
      jitPolicy: 8,
    } as Bun.CompileBuildOptions,
  });
}
