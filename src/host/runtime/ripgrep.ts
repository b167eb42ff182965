import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../atomic.ts";
import type { Host } from "../host.ts";
import { assetFolder, isCompiled } from "./runtime.ts";

const NAME = process.platform === "win32" ? "rg.exe" : "rg";

/** The path of the ripgrep that ships with Mori. The executable unpacks its copy on first use. */
export async function findRipgrep({ home }: Host): Promise<string> {
  if (!isCompiled) return (await import("@vscode/ripgrep")).rgPath;
  const embedded = join(assetFolder("bin"), "rg.gz");
  const unpacked = join(home, "bin", `${statSync(embedded).size}-${NAME}`);
  if (!existsSync(unpacked)) {
    const { gunzipSync } = await import("node:zlib");
    writeAtomically(unpacked, gunzipSync(readFileSync(embedded)), 0o700);
  }
  return unpacked;
}
