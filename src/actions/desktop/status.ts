import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { openDriver } from "./drivers/driver.ts";
import { PACKAGES } from "./drivers/x11.ts";

/** Says that the screen can be used, or throws a `Failure` that says what is in the way. It works nothing. */
export async function desktopStatus(host: Host): Promise<string> {
  const driver = await openDriver(host, new AbortController().signal);
  if (process.platform === "linux") {
    const folders = (host.env.PATH ?? "").split(delimiter);
    const missing = Object.keys(PACKAGES).filter((name) => !folders.some((folder) => existsSync(join(folder, name))));
    const packages = [...new Set(missing.map((name) => PACKAGES[name]))];
    if (packages.length > 0) throw new Failure(`To let Mori use the screen, install: ${packages.join(", ")}.`);
  }
  // Sending nothing still needs the permission to send.
  if (process.platform === "darwin") await driver.send([]);
  const { width, height } = await driver.size();
  return `Mori can see and work a screen of ${width} by ${height}.`;
}
