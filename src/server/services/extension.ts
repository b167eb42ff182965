import { existsSync } from "node:fs";
import { pairingFile } from "../../actions/browser/extension/places.ts";
import type { Service } from "./service.ts";

export const startExtension: Service = async ({ host }) => {
  if (existsSync(pairingFile(host))) {
    host.use((await import("../../actions/browser/extension/extension.ts")).createExtension).resume();
  }
  // The host closes it, after the browser that may be using it.
  return () => {};
};
