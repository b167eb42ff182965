import { rmSync } from "node:fs";
import { join } from "node:path";
import { transform } from "@solidjs/compiler";
import type { BunPlugin } from "bun";

const root = join(import.meta.dirname, "..", "..");

const solid: BunPlugin = {
  name: "solid",
  setup(build) {
    build.onLoad({ filter: /\.tsx$/ }, async ({ path }) => ({
      // The content security policy would drop a style attribute that was written into a template.
      contents: transform(await Bun.file(path).text(), { filename: path, inlineStyles: false }).code,
      loader: "ts",
    }));
  },
};

export async function buildUi(): Promise<string[]> {
  const outdir = join(root, "dist/ui");
  rmSync(outdir, { recursive: true, force: true });
  await Bun.build({
    entrypoints: [join(root, "src/webview/ui/index.html")],
    outdir,
    plugins: [solid],
    conditions: ["solid"],
    define: { "process.env.NODE_ENV": '"production"' },
    minify: true,
  });
  return ["dist/ui"];
}

if (import.meta.main) await buildUi();
