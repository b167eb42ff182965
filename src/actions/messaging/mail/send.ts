import { Failure } from "../../../host/failure.ts";
import type { Plan } from "../../action.ts";
import type { Scope } from "../../scope.ts";
import { planSend } from "../outbox.ts";
import { accountsFor, readServer } from "./accounts.ts";
import { compose, findMailAttachments, oneLine, readPeople, showPeople } from "./compose.ts";
import { submit } from "./smtp.ts";

export interface MailInput {
  to?: string[];
  cc?: string[];
  bcc?: string[];
  subject?: string;
  body: string;
  attachments?: string[];
  account?: string;
  /** The id of the mail that this answers. */
  reply_to_id?: string;
}

const MOST_RECIPIENTS = 100;

export async function planEmail(input: MailInput, scope: Scope): Promise<Plan> {
  const { host } = scope;
  const answered = input.reply_to_id ? await (await import("./imap.ts")).readId(host, input.reply_to_id) : undefined;
  const [from] = await accountsFor(host, "smtp", input.account ?? answered?.account.address);
  host.network.assertReachable(readServer(from.smtp, "smtp").host);
  const [to, cc, bcc] = [readPeople(input.to), readPeople(input.cc), readPeople(input.bcc)];
  const everyone = [...new Map([...to, ...cc, ...bcc].map(({ address }) => [address.toLowerCase(), address])).values()];
  if (everyone.length === 0) throw new Failure("The mail has no recipient. Give an address in to.");
  if (everyone.length > MOST_RECIPIENTS)
    throw new Failure(`The mail has ${everyone.length} recipients, over the limit of ${MOST_RECIPIENTS}.`);
  const subject = oneLine(input.subject ?? "");
  const fields = { From: from.address, To: showPeople(to), Cc: showPeople(cc), Bcc: showPeople(bcc), Subject: subject };
  return planSend(
    {
      via: "email",
      to: everyone,
      summary: `Email "${subject}" to ${everyone.join(", ")}`,
      heading: Object.entries(fields).flatMap(([name, value]) => (value ? [`${name}: ${value}`] : [])),
      subject,
      text: input.body,
      attachments: await findMailAttachments(input.attachments, scope),
      async deliver(files, signal) {
        const references = answered && (await (await import("./fetch.ts")).fetchLineage(host, answered, signal));
        const mail = await compose(from, { to, cc, bcc, subject, body: input.body, references }, files);
        return submit(host, from, everyone, mail, signal);
      },
    },
    scope,
  );
}
