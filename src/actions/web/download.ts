import { open } from "node:fs/promises";
import { basename, join, parse } from "node:path";
import { unescape as decode } from "node:querystring";
import { parse as parseDisposition } from "content-disposition";
import { startSha256 } from "../../host/digest.ts";
import { Failure } from "../../host/failure.ts";
import type { Outcome, RunContext } from "../action.ts";
import { formatSize } from "../files/bytes.ts";
import { viaDraft } from "../files/transfer.ts";
import { hashFile } from "../files/tree.ts";
import { displayPath, exists, realPath } from "../paths.ts";
import type { Scope } from "../scope.ts";
import type { Destination } from "./destination.ts";
import { request } from "./request.ts";

const MOST_BYTES = 20 * 2 ** 30;
const NEVER_A_PAGE = /\.(pdf|zip|docx|xlsx|pptx|png|jpe?g|gz|csv)$/i;

export type Saved = Required<Pick<Outcome, "text" | "checks">>;

export async function download(url: URL, to: Destination, scope: Scope, context: RunContext): Promise<Outcome> {
  const reply = await request(url, { headers: { accept: "*/*" } }, scope, context);
  try {
    if (!reply.ok) throw new Failure(`${reply.url.href} answered ${reply.status}, so nothing was saved.`);
    const { filename } = parseDisposition(reply.headers.get("content-disposition") ?? "").parameters;
    const name = filename || decode(basename(reply.url.pathname));
    if ("file" in to) return await write(reply.body, to.file);
    return { ...(await saveInto(to.folder, name, reply.body, scope, context)), outside: reply.url.host };
  } finally {
    reply.drop();
  }
}

/** The paths of downloads under way, so that two with one name do not meet. */
function createClaims(): Set<string> {
  return new Set();
}

/** Saves under the name that the site suggests, and so has to pass the gate only now. */
export async function saveInto(
  folder: string,
  suggested: string,
  body: AsyncIterable<Uint8Array>,
  scope: Scope,
  { permit }: RunContext,
): Promise<Saved> {
  const claims = scope.host.use(createClaims);
  const path = freePath(folder, suggested, (each) => exists(each) || claims.has(each));
  claims.add(path);
  try {
    await permit({ summary: `Save ${displayPath(path, scope)}`, effects: [{ kind: "write", path }] });
    return await write(body, path);
  } finally {
    claims.delete(path);
  }
}

/** Writes a download whole or not at all, and vouches for its content. */
export async function write(body: AsyncIterable<Uint8Array>, path: string): Promise<Saved> {
  const hash = startSha256();
  let size = 0;
  await viaDraft(realPath(path), async (draft) => {
    await using file = await open(draft, "wx");
    for await (const chunk of body) {
      if (size === 0) refuseDisguise(chunk, path);
      size += chunk.length;
      if (size > MOST_BYTES) throw new Failure(`The download is over the limit of ${formatSize(MOST_BYTES)}.`);
      hash.update(chunk);
      await file.writeFile(chunk);
    }
    if (size === 0) throw new Failure(`The site sent an empty file, so ${basename(path)} was not saved.`);
    await file.sync();
  });

  const expected = hash.digest("hex");
  const confirm = async (): Promise<boolean> => (await hashFile(path, size)) === expected;
  return {
    text: `Saved ${path} (${formatSize(size)}).`,
    checks: [{ subject: path, claim: "content matches", confirm }],
  };
}

/** Sites answer an expired login with a page, under the name of the file that was asked for. */
function refuseDisguise(start: Uint8Array, path: string): void {
  if (NEVER_A_PAGE.test(path) && /^\s*<(!doctype )?html/i.test(new TextDecoder().decode(start.subarray(0, 200))))
    throw new Failure(`The site sent a web page, perhaps a login, in place of ${basename(path)}. Nothing was saved.`);
}

/** A name that the site chose is never a path, never hidden, and never replaces a file. */
function freePath(folder: string, suggested: string, isTaken: (path: string) => boolean): string {
  const plain = suggested
    .replace(/^.*[\\/]/s, "")
    .replace(/[\p{Cc}\p{Cf}<>:"|?*]/gu, "_")
    .replace(/^[.\s]+|[.\s]+$/g, "");
  const { name, ext } = parse(plain || "download");
  const stem = Buffer.from(name)
    .toString("utf8", 0, 200)
    .replace(/\uFFFD$/, "");
  for (let copy = 0; ; copy++) {
    const path = join(folder, `${stem}${copy ? ` (${copy})` : ""}${ext.slice(0, 16)}`);
    if (!isTaken(path)) return path;
  }
}
