import { existsSync, mkdirSync, statSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { writeAtomically } from "../../../host/atomic.ts";
import { Failure } from "../../../host/failure.ts";
import type { Plan } from "../../action.ts";
import { displayPath, existingPath, exists, isWithin, realPath, resolvePath } from "../../paths.ts";
import type { Scope } from "../../scope.ts";
import { contentCheck } from "../../verify.ts";
import { given } from "../deliver.ts";
import { count, type Given, some } from "../draft.ts";
import { openZip } from "../office/zip.ts";
import { runJob } from "../worker/run.ts";
import { sum } from "./design.ts";

const MOST_BYTES = 2 ** 30;
/** Up, from the root, or from a drive. On Windows a colon or a device's name leads elsewhere too. */
const ESCAPES =
  process.platform === "win32"
    ? /^\/|:|(^|\/)(\.\.[. ]*|(con|prn|aux|nul|com\d|lpt\d)(\.[^/]*)?)(\/|$)/i
    : /^(\/|[a-z]:\/)|(^|\/)\.\.(\/|$)|\0/i;

interface Unpacked {
  files: { name: string; bytes: Uint8Array; runs: boolean }[];
  folders: string[];
  links: string[];
}

export function planUnpack(input: { path: string; to?: string; overwrite?: boolean }, scope: Scope): Plan {
  const archive = existingPath(input.path, scope);
  const folder = resolvePath(
    input.to ?? (extname(archive) ? archive.slice(0, -extname(archive).length) : `${archive} unpacked`),
    scope,
  );
  return {
    summary: `Unpack ${displayPath(archive, scope)} into ${displayPath(folder, scope)}`,
    effects: [
      { kind: "read", path: archive },
      { kind: "mkdir", path: folder },
    ],
    async run({ signal, permit }) {
      const unpacked = await runJob(scope.host, "unpackZip", await given(archive), signal);
      const files = unpacked.files.map((file) => ({ ...file, path: join(folder, file.name) }));
      const folders = unpacked.folders.map((name) => join(folder, name));
      const paths = files.map(({ path }) => path);
      refuseClashes(paths, folders, folder, input.overwrite);
      await permit({
        summary: `Unpack ${count(files.length, "file")} into ${displayPath(folder, scope)}`,
        preview: paths.join("\n"),
        effects: [
          ...folders.map((path) => ({ kind: "mkdir", path }) as const),
          ...paths.map((path) => ({ kind: "write", path }) as const),
        ],
      });
      for (const path of [folder, ...folders]) mkdirSync(path, { recursive: true });
      const checks = [];
      for (const { path, bytes, runs } of files) {
        await setImmediate(undefined, { signal });
        writeAtomically(path, bytes, runs ? 0o755 : undefined);
        checks.push(contentCheck(path, bytes));
      }
      const links = unpacked.links.length > 0 ? `\nLeft out as links: ${some(unpacked.links)}.` : "";
      return {
        text: `Unpacked ${count(files.length, "file")} into ${folder}: ${some(
          files.map(({ name }) => name),
          20,
        )}.${links}`,
        checks,
      };
    },
  };
}

/** Everything that could go wrong is found before the first file is written. */
function refuseClashes(files: string[], folders: string[], root: string, overwrite?: boolean): void {
  const real = realPath(root);
  const outside = [...files, ...folders].find((path) => !isWithin(realPath(path), real));
  if (outside)
    throw new Failure(
      `${outside} leads out of ${root} through a link, so nothing was unpacked. Choose another folder.`,
    );
  const parents = new Set([root]);
  for (const path of [...files.map((file) => dirname(file)), ...folders]) {
    for (let each = path; !parents.has(each) && isWithin(each, root); each = dirname(each)) parents.add(each);
  }
  const key = (path: string): string => (process.platform === "linux" ? path : path.normalize().toLowerCase());
  const names = new Set([...parents].map(key));
  const twice = files.find((path) => names.size === names.add(key(path)).size);
  if (twice) throw new Failure(`The archive has two entries for ${twice}, so nothing was unpacked.`);
  const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();
  const wrong = [...parents].find((path) => exists(path) && !isFolder(path)) ?? files.find(isFolder);
  if (wrong) throw new Failure(`${wrong} is in the way, so nothing was unpacked. Choose another folder.`);
  const taken = overwrite ? [] : files.filter(exists);
  if (taken.length > 0)
    throw new Failure(
      `Nothing was unpacked, since these exist: ${some(taken, 3)}. Choose another folder, or set overwrite.`,
    );
}

export function unpackZip({ bytes, name }: Given): Unpacked {
  const entries = openZip(bytes, name).filter((entry) => !entry.name.startsWith("__MACOSX/") && entry.name !== "/");
  const escaping = entries.find((entry) => ESCAPES.test(entry.name));
  if (escaping)
    throw new Failure(`${name} has an entry that leads out of its folder (${escaping.name}), so nothing was unpacked.`);
  if (sum(entries.map(({ size }) => size)) > MOST_BYTES)
    throw new Failure(`${name} unpacks to more than the limit of 1 GB.`);
  const {
    files = [],
    folders = [],
    links = [],
  } = Object.groupBy(entries, (entry) => (entry.link ? "links" : entry.name.endsWith("/") ? "folders" : "files"));
  return {
    files: files.map(({ name, read, mode }) => ({ name, bytes: new Uint8Array(read()), runs: (mode & 0o100) > 0 })),
    folders: folders.map((entry) => entry.name.slice(0, -1)),
    links: links.map((entry) => entry.name),
  };
}
