import { builtins } from "../../src/actions/builtins.ts";
import { toolSpec } from "../../src/actions/registry.ts";
import { agentActions } from "../../src/agent/actions.ts";
import { browserPlugins } from "./browser.ts";
import { workers } from "./readers.ts";

/** The source may name no other locale: in the executable, that throws. */
const LOCALES = ["en", "sv"];

/**
 * Playwright's bundle of other libraries is large, and little of it is ever called. Nested in a function, it has less
 * within `bytecodeDepth`. Its own `__dirname` is renamed, or the bundler would write the build's path into it.
 */
const nestLibraries: Bun.BunPlugin = {
  name: "nest-playwright-libraries",
  setup(build) {
    build.onLoad({ filter: /playwright-core[\\/]lib[\\/]utilsBundle\.js$/ }, async ({ path }) => {
      const source = (await Bun.file(path).text()).replaceAll("__dirname", "ownFolder");
      return { contents: `(function () {${source}\n}).call(this);`, loader: "js" };
    });
  },
};

const everyday = [...builtins.advertised(), ...agentActions.advertised()];
const schemas = Object.fromEntries(everyday.map((action) => [action.name, toolSpec(action).schema]));

/** Compiles Mori into one file. `assets` are folders to embed, which the source finds with `assetFolder`. */
export async function compile(options: Bun.CompileBuildOptions, platform = process.platform): Promise<void> {
  await Bun.build({
    entrypoints: ["src/main.ts", ...workers],
    plugins: [...browserPlugins, nestLibraries],
    // From source it finds ripgrep in node_modules; the executable has its own copy.
    external: ["@vscode/ripgrep"],
    define: {
      // Packages would otherwise look for their files where they lay on the build machine.
      __dirname: "import.meta.dirname",
      __filename: "import.meta.filename",
      BUILT_SCHEMAS: JSON.stringify(schemas),
    },
    minify: true,
    bytecode: true,
    // Deeper functions are compiled when first called. This keeps each system's executable under 150 MB.
    bytecodeDepth: platform === "win32" ? 1 : 3,
    format: "esm",
    splitting: true,
    compile: {
      // A folder that Mori is started in must not be able to configure it, or run code in it.
      autoloadDotenv: false,
      autoloadBunfig: false,
      // Only on Linux is the default locale known to be English, whatever the user's language.
      trim: platform === "linux" ? { locales: LOCALES } : true,
      // The optimiser takes 6 MB, and a command seldom runs long enough to gain from it. `serve` lifts this.
      jitPolicy: 100,
      ...options,
    } as Bun.CompileBuildOptions,
  });
}
