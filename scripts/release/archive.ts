import { readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { $ } from "bun";
import { zipSync } from "fflate";

/** Packs a folder into `destination`, under its own name, and returns the archive's path. */
export async function archive(folder: string, destination: string, format: "zip" | "tar.gz"): Promise<string> {
  const [parent, name] = [dirname(folder), basename(folder)];
  const file = join(destination, `${name}.${format}`);
  if (format === "zip") {
    const paths = [...new Bun.Glob(`${name}/**`).scanSync(parent)];
    writeFileSync(file, zipSync(Object.fromEntries(paths.map((path) => [path, readFileSync(join(parent, path))]))));
  } else {
    // The builder's account is nobody else's business, and each tar has its own flags for that.
    const owner = process.platform === "linux" ? ["--owner=0", "--group=0"] : ["--uid=0", "--gid=0"];
    await $`tar --create --gzip --numeric-owner ${owner} --file ${resolve(file)} --directory ${parent} ${name}`;
  }
  return file;
}
