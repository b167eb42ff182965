import { existsSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { writeAtomically } from "../../host/atomic.ts";
import { Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import type { Outcome, Plan, RunContext } from "../action.ts";
import type { Check } from "../evidence.ts";
import { formatSize, readBytes } from "../files/bytes.ts";
import { unifiedDiff } from "../files/diff.ts";
import { displayPath, realPath, resolvePath } from "../paths.ts";
import type { Scope } from "../scope.ts";
import { contentCheck, stamp } from "../verify.ts";
import type { Draft, Given } from "./draft.ts";
import { runJob } from "./worker/run.ts";

export interface Delivery {
  /** The files that go into it. */
  reads?: string[];
  summary?: string;
  preview?: string;
  make(context: RunContext): Promise<Draft>;
}

/** Where a document is to be saved. A name without its extension gets it. */
export function targetPath(given: string, extension: string, scope: Scope): string {
  const path = resolvePath(given, scope);
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new Failure(`${path} is a folder. Name a file.`);
  if (path.toLowerCase().endsWith(extension)) return path;
  if (/\.[a-z]{2,4}$/i.test(path))
    throw new Failure(`This makes a ${extension} file, so it cannot be named ${basename(path)}.`);
  return path + extension;
}

export async function given(path: string): Promise<Given> {
  return { bytes: await readBytes(path), name: path };
}

/** The plan of every action that makes or changes one document. */
export function delivery(path: string, scope: Scope, { reads = [], summary, preview, make }: Delivery): Plan {
  return {
    summary: summary ?? `${existsSync(path) ? "Overwrite" : "Create"} ${displayPath(path, scope)}`,
    preview,
    effects: [...reads.map((path) => ({ kind: "read", path }) as const), { kind: "write", path }],
    async run(context): Promise<Outcome> {
      refuseOpen(path);
      const was = stamp(realPath(path));
      const draft = await make(context);
      if (stamp(realPath(path)) !== was)
        throw new Failure(`${path} changed while Mori worked on it, so nothing was written. Try again.`);
      return {
        text: [save(path, draft), ...(draft.notes ?? [])].join("\n"),
        diff: draft.change && (await unifiedDiff(draft.change.before, draft.change.after)),
        checks: [readsBack(path, draft, scope.host)],
      };
    },
  };
}

/** The same for a change to a document that exists. It is read only past the gate. */
export function editing(
  path: string,
  scope: Scope,
  preview: string,
  edit: (file: Given, signal: AbortSignal) => Promise<Draft>,
): Plan {
  return delivery(path, scope, {
    summary: `Edit ${displayPath(path, scope)}`,
    preview,
    make: async ({ signal }) => edit(await given(path), signal),
  });
}

export function save(path: string, { bytes, about }: Draft): string {
  writeAtomically(path, bytes);
  return `Saved ${path}: ${about} (${formatSize(bytes.length)}).`;
}

/** Confirms that the file is the one that was written, and that Mori's own reader opens it and finds the text. */
export function readsBack(path: string, { bytes, texts }: Draft, host: Host): Check {
  const same = contentCheck(path, bytes);
  return {
    subject: path,
    claim: "opens and reads back",
    confirm: async (signal) =>
      (await same.confirm(signal)) && runJob(host, "readBack", { ...(await given(path)), texts }, signal),
  };
}

/** The program that has a document open would save its own copy over the change. */
function refuseOpen(path: string): void {
  const real = realPath(path);
  const name = basename(real);
  // Word drops the first letters of a longer name.
  const shortened = /\.do\w\w$/i.test(name) ? name.slice(Math.max(0, Math.min(2, name.length - 11))) : name;
  const lock = [`~$${name}`, `~$${shortened}`, `.~lock.${name}#`]
    .map((each) => join(dirname(real), each))
    .find((each) => existsSync(each));
  if (!lock || !existsSync(real)) return;
  const program = lock.endsWith("#")
    ? "LibreOffice"
    : /\.xl\w\w$/i.test(name)
      ? "Excel"
      : /\.do\w\w$/i.test(name)
        ? "Word"
        : "PowerPoint";
  throw new Failure(
    `${path} is open in ${program}. Ask the user to close it, then try again. If it is closed, ${lock} was left by a crash and can be deleted.`,
  );
}
