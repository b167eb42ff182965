import { z } from "zod";
import { type Action, defineAction } from "../action.ts";

/** Models give one item as often as a list of one. */
const list = z.preprocess(
  (given) => (typeof given === "string" ? [given] : given),
  z.array(z.string().min(1)).max(100),
);
const attachments = list.optional().describe('Paths, names, or words such as "the report you just made"');
const account = z.string().optional().describe("The account's address, if there are several");
const letter = { cc: list.optional(), bcc: list.optional(), body: z.string(), attachments, account };

const sendEmail = defineAction({
  name: "send_email",
  keywords: "smtp",
  description: "Send an email (mail) with attachments. The user sees it whole and approves it first.",
  input: z.strictObject({ to: list, subject: z.string(), ...letter }),
  plan: async (input, scope) => (await import("./mail/send.ts")).planEmail(input, scope),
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

export const messagingActions: Action[] = [sendEmail, sendDiscord, sendTelegram];
