import { readFileSync } from "node:fs";
import { join } from "node:path";
import { $ } from "bun";
import { packages } from "../../package-lock.json" with { type: "json" };

export const TARGETS = [
  target("linux-x64", "linux", "x64"),
  target("linux-arm64", "linux", "arm64"),
  target("macos-arm64", "darwin", "arm64"),
  target("macos-x64", "darwin", "x64"),
  target("windows-x64", "win32", "x64"),
];

/** Bun has one x64 build. It needs SSE4.2, and uses AVX2 only where it finds it. */
function target(name: string, platform: "linux" | "darwin" | "win32", arch: "x64" | "arm64") {
  const system = platform === "win32" ? "windows" : platform;
  return {
    name,
    platform,
    bun: `bun-${system}-${arch}` as Bun.Build.CompileTarget,
    runtime: `@oven/bun-${system}-${arch === "arm64" ? "aarch64" : arch}`,
    ripgrep: `@vscode/ripgrep-${platform}-${arch}`,
  };
}

/** What a system's layout is given to fill its folder with. */
export interface Release {
  folder: string;
  /** The system's own Bun, into which Mori is compiled. */
  runtime: string;
  /** The licence texts, by file name. */
  documents: Record<string, string>;
  compile(options: Bun.CompileBuildOptions): Promise<void>;
}

export async function writeFiles(folder: string, files: Record<string, string | Uint8Array | Blob>): Promise<void> {
  for (const [name, content] of Object.entries(files)) await Bun.write(join(folder, name), content);
}

/** Fetches another system's package, exactly as the lockfile has it, and returns the path of its program. */
export async function fetchProgram(name: string, folder: string): Promise<string> {
  const { version, integrity } = packages[`node_modules/${name}` as "node_modules/bun"];
  const file = await $`npm pack ${name}@${version} --prefer-offline --silent --pack-destination ${folder}`.text();
  const tarball = readFileSync(join(folder, file.trim()));
  if (`sha512-${Bun.SHA512.hash(tarball, "base64")}` !== integrity)
    throw new Error(`The download of ${name} is not the one that package-lock.json records.`);
  const [program] = await new Bun.Archive(tarball).files("package/bin/{bun,rg}{,.exe}");
  if (!program) throw new Error(`${name} holds no program.`);
  const path = join(folder, program[0]);
  await Bun.write(path, program[1]);
  return path;
}
