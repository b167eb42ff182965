import { Failure } from "../../../host/failure.ts";
import type { Host } from "../../../host/host.ts";
import type { Plan } from "../../action.ts";
import type { Scope } from "../../scope.ts";
import { type Enclosure, findAttachments } from "../attachments.ts";
import { planSend } from "../outbox.ts";
import { getState } from "../state.ts";
import { deliverParts, post } from "./post.ts";
import { type ChatInput, splitMessage, TELEGRAM_TEXT } from "./split.ts";

const MOST_BYTES = 50_000_000;
export const GAP_MS = { private: 1000, group: 3000 };
const MENDS: Record<number, string> = {
  401: "Check the bot's token in Settings > Messaging.",
  403: "Open the chat with the bot, and unblock it.",
  404: "Check the bot's token in Settings > Messaging.",
  409: "Another program or a webhook is using this bot: stop it, or make Mori a bot of its own.",
};

export interface Bot {
  /** The number before the colon in its token. */
  id: string;
  /** A call that names a `chat` keeps to that chat's pace. */
  call<Result>(method: string, body: object, signal: AbortSignal, chat?: number | string): Promise<Result>;
  say(chat: number | string, text: string, signal: AbortSignal, more?: object): Promise<{ message_id: number }>;
  upload(chat: number | string, file: Enclosure, signal: AbortSignal): Promise<unknown>;
  fileUrl(path: string): string;
}

export async function openBot(host: Host): Promise<Bot> {
  const token = (await host.secrets.get("TELEGRAM_BOT_TOKEN"))?.trim();
  if (!token) {
    throw new Failure(
      "Telegram is not set up. Make a bot with @BotFather, enter its token in Settings > Messaging (or set TELEGRAM_BOT_TOKEN), and pair your chat there.",
    );
  }
  const base = (host.env.TELEGRAM_API_URL || "https://api.telegram.org").replace(/\/$/, "");
  const bot: Bot = {
    id: token.split(":")[0] as string,
    async call<Result>(method: string, body: object, signal: AbortSignal, chat?: number | string) {
      const gapMs = chat === undefined ? 0 : Number(chat) > 0 ? GAP_MS.private : GAP_MS.group;
      const url = `${base}/bot${token}/${method}`;
      const lane = `telegram ${chat ?? method}`;
      const { status, json } = await post(host, { service: "Telegram", url, body, lane, gapMs }, signal);
      if (status === 200 && "result" in json) return json.result as Result;
      throw new Failure(`Telegram refused: ${json.description ?? `HTTP ${status}`}. ${MENDS[status] ?? ""}`.trim());
    },
    // With no parse mode, text stays text. A link's preview would have Telegram fetch an address that nobody approved.
    say: (chat, text, signal, more) =>
      bot.call(
        "sendMessage",
        { chat_id: chat, text, link_preview_options: { is_disabled: true }, ...more },
        signal,
        chat,
      ),
    upload(chat, { name, bytes }, signal) {
      const form = new FormData();
      form.set("chat_id", String(chat));
      form.set("document", new Blob([bytes as BlobPart]), name);
      return bot.call("sendDocument", form, signal, chat);
    },
    fileUrl: (path) => `${base}/file/bot${token}/${path}`,
  };
  host.network.assertReachable(new URL(base).hostname);
  return bot;
}

/** Where `send_telegram` sends. */
export function telegramChat(host: Host): { chat: number | string; name: string } {
  const fixed = host.env.TELEGRAM_CHAT_ID?.trim();
  const found = fixed ? { chat: fixed, name: fixed } : getState(host, "phone");
  if (found) return found;
  throw new Failure("No Telegram chat is paired. Pair one in Settings > Messaging, or set TELEGRAM_CHAT_ID.");
}

export async function planTelegram(input: ChatInput, scope: Scope): Promise<Plan> {
  const bot = await openBot(scope.host);
  const { chat, name } = telegramChat(scope.host);
  const texts = splitMessage(input, TELEGRAM_TEXT);
  const attachments = await findAttachments(input.attachments ?? [], MOST_BYTES, scope);
  const empty = attachments.find(({ size }) => size === 0);
  if (empty) throw new Failure(`${empty.path} is empty, and Telegram takes no empty file.`);

  const place = `your Telegram chat (${name})`;
  return planSend(
    {
      via: "telegram",
      to: ["me"],
      place,
      summary: `Send a message to ${place}`,
      heading: [`To: ${place}`],
      text: input.text,
      attachments,
      deliver: (files, signal) =>
        deliverParts("me", [
          ...texts.map((text) => () => bot.say(chat, text, signal)),
          ...files.map((file) => () => bot.upload(chat, file, signal)),
        ]),
    },
    scope,
  );
}
