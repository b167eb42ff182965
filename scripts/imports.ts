// Checks that imports go one way, and that vendor SDKs and runtime names stay where they belong.
import { readFileSync } from "node:fs";
import { posix } from "node:path";

/** What each folder of `src/` may import, beside itself. */
const BELOW: Record<string, string[]> = {
  "main.ts": ["cli", "host"],
  cli: ["server", "agent", "mcp", "actions", "host", "webview"],
  server: ["agent", "mcp", "actions", "host"],
  agent: ["actions", "host"],
  mcp: ["actions", "host"],
  actions: ["host"],
  webview: ["host"],
  host: [],
};

const VENDORS: [RegExp, RegExp][] = [
  [/^(@anthropic-ai\/sdk|openai)(\/|$)/, /^src\/agent\/providers\//],
  [/^@modelcontextprotocol\//, /^src\/mcp\//],
  [/^playwright-core/, /^src\/actions\/browser\//],
];

const SEAM = /^src\/(host\/runtime\/|webview\/[^/]+$)/;
const IMPORT = /^(?:import|export) (type )?[^;"]*from "([^"]+)"|import\("([^"]+)"\)/gm;

export function importFaults(file: string, source: string): string[] {
  const layer = file.split("/")[1] ?? "";
  const inUi = file.startsWith("src/webview/ui/");
  const faults =
    !SEAM.test(file) && /\b(Bun|Deno)\.\w|"bun(:\w+)?"/.test(source) ? ["names Bun or Deno outside the seam"] : [];
  for (const [, typeOnly, from, dynamic] of source.matchAll(IMPORT)) {
    const specifier = from ?? dynamic ?? "";
    const target = specifier.startsWith(".") ? posix.join(posix.dirname(file), specifier) : "";
    const other = target.split("/")[1];
    if (VENDORS.some(([name, home]) => name.test(specifier) && !home.test(file)))
      faults.push(`imports ${specifier} outside its adapter`);
    if (!other) continue;
    const allowed = inUi
      ? typeOnly || target.startsWith("src/webview/ui/")
      : other === layer || BELOW[layer]?.includes(other);
    if (!allowed) faults.push(`may not import ${target}`);
  }
  return faults.map((fault) => `${file} ${fault}`);
}

if (import.meta.main) {
  const files = [...new Bun.Glob("src/**/*.{ts,tsx}").scanSync()].map((file) => file.replaceAll("\\", "/"));
  const faults = files.flatMap((file) => importFaults(file, readFileSync(file, "utf8")));
  if (/"resolved"|\.tgz"/.test(readFileSync("package-lock.json", "utf8")))
    faults.push("package-lock.json holds download addresses");
  for (const fault of faults) console.error(fault);
  process.exit(faults.length > 0 ? 1 : 0);
}
