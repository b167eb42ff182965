import type { Bot } from "../../actions/messaging/chat/telegram.ts";
import { getState, setState } from "../../actions/messaging/state.ts";
import type { Host } from "../../host/host.ts";
import type { Approvals } from "./approvals.ts";
import { tryCode } from "./pairing.ts";
import { rest } from "./worker.ts";

interface Sender {
  id: number;
  first_name?: string;
}

export interface Upload {
  file_id: string;
  file_name?: string;
  file_size?: number;
}

/** The parts of Telegram's message that Mori reads. */
export interface Incoming {
  message_id: number;
  from?: Sender;
  chat: { id: number; type: string };
  text?: string;
  caption?: string;
  document?: Upload;
  /** One picture in several sizes. */
  photo?: Upload[];
  forward_origin?: unknown;
  reply_to_message?: { message_id: number };
}

export interface Press {
  id: string;
  from: Sender;
  data?: string;
}

interface Update {
  update_id: number;
  message?: Incoming;
  callback_query?: Press;
}

const POLL_SECONDS = 50;
/** Telegram keeps an update for a day, and after a quiet week numbers them afresh, perhaps below the old offset. */
const OFFSET_MS = 3 * 86_400_000;
const SHORTEST_POLL_MS = 250;

/** Waits for updates. The next poll acknowledges them, so they are stored together with its offset. */
export async function receive(
  host: Host,
  bot: Bot,
  { approvals, onStored }: { approvals: Approvals; onStored(): void },
  signal: AbortSignal,
): Promise<void> {
  const last = getState(host, "updates");
  const offset = last?.bot === bot.id && Date.now() - last.at < OFFSET_MS ? last.offset : undefined;
  const began = performance.now();
  const asked = { offset, timeout: POLL_SECONDS, allowed_updates: ["message", "callback_query"] };
  const updates = await bot.call<Update[]>("getUpdates", asked, signal);
  // Something on the way that cuts long polls short must not make this spin.
  if (updates.length === 0) return rest(Math.max(0, began + SHORTEST_POLL_MS - performance.now()), signal);

  for (const { update_id, message, callback_query: press } of updates) {
    const chat = getState(host, "phone")?.chat;
    const paired = host.db.transaction(() => {
      setState(host, "updates", { bot: bot.id, offset: update_id + 1, at: Date.now() });
      if (message?.chat.type !== "private" || message.from?.id !== message.chat.id) return false;
      if (tryCode(host, message.text ?? "", message.chat.id, message.from.first_name ?? "Telegram")) return true;
      if (message.chat.id === chat && !approvals.hear(message))
        host.db.run("INSERT INTO phone_inbox (data) VALUES (?)", JSON.stringify(host.secrets.maskAll(message)));
      return false;
    });
    if (paired) host.changes.emit("messaging");
    onStored();
    if (press && press.from.id === chat) {
      const text = approvals.press(press.data ?? "");
      // This only stops the button's spinner, and Telegram refuses it for an old press.
      void bot.call("answerCallbackQuery", { callback_query_id: press.id, text }, signal).catch(() => {});
    }
  }
}
