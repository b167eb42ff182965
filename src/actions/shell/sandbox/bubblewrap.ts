import { readdirSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Host } from "../../../host/host.ts";
import { exists } from "../../paths.ts";
import type { Layout } from "./layout.ts";

/**
 * A user namespace of its own closes every outside process's environment, memory and files in /proc.
 * The process ids stay shared, so that `ps` tells the truth and an id from `$!` means the same outside.
 */
export function bubblewrapBase(): string[] {
  return ["--unshare-user", "--cap-drop", "ALL", "--ro-bind", "/", "/"];
}

function findGraphicsCards(): string[] {
  return readdirSync("/dev")
    .filter((name) => /^(dri|kfd|dxg|nvidia.*)$/.test(name))
    .flatMap((name) => ["--dev-bind-try", `/dev/${name}`, `/dev/${name}`]);
}

export function bubblewrapArguments({ access, pinned }: Layout, host: Host, cwd: string): string[] {
  // Programs that find their settings unreadable give up, while empty ones they take in their stride.
  const empty = join(host.home, "empty");
  const mounts = [...access, ...pinned.map((path) => [path, "write"] as const)].sort(([a], [b]) => a.length - b.length);
  const sealed: string[] = [];
  const args = mounts.flatMap(([path, given]) => {
    // Deno puts flags of its own after any argument that is its exact path.
    const spelled = path === process.execPath ? `${dirname(path)}/./${basename(path)}` : path;
    if (given !== "none") return [given === "write" ? "--bind" : "--ro-bind", spelled, spelled];
    if (statSync(path).isDirectory()) {
      sealed.push("--remount-ro", path);
      return ["--tmpfs", path];
    }
    if (!exists(empty)) writeFileSync(empty, "");
    return ["--ro-bind", empty, path];
  });
  // The root comes first when it is the working folder, and must not cover the new /dev.
  const root = access.has("/") ? args.splice(0, 3) : [];
  return [
    ...bubblewrapBase(),
    ...root,
    "--dev",
    "/dev",
    ...host.use(findGraphicsCards),
    ...args,
    ...sealed,
    "--chdir",
    cwd,
  ];
}
