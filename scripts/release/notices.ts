import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packages } from "../../package-lock.json" with { type: "json" };

const LICENCE_FILE = /licen[cs]e|copying|notice/i;
const RULE = `\n\n${"=".repeat(80)}\n\n`;

/** The licences of Bun and of every package that Mori depends on, whether or not the build kept any of it. */
export function notices(): string {
  const shipped = Object.entries(packages).filter(([path, entry]) => path && !("dev" in entry) && existsSync(path));
  return [
    readFileSync("packaging/notices.txt", "utf8").trim(),
    `Bun\n\n${readFileSync("node_modules/bun-types/docs/project/license.mdx", "utf8").replace(/ {2,}|-{4,}/g, " ")}`,
    ...shipped.map(([path]) => notice(path)),
  ].join(RULE);
}

function notice(folder: string): string {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim());
  const by = author ? `, by ${author.name ?? author}` : "";
  return [`${name} ${version}${by}${typeof license === "string" ? ` (${license})` : ""}`, ...texts].join("\n\n");
}
