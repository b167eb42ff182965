import { statSync } from "node:fs";
import { join } from "node:path";
import { resolvePath } from "../paths.ts";
import type { Scope } from "../scope.ts";

/** Where a download goes: to exactly this file, or into this folder under the name that the site suggests. */
export type Destination = { file: string } | { folder: string };

export function readDestination(wanted: string | undefined, scope: Scope): Destination {
  if (!wanted) return { folder: join(scope.host.userHome, "Downloads") };
  const path = resolvePath(wanted, scope);
  const isFolder = /[\\/]$/.test(wanted) || statSync(path, { throwIfNoEntry: false })?.isDirectory();
  return isFolder ? { folder: path } : { file: path };
}
