import type { ImapFlow, SearchObject } from "imapflow";
import { explain, Failure } from "../../../host/failure.ts";
import type { Plan } from "../../action.ts";
import { formatSize } from "../../files/bytes.ts";
import type { Scope } from "../../scope.ts";
import { readDestination } from "../../web/destination.ts";
import { fetchHead, fetchHeads, fetchMail, type Head, lineage } from "./fetch.ts";
import { examine, listFolders, readId, search, withImap } from "./imap.ts";
import { attachmentsOf, CAUTION, showHead, wordsOf } from "./show.ts";

const MOST_IN_THREAD = 50;
/** Another mail of the thread is downloaded only up to this size. */
const LARGE = 5 * 2 ** 20;
const IDS_A_SEARCH = 10;

export async function planRead({ id, thread }: { id: string; thread: boolean }, { host }: Scope): Promise<Plan> {
  const spot = await readId(host, id);
  return {
    summary: `Read a mail of ${spot.account.address}`,
    effects: [],
    run: ({ signal }) =>
      withImap(host, spot.account, signal, async (client) => {
        const asked = await fetchHead(client, spot);
        const heads = thread ? await findThread(client, asked) : [asked];
        const shown = [CAUTION];
        if (heads.length >= MOST_IN_THREAD) shown.push(`[The thread may have more than these ${heads.length} mails.]`);
        for (const [i, head] of heads.entries()) {
          const mail = head === asked ? showMail(client, head, false) : showOther(client, head, i > 0);
          shown.push(`--- Mail ${i + 1} of ${heads.length} ---\n${await mail}`);
        }
        return { text: shown.join("\n\n"), outside: "email" };
      }),
  };
}

async function showOther(client: ImapFlow, head: Head, unquoted: boolean): Promise<string> {
  if (head.size > LARGE) return `${showHead(head)}\n[${formatSize(head.size)}: read it by its own id.]`;
  return showMail(client, head, unquoted).catch((error: unknown) => `${showHead(head)}\n[Not read: ${explain(error)}]`);
}

async function showMail(client: ImapFlow, head: Head, unquoted: boolean): Promise<string> {
  const mail = await fetchMail(client, head);
  const files = attachmentsOf(mail).map(({ name, bytes }) => `Attachment: ${name} (${formatSize(bytes.length)})`);
  const lines = wordsOf(mail).split("\n");
  const own = lines.findLastIndex((line) => line.trim() !== "" && !line.startsWith(">")) + 1;
  if (unquoted && own < lines.length) lines.splice(own, lines.length, "[The closing quotation is left out.]");
  // Set off, so that no text can pass for the header of another mail.
  return [showHead(head), ...files, ...lines.map((line) => `| ${line}`)].join("\n");
}

/** The mails that share a Message-ID with this one, at any remove, the oldest first. */
async function findThread(client: ImapFlow, asked: Head): Promise<Head[]> {
  const all = await listFolders(client);
  const used = (...uses: string[]): string[] =>
    all.filter((each) => uses.includes(each.specialUse ?? "")).map(({ path }) => path);
  const folders = new Set([asked.folder, "INBOX", ...used("\\Sent", "\\Archive", "\\All", "\\Drafts")]);
  const keyOf = ({ mail, folder, uid }: Head): string => mail.messageId ?? `${folder} ${uid}`;
  const found = new Map([[keyOf(asked), asked]]);
  const searched = new Set<string>();

  while (found.size < MOST_IN_THREAD && searched.size < 2 * MOST_IN_THREAD) {
    const known = new Set([...found.values()].flatMap(({ mail }) => lineage(mail)));
    const ids = [...known].filter((id) => !searched.has(id)).slice(0, IDS_A_SEARCH);
    if (ids.length === 0) break;
    for (const id of ids) searched.add(id);
    const or = ids.flatMap((id) =>
      ["message-id", "references", "in-reply-to"].map((name): SearchObject => ({ header: { [name]: id } })),
    );
    for (const folder of folders) {
      const validity = await examine(client, folder);
      const uids = (await search(client, { deleted: false, or })).slice(-MOST_IN_THREAD);
      for (const head of await fetchHeads(client, { account: asked.account, folder, validity }, uids))
        if (!found.has(keyOf(head))) found.set(keyOf(head), head);
    }
  }
  return [...found.values()].sort((a, b) => a.at - b.at || lineage(a.mail).length - lineage(b.mail).length);
}

export async function planSave(input: { id: string; name?: string; folder?: string }, scope: Scope): Promise<Plan> {
  const spot = await readId(scope.host, input.id);
  const { folder } = readDestination(input.folder && `${input.folder}/`, scope) as { folder: string };
  return {
    summary: `Save ${input.name ?? "the attachments"} from a mail of ${spot.account.address}`,
    // The names are the sender's, so each file passes the gate once its name is known.
    effects: [],
    async run(context) {
      const { saveInto } = await import("../../web/download.ts");
      const mail = await withImap(scope.host, spot.account, context.signal, async (client) =>
        fetchMail(client, await fetchHead(client, spot)),
      );
      const files = attachmentsOf(mail);
      const wanted = files.filter(({ name }) => !input.name || name.toLowerCase() === input.name.toLowerCase());
      if (files.length === 0) throw new Failure("That mail has no attachments.");
      if (wanted.length === 0)
        return { text: `It has only: ${files.map(({ name }) => name).join(", ")}.`, failed: true, outside: "email" };
      const saved = [];
      for (const { name, bytes } of wanted) {
        if (bytes.length === 0) saved.push({ text: `${name} is empty, and was not saved.`, checks: [] });
        else saved.push(await saveInto(folder, name, new Blob([bytes as BlobPart]).stream(), scope, context));
      }
      return {
        text: saved.map(({ text }) => text).join("\n"),
        checks: saved.flatMap(({ checks }) => checks),
        outside: "email",
      };
    },
  };
}
