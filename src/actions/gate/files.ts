import { dirname, join, relative, sep } from "node:path";
import { displayPath, entryPath, exists, isWithin, realPath } from "../paths.ts";
import type { Scope } from "../scope.ts";
import { findLocations } from "./locations.ts";
import { ALLOW, ask, block, type Verdict } from "./verdict.ts";

const CLOSED = "Mori's own data is closed to actions";

const SYSTEM_ROOT =
  /^(\/(bin|boot|dev|etc|home|lib\w*|opt|proc|root|sbin|srv|sys|usr|var|private(\/(etc|var))?|Applications|Library|System|Users|Volumes)?|[a-z]:\\(Windows|Users|Program Files[^\\]*)?)$/i;

/** Folders that are never deleted or moved whole: the root, the system's own, and the home folder with its parents. */
export function isProtectedRoot(path: string, { host }: Pick<Scope, "host">): boolean {
  return SYSTEM_ROOT.test(path) || isWithin(host.userHome, path) || isWithin(realPath(host.userHome), path);
}

export function judgeRead(path: string, scope: Scope): Verdict {
  const places = scope.host.use(findLocations);
  const real = realPath(path);
  if (places.isClosed(real, "read")) return block(CLOSED);
  if (scope.folders && !isShared(real, scope.folders)) return block(`${path} is not in a folder that the user shares`);
  if (places.isCredential(real)) return ask("each", `${displayPath(path, scope)} holds credentials`);
  return ALLOW;
}

/** The gate judges a folder by its root, so whatever goes through one leaves out the closed places beneath it. */
export function readableUnder(root: string, { host, folders }: Scope): (real: string) => boolean {
  const places = host.use(findLocations);
  const approved = places.isCredential(root);
  return (real) =>
    !places.isClosed(real, "read") && (approved || !places.isCredential(real)) && !(folders && isHidden(real, root));
}

/**
 * `entry` says that the change is to the name itself, so that a link at the end is not followed.
 * `empty` says that it only makes a folder.
 */
export function judgeWrite(path: string, scope: Scope, { entry = false, empty = false } = {}): Verdict {
  const places = scope.host.use(findLocations);
  const real = entry ? entryPath(path) : realPath(path);
  const shown = displayPath(path, scope);
  // Moving or deleting a folder takes along whatever is inside, and what is copied to a new name may be a folder.
  const whole = entry || (!empty && !exists(real));
  const holds = (inner: string): boolean => whole && isWithin(inner, real);

  if (entry && isProtectedRoot(real, scope))
    return block(`${shown} is a protected folder; do that yourself if you mean it`);
  if (places.isClosed(real, "write") || places.closed.some(holds)) return block(CLOSED);
  if (places.isCredential(real) || places.credentials.some(holds)) return ask("each", `${shown} holds credentials`);
  const hooked = whole && places.isRunLater(join(real, "hooks"));
  if (places.isRunLater(real) || places.isRunLater(path) || places.runsLater.some(holds) || hooked) {
    return ask("each", `what is in ${shown} runs later, outside Mori's checks`);
  }
  const usual = [realPath(scope.cwd), ...places.everyday].some((folder) => isWithin(real, folder));
  if (usual || places.isTemp(real) || scope.level() === "auto") return ALLOW;
  const folder = dirname(real);
  return ask("click", `${shown} is outside the working folder`, {
    key: `write ${folder}`,
    label: `Change files in ${folder}`,
  });
}

function isShared(real: string, folders: string[]): boolean {
  return folders.map((folder) => realPath(folder)).some((folder) => isWithin(real, folder) && !isHidden(real, folder));
}

function isHidden(path: string, root: string): boolean {
  return relative(root, path)
    .split(sep)
    .some((name) => name.startsWith("."));
}
