import { domainToASCII } from "node:url";
import addressparser from "nodemailer/lib/addressparser";
import MailComposer from "nodemailer/lib/mail-composer";
import { Failure } from "../../../host/failure.ts";
import { formatSize } from "../../files/bytes.ts";
import type { Scope } from "../../scope.ts";
import { type Attachment, type Enclosure, findAttachments } from "../attachments.ts";
import type { Account } from "./accounts.ts";

export interface Person {
  name: string;
  address: string;
}

export interface Letter {
  to: Person[];
  cc: Person[];
  bcc: Person[];
  subject: string;
  body: string;
  /** The Message-IDs of the thread, ending with the one that this answers. */
  references?: string[];
}

const MOST_BYTES = 50 * 2 ** 20;
const ADDRESS = /^[^\s\p{C}@<>()[\]\\,;:"]+@[\p{L}\p{M}\p{N}-]+(\.[\p{L}\p{M}\p{N}-]+)*$/u;

/** Addresses as people write them: with names, and several to a string. */
export function readPeople(given: string[] = []): Person[] {
  return given.flatMap((text) => {
    if (/[\r\n]/.test(text.trim()))
      throw new Failure("A recipient cannot hold a line break. Give a list of addresses.");
    return addressparser(text.trim().replace(/^mailto:/i, ""), { flatten: true }).map(({ name, address }) => {
      // The parser would take the second of "a@x b@y" for a name, and leave that person out.
      if (!ADDRESS.test(address) || (name.includes("@") && name.toLowerCase() !== address.toLowerCase()))
        throw new Failure(
          `"${text}" is not an email address, or a list with commas. Ask the user if you do not know it.`,
        );
      const [local, domain = ""] = address.split("@");
      // The ASCII form is what goes on the wire, and it shows up a look-alike domain in the preview.
      return { name, address: `${local}@${domainToASCII(domain) || domain}` };
    });
  });
}

export function showPeople(people: Person[]): string {
  return people.map(({ name, address }) => (name ? `${oneLine(name)} <${address}>` : address)).join(", ");
}

export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

export async function findMailAttachments(given: string[] = [], scope: Scope): Promise<Attachment[]> {
  const attachments = await findAttachments(given, MOST_BYTES, scope);
  const total = attachments.reduce((sum, { size }) => sum + size, 0);
  if (total <= MOST_BYTES) return attachments;
  throw new Failure(`The attachments come to ${formatSize(total)}, over the limit of ${formatSize(MOST_BYTES)}.`);
}

/** Only a draft keeps its Bcc header. */
export function compose(from: Account, letter: Letter, files: Enclosure[], { draft = false } = {}): Promise<Buffer> {
  const { to, cc, bcc, subject, body, references } = letter;
  const message = new MailComposer({
    from: { name: from.name ?? "", address: from.address },
    ...{ to, cc, bcc, subject, references },
    inReplyTo: references?.at(-1),
    text: body.replace(/\r\n?|\n/g, "\r\n"),
    // Base64 for text files too, or their line ends would change on the way.
    attachments: files.map(({ name, bytes }) => ({
      filename: name,
      content: bytes,
      contentTransferEncoding: "base64",
    })),
    disableFileAccess: true,
    disableUrlAccess: true,
  }).compile();
  message.keepBcc = draft;
  return message.build();
}
