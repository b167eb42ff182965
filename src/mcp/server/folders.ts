import { resolvePath } from "../../actions/paths.ts";
import type { Host } from "../../host/host.ts";

/** What other agents may read through Mori. */
export function sharedFolders(host: Host): string[] {
  const { sharedFolders = ["Desktop", "Documents", "Downloads"] } = host.settings.get();
  return sharedFolders
    .filter((folder) => folder.trim())
    .map((folder) => resolvePath(folder, { host, cwd: host.userHome }));
}
