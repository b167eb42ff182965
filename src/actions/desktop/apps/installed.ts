// The apps that the system's own launcher would offer.
import { readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Host } from "../../../host/host.ts";
import { isWithin, realPath } from "../../paths.ts";

export interface App {
  name: string;
  /** What else it goes by. */
  aliases: string[];
  program: string;
  args: string[];
  /** What it runs, for the person. */
  runs: string;
  /** It lies where only an administrator installs, so the model cannot have put it there. */
  system: boolean;
}

const SYSTEM_FOLDERS = ["/usr", "/opt", "/var/lib", "/snap", "/nix/store"];
/** A packaged app, or a program under the known folders for Windows, System32 and Program Files. */
const SYSTEM_ID = /^[\w.-]+_[a-z\d]{13}![\w.]+$|^\{(F38BF404|1AC14E77|D65231B0|6D809377|7C5A40EF)-[^}]+\}\\(?!.*\.\.)/i;

export async function installedApps(host: Host): Promise<App[]> {
  if (process.platform === "win32") {
    const { askWindows } = await import("../drivers/windows.ts");
    return (await askWindows<{ all: { name: string; id: string }[] }>(host, "apps")).all.map(windowsApp);
  }
  if (process.platform === "darwin") {
    const folders = ["/System/Applications", "/Applications"].flatMap((folder) => [folder, `${folder}/Utilities`]);
    const paths = await entries([...folders, join(host.userHome, "Applications")], ".app");
    return [...paths, "/System/Library/CoreServices/Finder.app"].map(macApp);
  }
  const { XDG_DATA_HOME, XDG_DATA_DIRS } = host.env;
  const roots = [XDG_DATA_HOME || join(host.userHome, ".local/share"), XDG_DATA_DIRS || "/usr/local/share:/usr/share"];
  const folders = roots.flatMap((root) => root.split(":")).map((root) => join(root, "applications"));
  return (await Promise.all((await entries(folders, ".desktop")).map(linuxApp))).flat();
}

async function entries(folders: string[], ending: string): Promise<string[]> {
  const inside = async (folder: string): Promise<string[]> =>
    (await readdir(folder).catch(() => [])).filter((name) => name.endsWith(ending)).map((name) => join(folder, name));
  return (await Promise.all(folders.map(inside))).flat();
}

export function windowsApp({ name, id }: { name: string; id: string }): App {
  const args = [`shell:AppsFolder\\${id}`];
  return { name, aliases: [], program: "explorer.exe", args, runs: id, system: SYSTEM_ID.test(id) };
}

/** Most Mac users can write to /Applications, and so can the model. */
export function macApp(path: string): App {
  const system = path.startsWith("/System/");
  return { name: basename(path, ".app"), aliases: [], program: "open", args: ["-a", path], runs: path, system };
}

async function linuxApp(path: string): Promise<App[]> {
  const text = await readFile(path, "utf8").catch(() => "");
  const entry = /^\[Desktop Entry\]\s*$(.*?)(?=^\[|$(?!.))/ms.exec(text)?.[1] ?? "";
  const values = (key: string): string[] =>
    [...entry.matchAll(new RegExp(`^\\s*${key}\\s*=\\s*(.*?)\\s*$`, "gm"))].map(([, value = ""]) => value);
  const [name] = values("Name");
  if (!name || values("Exec").length === 0 || values("(?:Hidden|NoDisplay)").includes("true")) return [];
  return [
    {
      name,
      aliases: [basename(path, ".desktop"), ...values("GenericName"), ...values("Name\\[.*?\\]")],
      program: "gio",
      args: ["launch", path],
      runs: `${values("Exec").join("\n")}\n\n# From ${path}`,
      system: SYSTEM_FOLDERS.some((folder) => isWithin(realPath(path), folder)),
    },
  ];
}
