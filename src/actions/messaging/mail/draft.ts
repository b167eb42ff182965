import type { ImapFlow } from "imapflow";
import type { Email } from "postal-mime";
import { Failure } from "../../../host/failure.ts";
import type { Plan } from "../../action.ts";
import type { Effect } from "../../effect.ts";
import type { Scope } from "../../scope.ts";
import { enclose } from "../attachments.ts";
import { accountsFor } from "./accounts.ts";
import { compose, findMailAttachments, type Letter, oneLine, type Person, readPeople, showPeople } from "./compose.ts";
import { fetchHead, lineage, peopleIn } from "./fetch.ts";
import { listFolders, readId, withImap } from "./imap.ts";
import type { MailInput } from "./send.ts";

export async function planDraft(input: MailInput & { reply_all?: boolean }, scope: Scope): Promise<Plan> {
  const { host } = scope;
  const answered = input.reply_to_id ? await readId(host, input.reply_to_id) : undefined;
  const [account] = await accountsFor(host, "imap", input.account ?? answered?.account.address);
  const [to, cc, bcc] = [readPeople(input.to), readPeople(input.cc), readPeople(input.bcc)];
  const attachments = await findMailAttachments(input.attachments, scope);
  return {
    summary: `Save a draft in ${account.address}`,
    effects: [{ kind: "record", store: "drafts" }, ...attachments.map(({ path }): Effect => ({ kind: "read", path }))],
    async run({ signal }) {
      const original =
        answered && (await withImap(host, answered.account, signal, (client) => fetchHead(client, answered)));
      const given = { to, cc, bcc, subject: oneLine(input.subject ?? ""), body: input.body };
      const letter = original ? asReply(given, original.mail, account.address, input.reply_all) : given;
      const mail = await compose(account, letter, await Promise.all(attachments.map(enclose)), { draft: true });
      const folder = await withImap(host, account, signal, (client) => store(client, mail));
      const whom = showPeople([...letter.to, ...letter.cc, ...letter.bcc]) || "nobody yet";
      const files = attachments.map(({ path }) => `, with ${path}`).join("");
      return {
        text: `Saved the draft "${letter.subject}" to ${whom}${files} in ${folder} of ${account.address}. Nothing was sent.`,
        outside: original && "email",
      };
    },
  };
}

/** Fills in what the letter leaves open, as a mail program's Reply does. */
function asReply(letter: Letter, original: Email, me: string, all = false): Letter {
  const taken = new Set([me.toLowerCase()]);
  const fresh = (people: Person[]): Person[] =>
    people.filter(
      ({ address }) => address.includes("@") && !taken.has(address.toLowerCase()) && taken.add(address.toLowerCase()),
    );
  const mine = original.from?.address?.toLowerCase() === me.toLowerCase();
  const author = peopleIn(mine ? original.to : original.replyTo?.length ? original.replyTo : original.from);
  for (const { address } of [...letter.to, ...letter.cc, ...letter.bcc]) taken.add(address.toLowerCase());
  const subject = oneLine(original.subject ?? "");
  return {
    ...letter,
    to: letter.to.length > 0 ? letter.to : fresh(author),
    cc: [...letter.cc, ...(all ? fresh(peopleIn(author, original.to, original.cc)) : [])],
    subject: letter.subject || (/^re:/i.test(subject) ? subject : `Re: ${subject}`),
    references: lineage(original),
  };
}

async function store(client: ImapFlow, mail: Buffer): Promise<string> {
  const drafts = (await listFolders(client)).find(({ specialUse }) => specialUse === "\\Drafts");
  const { path } = drafts ?? (await client.mailboxCreate("Drafts"));
  // The library leaves out flags that the open folder does not allow, and a read-only one allows none.
  if (client.mailbox) await client.mailboxClose();
  if (await client.append(path, mail, ["\\Draft", "\\Seen"])) return path;
  throw new Failure("The mail server did not take the draft.");
}
