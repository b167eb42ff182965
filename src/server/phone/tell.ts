import { splitText, TELEGRAM_TEXT } from "../../actions/messaging/chat/split.ts";
import { getState } from "../../actions/messaging/state.ts";
import { createEmitter, type Emitter } from "../../host/emitter.ts";
import type { Host } from "../../host/host.ts";

/** Announces that the queue has grown. */
export function queueNews(): Emitter<void> {
  return createEmitter();
}

/** Queues a text for the paired chat, if there is one. It goes out when Telegram can be reached, after a restart too. */
export function tellPhone(host: Host, text: string): void {
  if (!getState(host, "phone")) return;
  host.db.transaction(() => {
    for (const part of splitText(host.secrets.mask(text), TELEGRAM_TEXT))
      host.db.run("INSERT INTO phone_queue (text) VALUES (?)", part);
  });
  host.use(queueNews).emit();
}
