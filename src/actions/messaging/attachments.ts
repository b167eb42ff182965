import { statSync } from "node:fs";
import { basename } from "node:path";
import { Failure } from "../../host/failure.ts";
import { formatSize, readBytes } from "../files/bytes.ts";
import { unfinished } from "../files/unfinished.ts";
import { realPath } from "../paths.ts";
import type { Scope } from "../scope.ts";
import { stamp } from "../verify.ts";
import { findFile } from "./loose.ts";

/** A file as it was when the preview named it. */
export interface Attachment {
  path: string;
  name: string;
  size: number;
  seen: string;
  guessed: boolean;
}

export interface Enclosure {
  name: string;
  bytes: Buffer;
}

/** `most` is the service's limit for one file. */
export async function findAttachments(given: string[], most: number, scope: Scope): Promise<Attachment[]> {
  const found = new Map<string, Attachment>();
  for (const words of given) {
    const { path, guessed } = await findFile(words, scope);
    const stats = statSync(path);
    if (stats.isDirectory()) throw new Failure(`${path} is a folder. Make a ZIP of it, and attach that.`);
    const flaw = unfinished(path, stats, false);
    if (flaw) throw new Failure(`${path} is ${flaw}, so it cannot be attached.`);
    if (stats.size > most)
      throw new Failure(`${path} is ${formatSize(stats.size)}, over the limit of ${formatSize(most)} for a file here.`);
    found.set(path, { path, name: basename(path), size: stats.size, seen: look(path), guessed });
  }
  return [...found.values()];
}

export async function enclose({ path, name, seen }: Attachment): Promise<Enclosure> {
  const bytes = await readBytes(path);
  if (look(path) !== seen) throw new Failure(`${path} changed while the approval was pending, so nothing was sent.`);
  return { name, bytes };
}

function look(path: string): string {
  const real = realPath(path);
  return `${real} ${stamp(real)}`;
}
