// Which places a confined command may write, only read, or not see. Both sandboxes are built from this.
import { existsSync, mkdirSync, statSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { changedPaths } from "../../effect.ts";
import { isWithin, realPath } from "../../paths.ts";
import type { Findings } from "../findings.ts";
import { isKnown, list } from "../parse/values.ts";
import { findRepositories, type Repository } from "./repositories.ts";

export type Access = "write" | "read" | "none";

export interface Layout {
  /** Real paths, parents first. The deepest entry over a path decides; under none, it can only be read. */
  access: Map<string, Access>;
  /** Writable folders above an entry. Renaming one would take the place from under its rule, or put another there. */
  pinned: string[];
  repositories: Repository[];
}

/** Under the home folder, each with the programs for which it is made when it is missing. None holds a program on the PATH. */
const CACHES: [folders: string, users?: RegExp][] = [
  [".cache", /\b(pip3?|uvx?|go|yarn|pnpm|deno|poetry|composer|npx)\b/],
  [".npm", /\b(npm|npx)\b/],
  [".bun/install/cache", /\bbunx?\b/],
  [".local/share/pnpm/store", /\bpnpm\b/],
  [".cargo/registry .cargo/git", /\bcargo\b/],
  ["go/pkg", /\bgo (build|run|test|get|mod|vet)\b/],
  [".m2/repository", /\bmvnw?\b/],
  [".gradle/caches .gradle/wrapper .gradle/daemon .gradle/native .gradle/.tmp", /\bgradlew?\b/],
  [".nuget/packages", /\bdotnet\b/],
  [".yarn/berry .pub-cache/hosted .ivy2/cache .ccache Library/Caches Library/pnpm/store"],
];

/** Services behind these would act for a command, outside its sandbox. */
const SOCKETS = `/run/dbus /run/systemd/private /run/docker.sock /run/podman /run/containerd /run/snapd.socket /run/libvirt
  /run/screen /var/lib/incus/unix.socket /var/snap/lxd/common/lxd/unix.socket /tmp/.X11-unix`;
const HOME_SOCKETS = ".docker/run .docker/desktop .colima .orbstack/run .Xauthority";

export function planLayout(found: Findings, env: NodeJS.ProcessEnv, command: string): Layout {
  const { places, scope } = found;
  const { host } = scope;
  const home = realPath(host.userHome);
  const access = new Map<string, Access>();
  const accessAt = (path: string): Access =>
    access.get(path) ?? (dirname(path) === path ? "read" : accessAt(dirname(path)));
  const present = (paths: (string | undefined)[]): string[] =>
    paths.flatMap((path) => (path && isAbsolute(path) && existsSync(path) ? realPath(path) : []));

  for (const [folders, users] of CACHES) {
    if (users?.test(command)) for (const folder of list(folders)) makeCache(join(home, folder));
  }
  const caches = CACHES.flatMap(([folders]) => list(folders).map((folder) => join(home, folder)));
  // A link in a cache's place may have been put there to open some other folder.
  const isCache = (path: string): boolean => caches.includes(path) || /cache/i.test(path);
  const own = [
    realPath(scope.cwd),
    ...present([...caches, env.XDG_CACHE_HOME]).filter(isCache),
    ...allowedTargets(found),
  ];
  const inTmp = isWithin(host.temp, "/tmp") && !isWithin(host.temp, host.userHome);
  for (const path of present(["/tmp", "/var/tmp", inTmp ? undefined : host.temp])) access.set(path, "write");
  // A home folder that happens to lie in a temp folder is still a home folder.
  if (!access.has(home) && accessAt(home) === "write") access.set(home, "read");
  for (const path of own) access.set(path, "write");
  if (own.some((path) => isWithin(home, path))) access.set(home, "write");

  const visited = [...found.folders].filter((path) => isKnown(path) && existsSync(path)).map((path) => realPath(path));
  const repositories = findRepositories(realPath(scope.cwd), visited, (path) => accessAt(path) === "write");
  for (const { folders } of repositories) for (const path of folders) access.set(path, "write");

  const guard = (paths: string[], limit: Access): void => {
    for (const path of paths) {
      for (const inner of access.keys())
        if (isWithin(inner, path) && access.get(inner) === "write") access.delete(inner);
      if (accessAt(path) === "write" || (limit === "none" && accessAt(path) === "read")) access.set(path, limit);
    }
  };
  const inRepositories = repositories.flatMap(({ runsLater, configs }) => [
    ...runsLater,
    ...(found.configuresGit ? [] : configs),
  ]);
  const system = ["/etc", "/private/etc", "/var/spool/cron", "/proc", "/sys"];
  const runsLater = [...places.runsLater, ...system, process.execPath].filter((path) => accessAt(path) === "write");
  guard(present([...runsLater, ...inRepositories]), "read");
  const uid = process.getuid?.();
  const runtime = present([env.XDG_RUNTIME_DIR, `/run/user/${uid}`]).filter(
    (path) => !own.some((at) => isWithin(at, path)) && !access.has(path),
  );
  const sockets = [
    ...list(SOCKETS),
    ...list(HOME_SOCKETS).map((name) => join(home, name)),
    `/tmp/tmux-${uid}`,
    env.SSH_AUTH_SOCK,
    env.XAUTHORITY,
    ...[env.DBUS_SESSION_BUS_ADDRESS, env.DOCKER_HOST, env.TMUX].map(
      (address) => /\/[^/,;][^,;]*/.exec(address ?? "")?.[0],
    ),
  ];
  guard([...runtime, ...present([...places.closed, ...places.credentials, ...sockets])], "none");
  // Version managers keep the links to their programs in the runtime folder.
  const programs = (env.PATH ?? "").split(":").filter((folder) => runtime.some((path) => isWithin(folder, path)));
  for (const path of [join(places.data, "skills"), ...programs]) if (existsSync(path)) access.set(path, "read");

  const pinned = new Set<string>();
  for (const path of access.keys()) {
    for (let above = dirname(path); dirname(above) !== above; above = dirname(above)) {
      if (!access.has(above) && accessAt(above) === "write") pinned.add(above);
    }
  }
  return { access: new Map([...access].sort(([a], [b]) => a.length - b.length)), pinned: [...pinned], repositories };
}

function makeCache(path: string): void {
  try {
    mkdirSync(path, { recursive: true });
  } catch {
    // The program will say so itself if it cannot do without.
  }
}

/** A file that is only written into is opened alone. To make or replace one takes its folder. */
function allowedTargets({ effects, inPlace, scope }: Findings): string[] {
  const targets = effects.flatMap((effect) =>
    changedPaths(effect)
      .filter((path) => !isWithin(realPath(path), realPath(scope.cwd)))
      .map((path) => {
        const stats = statSync(path, { throwIfNoEntry: false });
        const whole = effect.kind !== "move" && (stats?.isDirectory() || (stats && inPlace.has(path)));
        let target = whole ? path : dirname(path);
        while (!existsSync(target)) target = dirname(target);
        return realPath(target);
      }),
  );
  return [...new Set(targets)].filter((path) => dirname(path) !== path);
}
