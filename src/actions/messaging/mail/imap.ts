// Connections to mailboxes. Folders are only ever opened read-only, so nothing gets marked as read.
import { ImapFlow, type ListResponse } from "imapflow";
import limit from "p-limit";
import { explain, Failure } from "../../../host/failure.ts";
import type { Host } from "../../../host/host.ts";
import { type Account, accountsFor, connectionFailure, protection, readServer } from "./accounts.ts";

/** Where one mail is. */
export interface Spot {
  account: Account;
  folder: string;
  uid: number;
  /** When a folder's validity changes, its numbers mean other mails. */
  validity: string;
}

/** An account's connection, which takes one piece of work at a time. */
interface Line {
  queue: ReturnType<typeof limit>;
  client?: ImapFlow;
  idle?: ReturnType<typeof setTimeout>;
}

/** Signing in takes longer than most reads, so a connection is kept this long for the next. */
const IDLE_MS = 30_000;
const SILENCE_MS = 120_000;
const USES: Record<string, string> = { spam: "junk", bin: "trash", "all mail": "all", draft: "drafts" };

function createLines(): { lines: Map<string, Line>; close(): void } {
  const lines = new Map<string, Line>();
  return { lines, close: () => lines.forEach(hangUp) };
}

function hangUp({ client, idle }: Line): void {
  clearTimeout(idle);
  client?.close();
}

export async function withImap<T>(
  host: Host,
  account: Account,
  signal: AbortSignal,
  work: (client: ImapFlow) => Promise<T>,
): Promise<T> {
  const server = readServer(account.imap, "imap");
  const { user, pass, ...place } = server;
  const { lines } = host.use(createLines);
  const line = lines.get(account.imap as string) ?? { queue: limit(1) };
  lines.set(account.imap as string, line);

  return line.queue(async () => {
    const { required, tls } = await protection(host, server);
    signal.throwIfAborted();
    clearTimeout(line.idle);
    const stop = (): void => hangUp(line);
    signal.addEventListener("abort", stop);
    try {
      if (!line.client?.usable) {
        line.client = new ImapFlow({
          ...place,
          tls,
          auth: { user, pass },
          doSTARTTLS: required || undefined,
          logger: false,
          disableAutoIdle: true,
          disableCompression: true,
          socketTimeout: SILENCE_MS,
        });
        // The command that was under way gets the error too.
        line.client.on("error", () => {});
        await line.client.connect().catch((error: Error & { authenticationFailed?: boolean }) => {
          stop();
          throw connectionFailure(error, server, error.authenticationFailed === true);
        });
      }
      return await work(line.client);
    } catch (error) {
      if (error instanceof Failure) throw error;
      throw new Failure(`${server.host}: ${(error as { responseText?: string }).responseText ?? explain(error)}`);
    } finally {
      signal.removeEventListener("abort", stop);
      line.idle = setTimeout(stop, IDLE_MS);
      line.idle.unref();
    }
  });
}

export async function listFolders(client: ImapFlow): Promise<ListResponse[]> {
  return (await client.list()).filter(({ flags }) => !flags.has("\\Noselect") && !flags.has("\\NonExistent"));
}

/** A folder by its name, or by its use, such as "sent", whatever the server calls it. */
export async function findFolder(client: ImapFlow, name = "inbox"): Promise<string> {
  const wanted = name.trim().toLowerCase();
  if (wanted === "inbox") return "INBOX";
  const folders = await listFolders(client);
  const found =
    folders.find(({ path }) => path.toLowerCase() === wanted) ??
    folders.find(({ specialUse }) => specialUse?.toLowerCase() === `\\${USES[wanted] ?? wanted}`) ??
    folders.find((folder) => folder.name.toLowerCase() === wanted);
  if (found) return found.path;
  throw new Failure(`There is no folder "${name}". There are: ${folders.map(({ path }) => path).join(", ")}.`);
}

/** Opens a folder, and gives its validity. */
export async function examine(client: ImapFlow, folder: string): Promise<string> {
  return (await client.mailboxOpen(folder, { readOnly: true })).uidValidity.toString(36);
}

export async function search(client: ImapFlow, query: Parameters<ImapFlow["search"]>[0]): Promise<number[]> {
  const uids = await client.search(query, { uid: true });
  if (!uids) throw new Failure("The mail server could not do that search. Try a simpler one.");
  return uids;
}

export function idOf({ account, folder, uid, validity }: Spot): string {
  return `${account.address}/${folder}/${uid}.${validity}`;
}

export async function readId(host: Host, id: string): Promise<Spot> {
  const [, address, folder = "", uid, validity = ""] =
    /^(.+?@[^/]+)\/(.+)\/([1-9]\d{0,9})\.(\w+)$/.exec(id.trim()) ?? [];
  const [account] = await accountsFor(host, "imap", address);
  if (!address) throw new Failure(`"${id}" is not a mail's id. Give the whole id, as search_email shows it.`);
  return { account, folder, uid: Number(uid), validity };
}
