import * as z from "zod";
import { type Action, defineAction } from "../action.ts";

/** Models give one item as often as a list of one. */
const list = z.preprocess(
  (given) => (typeof given === "string" ? [given] : given),
  z.array(z.string().min(1)).max(100),
);
const attachments = list.optional().describe('Paths, names, or words such as "the report you just made"');
const account = z.string().optional().describe("The account's address, if there are several");
const id = z.string().describe("From search_email");
const reply_to_id = z.string().optional().describe("The id of the mail that this answers, to keep its thread");
const letter = { cc: list.optional(), bcc: list.optional(), body: z.string(), attachments, account, reply_to_id };

const sendEmail = defineAction({
  name: "send_email",
  keywords: "smtp",
  description: "Send an email (mail) with attachments. The user sees it whole and approves it first.",
  input: z.strictObject({ to: list, subject: z.string(), ...letter }),
  plan: async (input, scope) => (await import("./mail/send.ts")).planEmail(input, scope),
});

const searchEmail = defineAction({
  name: "search_email",
  keywords: "inbox unread messages triage check find mailbox",
  description:
    "List or search the email inbox (mail, IMAP), the newest first, in every account. Marks nothing as read.",
  input: z.strictObject({
    query: z.string().max(500).optional().describe('Words or "phrases" that must all occur'),
    from: z.string().optional(),
    to: z.string().optional(),
    subject: z.string().optional(),
    unread: z.boolean().optional(),
    since: z.iso.date().optional(),
    before: z.iso.date().optional(),
    folder: z.string().optional().describe("inbox by default; sent, drafts, archive, or a name"),
    account,
    limit: z.int().min(1).max(200).default(20),
    offset: z.int().min(0).default(0),
  }),
  plan: async (input, { host }) => (await import("./mail/search.ts")).planSearch(input, host),
});

const readEmail = defineAction({
  name: "read_email",
  description: "Read an email (mail) from the inbox with its whole thread. Marks nothing as read.",
  input: z.strictObject({ id, thread: z.boolean().default(true) }),
  plan: async (input, scope) => (await import("./mail/read.ts")).planRead(input, scope),
});

const saveAttachments = defineAction({
  name: "save_email_attachments",
  description: "Save (download) the attachments of an email (mail) as files, for read_file.",
  input: z.strictObject({
    id,
    name: z.string().optional().describe("Only this one"),
    folder: z.string().optional().describe("Downloads by default"),
  }),
  plan: async (input, scope) => (await import("./mail/read.ts")).planSave(input, scope),
});

const draftEmail = defineAction({
  name: "draft_email",
  keywords: "write compose answer replies",
  description:
    "Save an email (mail) or a threaded reply in Drafts, and send nothing. A reply needs only reply_to_id and body.",
  input: z.strictObject({
    to: list.optional(),
    subject: z.string().optional(),
    ...letter,
    reply_all: z.boolean().optional(),
  }),
  plan: async (input, scope) => (await import("./mail/draft.ts")).planDraft(input, scope),
});

const sendDiscord = defineAction({
  name: "send_discord",
  description: "Send or post a chat message, with files, to the user's Discord channel.",
  input: z.strictObject({
    text: z.string().default(""),
    attachments,
    channel: z.string().regex(/^\d+$/, "a channel's id is a number").optional().describe("Another channel's id"),
  }),
  plan: async (input, scope) => (await import("./chat/discord.ts")).planDiscord(input, scope),
});

const sendTelegram = defineAction({
  name: "send_telegram",
  description: "Send a chat message or files to the user's phone, on Telegram.",
  input: z.strictObject({ text: z.string().default(""), attachments }),
  plan: async (input, scope) => (await import("./chat/telegram.ts")).planTelegram(input, scope),
});

export const messagingActions: Action[] = [
  sendEmail,
  searchEmail,
  readEmail,
  saveAttachments,
  draftEmail,
  sendDiscord,
  sendTelegram,
];
