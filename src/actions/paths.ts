import { type Dirent, existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";

interface Place {
  cwd: string;
  host: Pick<Host, "userHome">;
}

/** A path as a model or a person writes it, made absolute. */
export function resolvePath(path: string, { cwd, host }: Place): string {
  if (path.includes("\0")) throw new Failure("A path cannot hold a NUL character.");
  if (path.startsWith("file://")) return fileURLToPath(path);
  return resolve(
    cwd,
    path.replace(/^(~|\$HOME|\$\{HOME\})(?=$|[\\/])/, () => host.userHome),
  );
}

/** The same for a path that must exist. A name that only looks the same, as with a narrow space, is found too. */
export function existingPath(path: string, place: Place): string {
  const exact = resolvePath(path, place);
  const found = lookAlike(exact);
  if (found) return found;
  const name = basename(exact);
  const mend = exists(join(place.cwd, name))
    ? `The working folder has one of that name: give "${name}" as the path.`
    : name.includes("*")
      ? "Only batch_files and search_files take patterns."
      : "Find the right name with list_files or search_files.";
  throw new Failure(`There is no ${exact}. ${mend}`);
}

/** The home or top-level folder that a path lies in, if there is no such folder, as with /home/user or /path/to. */
export function missingRoot(path: string): string | undefined {
  const root = /^(\/home|\/Users|[a-z]:\\Users|[a-z]:)?[\\/][^\\/]+(?=[\\/])/i.exec(path)?.[0];
  return root && !exists(root) ? root : undefined;
}

function lookAlike(path: string): string | undefined {
  if (exists(path)) return path;
  const folder = dirname(path) === path ? undefined : lookAlike(dirname(path));
  if (!folder || !lstatSync(realPath(folder), { throwIfNoEntry: false })?.isDirectory()) return undefined;
  const plain = (name: string): string => name.normalize("NFKC").replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
  const wanted = plain(basename(path));
  const [match, another] = readdirSync(folder).filter((name) => plain(name) === wanted);
  if (another) throw new Failure(`${path} could mean "${match}" or "${another}". Give the exact name.`);
  return match && join(folder, match);
}

/** True for a dangling link too. */
export function exists(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}

/** What is in a folder; nothing where it is missing or closed. */
export function listFolder(folder: string): Dirent[] {
  try {
    return exists(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  } catch {
    return [];
  }
}

/** Where a path really leads, through links, even when its end does not exist yet. */
export function realPath(path: string, hops = 0): string {
  if (existsSync(path)) return realpathSync.native(path);
  if (dirname(path) === path) return path;
  const own = entryPath(path);
  if (!exists(own) || !lstatSync(own).isSymbolicLink()) return own;
  if (hops > 40) throw new Failure(`The links at ${path} form a loop.`);
  return realPath(resolve(dirname(own), readlinkSync(own)), hops + 1);
}

/** The real location of the entry itself: a link at the end is not followed. Moves and deletes act on this. */
export function entryPath(path: string): string {
  return join(realPath(dirname(path)), basename(path));
}

const CASE_BLIND = process.platform === "darwin" || process.platform === "win32";

/** Whether `path` is `folder` or inside it, by whole segments. */
export function isWithin(path: string, folder: string): boolean {
  const [inner, outer] = CASE_BLIND ? [path.toLowerCase(), folder.toLowerCase()] : [path, folder];
  return inner === outer || inner.startsWith(outer.endsWith(sep) ? outer : outer + sep);
}

/** Short, for people: relative to the working folder, else to the home folder. */
export function displayPath(path: string, { cwd, host }: Place): string {
  if (path !== cwd && dirname(cwd) !== cwd && isWithin(path, cwd)) return path.slice(cwd.length + 1);
  return isWithin(path, host.userHome) ? `~${path.slice(host.userHome.length)}` : path;
}

/** The Desktop, or `~/Mori` where there is none. */
export function defaultFolder({ userHome }: Host): string {
  const desktop = join(userHome, "Desktop");
  return existsSync(desktop) ? desktop : join(userHome, "Mori");
}
