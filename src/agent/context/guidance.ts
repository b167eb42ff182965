import { statSync } from "node:fs";
import { readBytes } from "../../actions/files/bytes.ts";
import { findLocations } from "../../actions/gate/locations.ts";
import { exists, realPath } from "../../actions/paths.ts";
import { explain } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { decodeText } from "../../host/text.ts";

const MOST_BYTES = 1_000_000;

/** A file that goes into the prompt unasked. A folder from elsewhere could link it to a key, which is refused. */
export async function readGuidance(path: string, host: Host): Promise<string | undefined> {
  if (!exists(path)) return undefined;
  try {
    const real = realPath(path);
    const places = host.use(findLocations);
    if (places.isClosed(real, "read") || places.isCredential(real) || statSync(real).size > MOST_BYTES)
      return undefined;
    return (await decodeText(await readBytes(real)))?.text.replaceAll("\r\n", "\n").trim();
  } catch (error) {
    host.log(`Left out of the prompt: ${explain(error)}`);
    return undefined;
  }
}
