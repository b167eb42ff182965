import { deflateRawSync } from "node:zlib";
import { Zip, ZipPassThrough } from "fflate";
import type { OfficePackage } from "../office/package.ts";

const ALREADY_PACKED = /(\/|\.(png|jpe?g|gif|webp|heic|mp[34]|m4a|mov|zip|gz|7z|docx|xlsx|pptx))$/i;

export interface Member {
  name: string;
  bytes: Uint8Array;
  modified?: Date;
  /** As `stat` gives it. */
  mode?: number;
}

/** Packs with the runtime's zlib, which is several times as fast as fflate's own. */
class Deflated extends ZipPassThrough {
  override compression = 8;
  protected override process(chunk: Uint8Array, final: boolean): void {
    this.ondata(null, deflateRawSync(chunk), final);
  }
}

export function pack(members: Iterable<Member>): Uint8Array {
  const chunks: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  });
  for (const { name, bytes, modified, mode } of members) {
    const entry = ALREADY_PACKED.test(name) ? new ZipPassThrough(name) : new Deflated(name);
    // The format has no other years.
    if (modified && modified.getFullYear() >= 1980 && modified.getFullYear() < 2100) entry.mtime = modified;
    if (mode) [entry.os, entry.attrs] = [3, mode << 16];
    zip.add(entry);
    entry.push(bytes, true);
  }
  zip.end();
  return Buffer.concat(chunks);
}

/** The new text of each changed or added part, and `null` for one to remove. */
export type Parts = Map<string, string | null>;

/** The package with some parts changed. Every other part keeps its bytes and its place. */
export function repack({ entries }: OfficePackage, parts: Parts): Uint8Array {
  const key = (name: string): string => name.replace(/^\//, "").toLowerCase();
  const changed = new Map(Array.from(parts, ([name, text]) => [key(name), text]));
  const present = new Set(entries.map(({ name }) => key(name)));
  const added = [...parts.keys()]
    .filter((name) => !present.has(key(name)))
    .map((name) => ({ name, read: () => Buffer.alloc(0) }));
  return pack(
    [...entries, ...added]
      .filter(({ name }) => changed.get(key(name)) !== null)
      .values()
      .map(({ name, read }) => {
        const text = changed.get(key(name))?.replace(/^(<\?xml[^>]*encoding=["'])utf-16/i, "$1UTF-8");
        return { name, bytes: text === undefined ? read() : Buffer.from(text) };
      }),
  );
}
