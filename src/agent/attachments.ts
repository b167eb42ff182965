import { readBytes } from "../actions/files/bytes.ts";
import { PICTURE } from "../actions/files/read.ts";
import { findLocations } from "../actions/gate/locations.ts";
import { existingPath, realPath } from "../actions/paths.ts";
import { Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { fitImage } from "../host/runtime/images.ts";
import type { UserEntry } from "./entries.ts";

/** Pictures go to the model with the message; other files are named, for it to read. */
export async function attach(
  host: Host,
  cwd: string,
  given: string[],
): Promise<Pick<UserEntry, "attachments" | "images">> {
  if (given.length === 0) return {};
  const attachments = given.map((path) => existingPath(path, { host, cwd }));
  if (attachments.some((path) => host.use(findLocations).isClosed(realPath(path), "read"))) {
    throw new Failure("Mori's own data cannot be attached.");
  }
  const pictures = attachments.filter((path) => PICTURE.test(path));
  return { attachments, images: await Promise.all(pictures.map(async (path) => fitImage(await readBytes(path)))) };
}
