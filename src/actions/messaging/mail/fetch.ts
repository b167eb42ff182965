import type { FetchMessageObject, FetchQueryObject, ImapFlow } from "imapflow";
import PostalMime, { type Address, type Email } from "postal-mime";
import { Failure } from "../../../host/failure.ts";
import type { Host } from "../../../host/host.ts";
import { formatSize } from "../../files/bytes.ts";
import { oneLine, type Person } from "./compose.ts";
import { examine, type Spot, withImap } from "./imap.ts";

/** What is known of a mail without its body. */
export interface Head extends Spot {
  mail: Email;
  size: number;
  flags: Set<string>;
  /** When it arrived. */
  at: number;
}

const MOST_BYTES = 100 * 2 ** 20;
const GONE = "That mail is no longer there. Find it again with search_email.";
const ALWAYS: FetchQueryObject = { uid: true, size: true, flags: true, internalDate: true };

export function parseMail(raw: Buffer): Promise<Email> {
  return PostalMime.parse(raw);
}

/** From the open folder. With `bytes`, that much of the start of each mail is parsed, and not only its header. */
export async function fetchHeads(
  client: ImapFlow,
  folder: Omit<Spot, "uid">,
  uids: number[],
  bytes?: number,
): Promise<Head[]> {
  if (uids.length === 0) return [];
  const query = { ...ALWAYS, ...(bytes ? { source: { maxLength: bytes } } : { headers: true }) };
  const fetched = await client.fetchAll(uids, query, { uid: true });
  async function headOf({
    uid,
    size = 0,
    flags = new Set(),
    internalDate,
    source,
    headers,
  }: FetchMessageObject): Promise<Head> {
    // One mail that cannot be parsed must not hide the rest.
    const mail = await parseMail((source ?? headers) as Buffer).catch(() =>
      parseMail(Buffer.from("Subject: (unreadable)\n\n")),
    );
    return { ...folder, uid, size, flags, mail, at: new Date(internalDate ?? 0).getTime() };
  }
  // A server may slip in news of other mails' flags.
  return Promise.all(fetched.filter(({ source, headers }) => source ?? headers).map(headOf));
}

export async function fetchHead(client: ImapFlow, spot: Spot): Promise<Head> {
  const [head] =
    (await examine(client, spot.folder)) === spot.validity ? await fetchHeads(client, spot, [spot.uid]) : [];
  if (!head) throw new Failure(GONE);
  return head;
}

export async function fetchMail(client: ImapFlow, { folder, uid, size }: Head): Promise<Email> {
  if (size > MOST_BYTES)
    throw new Failure(`That mail is ${formatSize(size)}, over the limit of ${formatSize(MOST_BYTES)}.`);
  if (!client.mailbox || client.mailbox.path !== folder) await examine(client, folder);
  const { source } = (await client.fetchOne(String(uid), { source: true }, { uid: true })) || {};
  if (!source) throw new Failure(GONE);
  return parseMail(source);
}

/** The Message-IDs of the mails that this one follows, and then its own. */
export function lineage({ references, inReplyTo, messageId }: Email): string[] {
  return [...new Set([references, inReplyTo, messageId].join(" ").match(/<[^\s\p{Cc}<>]+>/gu))];
}

export async function fetchLineage(host: Host, spot: Spot, signal: AbortSignal): Promise<string[]> {
  return lineage((await withImap(host, spot.account, signal, (client) => fetchHead(client, spot))).mail);
}

export function peopleIn(...fields: (Address | Address[] | undefined)[]): Person[] {
  return fields
    .flat()
    .flatMap((each) => each?.group ?? each ?? [])
    .map(({ name, address = "" }) => ({ name: oneLine(name), address: oneLine(address) }));
}
