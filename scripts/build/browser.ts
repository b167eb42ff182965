import { cpSync, readFileSync, writeFileSync } from "node:fs";
import type { BunPlugin } from "bun";
import manifest from "../../extension/manifest.json" with { type: "json" };
import { version } from "../../package.json" with { type: "json" };

/** Playwright requires two of its JSON files by their path at build time, which exists on no other machine. */
const playwrightJson: BunPlugin = {
  name: "playwright-json",
  setup(build) {
    build.onLoad({ filter: /playwright-core[\\/]lib[\\/](coreBundle|package|serverRegistry)\.js$/ }, ({ path }) => {
      const source = readFileSync(path, "utf8");
      const byPath = /require\(import_path\d*\.default\.join\(packageRoot, "(package|browsers)\.json"\)\)/g;
      const contents = source.replace(byPath, 'require("../$1.json")');
      if (contents === source) throw new Error(`The Playwright patch no longer applies to ${path}.`);
      return { contents, loader: "js" };
    });
  },
};

export const browserPlugins: BunPlugin[] = [playwrightJson];

export async function buildExtension(): Promise<string[]> {
  const outdir = "dist/extension";
  // Not minified: people should be able to read what they load into their browser.
  await Bun.build({ entrypoints: ["extension/background.ts", "extension/popup.ts"], outdir, format: "iife" });
  cpSync("extension/popup.html", `${outdir}/popup.html`);
  writeFileSync(`${outdir}/manifest.json`, JSON.stringify({ ...manifest, version }, null, 2));
  return [outdir];
}

if (import.meta.main) await buildExtension();
