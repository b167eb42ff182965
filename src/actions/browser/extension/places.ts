import { join } from "node:path";
import type { Host } from "../../../host/host.ts";

export function pairingFile({ home }: Host): string {
  return join(home, "extension.json");
}

/** In the data folder, where no action can change what Chrome will run. */
export function extensionFolder({ home }: Host): string {
  return join(home, "extension");
}
