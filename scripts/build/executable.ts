import { browserPlugins } from "./browser.ts";
import { readerPlugins, workers } from "./readers.ts";

/** The source may name no other locale: in the executable, that throws. */
const LOCALES = ["en", "sv"];

/** Compiles Mori into one file. `assets` are folders to embed, which the source finds with `assetFolder`. */
export async function compile(options: Bun.CompileBuildOptions, platform = process.platform): Promise<void> {
  await Bun.build({
    entrypoints: ["src/main.ts", ...workers],
    plugins: [...browserPlugins, ...readerPlugins],
    // From source it finds ripgrep in node_modules; the executable has its own copy.
    external: ["@vscode/ripgrep"],
    // Packages would otherwise look for their files where they lay on the build machine.
    define: { __dirname: "import.meta.dirname", __filename: "import.meta.filename" },
    minify: true,
    bytecode: true,
    format: "esm",
    splitting: true,
    compile: {
      // A folder that Mori is started in must not be able to configure it, or run code in it.
      autoloadDotenv: false,
      autoloadBunfig: false,
      // Only on Linux is the default locale known to be English, whatever the user's language.
      trim: platform === "linux" ? { locales: LOCALES } : true,
      jitPolicy: 8,
      ...options,
    } as Bun.CompileBuildOptions,
  });
}
