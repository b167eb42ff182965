import * as z from "zod";
import { type Route, route } from "../route.ts";

const setup = (): Promise<typeof import("../messaging-setup.ts")> => import("../messaging-setup.ts");
const text = z.string().trim();
const token = text.regex(/^[!-~]*$/, "a token has no spaces or special letters");

const MailAccount = z.strictObject({
  address: text.regex(/^[^\s@<>]+@[^\s@<>]+$/, "that is not an email address"),
  name: text.optional(),
  /** By default, the address. */
  user: text.optional(),
  password: z.string().min(1),
  preset: z.string().optional(),
  /** Each a host, `host:port`, or an address such as `smtps://host:465`. */
  smtp: text.optional(),
  imap: text.optional(),
});
export type MailAccount = z.infer<typeof MailAccount>;

const DiscordSetup = z.strictObject({
  webhook: token
    .regex(/^(https?:\/\/.+\/webhooks\/\d+\/.+)?$/, "copy the whole webhook address from Discord")
    .optional(),
  token: token.optional(),
  channel: text.regex(/^\d*$/, "a channel's id is a number").optional(),
});
export type DiscordSetup = z.infer<typeof DiscordSetup>;

export const messagingRoutes: Route[] = [
  route({
    method: "GET",
    path: "/messaging",
    summary: "Mail accounts, Discord, Telegram and the latest sends, without any credential",
    handle: async ({ agent }) => (await setup()).readStatus(agent.host),
  }),
  route({
    method: "PUT",
    path: "/messaging/email",
    summary: "Add a mail account, or replace the one with that address",
    body: MailAccount,
    handle: async ({ agent, body }) => (await setup()).saveAccount(agent.host, body),
  }),
  route({
    method: "DELETE",
    path: "/messaging/email/{address}",
    summary: "Remove a mail account",
    handle: async ({ agent, params }) => (await setup()).removeAccount(agent.host, params.address),
  }),
  route({
    method: "PUT",
    path: "/messaging/discord",
    summary: "Store a webhook, or a bot's token and channel; an empty one is removed",
    body: DiscordSetup,
    handle: async ({ agent, body }) => (await setup()).saveDiscord(agent.host, body),
  }),
  route({
    method: "PUT",
    path: "/messaging/telegram",
    summary: "Store the bot's token; an empty one removes it",
    body: z.strictObject({ token: token.regex(/^(\d+:[\w-]+)?$/, "copy the whole token from @BotFather") }),
    handle: async ({ agent, body }) => (await setup()).saveTelegram(agent.host, body.token),
  }),
  route({
    method: "POST",
    path: "/messaging/test",
    summary: "Sign in to a service and say how it went. Nothing is sent to anyone",
    body: z.strictObject({ via: z.enum(["email", "discord", "telegram"]), account: z.string().optional() }),
    handle: async ({ agent, body, request }) => (await setup()).test(agent.host, body, request.signal),
  }),
  route({
    method: "POST",
    path: "/messaging/phone",
    summary: "Get the one-time code that pairs a Telegram chat",
    handle: async ({ agent, request }) => (await setup()).startPairing(agent.host, request.signal),
  }),
  route({
    method: "DELETE",
    path: "/messaging/phone",
    summary: "Unpair the Telegram chat",
    handle: async ({ agent }) => (await setup()).endPairing(agent.host),
  }),
];
