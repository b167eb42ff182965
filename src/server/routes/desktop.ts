// What the page cannot do for itself: reach the desktop, look at folders, and put a file on disk.
import { mkdir, readdir, stat, writeFile } from "node:fs/promises";
import { dirname, join, parse } from "node:path";
import * as z from "zod";
import { defaultFolder } from "../../actions/paths.ts";
import { workingFolder } from "../../agent/sessions.ts";
import { errorCode, explain, Failure } from "../../host/failure.ts";
import { type Route, route } from "../route.ts";
import { attention } from "../services/notifications.ts";

export interface Places {
  home: string;
  /** The working folder of a new conversation. */
  usual: string;
}

export interface Folder {
  path: string;
  parent?: string;
  /** The first of those that are not hidden, by name. */
  folders: { name: string; path: string }[];
  more: number;
}

const MOST_FOLDERS = 1000;
const ATTENTION_MS = 25_000;

const opener = () => import("../../host/opener.ts");

export const desktopRoutes: Route[] = [
  route({
    method: "POST",
    path: "/open",
    summary: "Open a web or mail link in the default program",
    body: z.strictObject({ url: z.string() }),
    handle: async ({ agent, body }) => (await opener()).openLink(agent.host, body.url),
  }),
  route({
    method: "POST",
    path: "/files/open",
    summary: "Open a document, or with `reveal` show any file in its folder; a program or script is only revealed",
    body: z.strictObject({ path: z.string(), reveal: z.boolean().optional() }),
    handle: ({ agent: { host }, body: { path, reveal } }) =>
      plainly(async () => {
        const { isOpenable, openFile, revealFile } = await opener();
        const opened = !reveal && isOpenable(path);
        await (opened ? openFile : revealFile)(host, path);
        return { opened };
      }),
  }),
  route({
    method: "GET",
    path: "/places",
    summary: "The home folder, and the working folder of a new conversation",
    handle: ({ agent: { host } }): Places => ({ home: host.userHome, usual: defaultFolder(host) }),
  }),
  route({
    method: "GET",
    path: "/folders",
    summary: "The folders in a folder",
    query: z.object({ path: z.string() }),
    handle: ({ agent, query }) => plainly(() => listFolder(workingFolder(agent.host, query.path))),
  }),
  saving("/attachments", "Mori/Attachments"),
  saving("/downloads", "Downloads"),
  route({
    method: "PUT",
    path: "/attention",
    summary: "Say which conversations the person is looking at, so that those raise no notifications for a while",
    body: z.strictObject({ sessions: z.array(z.string()).max(100) }),
    handle({ agent, body }) {
      Object.assign(agent.host.use(attention), body, { until: Date.now() + ATTENTION_MS });
    },
  }),
];

function saving(path: string, folder: string): Route {
  return route({
    method: "POST",
    path,
    summary: `Save the body as a new file in ~/${folder}, and give its path`,
    query: z.object({ name: z.string().min(1) }),
    upload: true,
    handle: ({ agent, query, request }) =>
      plainly(async () => ({
        path: await saveNew(join(agent.host.userHome, folder), query.name, await request.bytes()),
      })),
  });
}

/** What the file system refuses here is the person's to mend, not a bug. */
function plainly<T>(work: () => Promise<T>): Promise<T> {
  return work().catch((error: unknown) => Promise.reject(errorCode(error) ? new Failure(explain(error)) : error));
}

async function listFolder(path: string): Promise<Folder> {
  const names: string[] = [];
  for (const entry of await readdir(path, { withFileTypes: true })) {
    const target = entry.isSymbolicLink() ? await stat(join(path, entry.name)).catch(() => undefined) : entry;
    if (target?.isDirectory() && !entry.name.startsWith(".")) names.push(entry.name);
  }
  names.sort(new Intl.Collator("en", { numeric: true }).compare);
  return {
    path,
    parent: dirname(path) === path ? undefined : dirname(path),
    folders: names.slice(0, MOST_FOLDERS).map((name) => ({ name, path: join(path, name) })),
    more: Math.max(0, names.length - MOST_FOLDERS),
  };
}

/** Never over another file: a name that is taken gets a number. */
export async function saveNew(folder: string, given: string, bytes: Uint8Array): Promise<string> {
  const { name, ext } = parse(given.replace(/[\p{Cc}<>:"/\\|?*]|^\.+$/gu, "_"));
  await mkdir(folder, { recursive: true, mode: 0o700 });
  for (let number = 1; ; number++) {
    const path = join(folder, `${name}${number > 1 ? ` ${number}` : ""}${ext}`);
    try {
      await writeFile(path, bytes, { flag: "wx" });
      return path;
    } catch (error) {
      if (errorCode(error) !== "EEXIST") throw error;
    }
  }
}
