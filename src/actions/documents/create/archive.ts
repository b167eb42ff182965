import { readFileSync, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { Failure } from "../../../host/failure.ts";
import type { Plan } from "../../action.ts";
import { formatSize } from "../../files/bytes.ts";
import { findLocations } from "../../gate/locations.ts";
import { displayPath, realPath } from "../../paths.ts";
import type { Scope } from "../../scope.ts";
import { delivery } from "../deliver.ts";
import { count, type Draft, some } from "../draft.ts";
import { pack } from "../edit/pack.ts";
import { runJob } from "../worker/run.ts";
import { sum } from "./design.ts";

/** The most that an archive without ZIP64 records can list. */
const MOST_ENTRIES = 65_535;
const MOST_BYTES = 2 ** 30;
const MOST_FILE_BYTES = 500 * 2 ** 20;

/** A folder's name ends in a slash. */
interface Source {
  name: string;
  path: string;
}

export function planZip(path: string, roots: string[], scope: Scope): Plan {
  const twice = roots.find((root, i) => roots.findIndex((other) => basename(other) === basename(root)) !== i);
  if (twice) throw new Failure(`Two of the files are named ${basename(twice)}. Pack the folders that they are in.`);
  return delivery(path, scope, {
    reads: roots,
    preview: roots.join("\n"),
    async make({ signal, permit }) {
      const places = scope.host.use(findLocations);
      const itself = realPath(path);
      const sources: Source[] = [];
      const found: string[] = [];
      const skipped: string[] = [];

      async function add(name: string, real: string, isFolder: boolean): Promise<void> {
        signal.throwIfAborted();
        if (sources.push({ name: isFolder ? `${name}/` : name, path: real }) > MOST_ENTRIES) {
          throw new Failure(`An archive can hold ${MOST_ENTRIES} files and folders at most. Pack fewer.`);
        }
        for (const entry of isFolder ? await readdir(real, { withFileTypes: true }) : []) {
          const [innerName, inner] = [`${name}/${entry.name}`, join(real, entry.name)];
          // A link could lead anywhere.
          const plain = entry.isFile() || entry.isDirectory();
          if (!plain || places.isClosed(inner, "read") || places.isCredential(inner)) skipped.push(innerName);
          else if (inner !== itself) {
            if (entry.isFile()) found.push(inner);
            await add(innerName, inner, entry.isDirectory());
          }
        }
      }

      for (const root of roots) await add(basename(root), realPath(root), statSync(root).isDirectory());
      const effects = found.map((path) => ({ kind: "read", path }) as const);
      await permit({ summary: `Pack ${count(found.length, "file")} into ${displayPath(path, scope)}`, effects });
      const draft = await runJob(scope.host, "createZip", sources, signal);
      return {
        ...draft,
        notes: skipped.length > 0 ? [`Left out as links, credentials or Mori's own data: ${some(skipped)}.`] : [],
      };
    },
  });
}

export function createZip(sources: Source[]): Draft {
  const members = sources.map((source) => ({ ...source, stats: statSync(source.path) }));
  const odd = members.find(({ stats }) => !stats.isFile() && !stats.isDirectory());
  if (odd) throw new Failure(`${odd.path} is a device, pipe or socket, not a file.`);
  const sizes = members.filter(({ stats }) => stats.isFile()).map(({ stats }) => stats.size);
  if (sum(sizes) > MOST_BYTES || sizes.some((size) => size > MOST_FILE_BYTES)) {
    const limits = `${formatSize(MOST_FILE_BYTES)} for one and ${formatSize(MOST_BYTES)} in all`;
    throw new Failure(`The files come to ${formatSize(sum(sizes))}, and the limit is ${limits}. Pack fewer.`);
  }
  const bytes = pack(
    members.values().map(({ name, path, stats }) => ({
      name,
      bytes: stats.isFile() ? readFileSync(path) : new Uint8Array(),
      modified: stats.mtime,
      mode: stats.mode,
    })),
  );
  return { bytes, about: count(sizes.length, "file"), texts: sources.map(({ name }) => name.replaceAll("\\", "/")) };
}
