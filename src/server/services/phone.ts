import { getState } from "../../actions/messaging/state.ts";
import { explain } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import type { Service } from "./service.ts";

/** Why Telegram cannot be heard just now. */
export function phoneTrouble(): { text?: string } {
  return {};
}

export function isPhoneWanted(host: Host): boolean {
  const pairing = (getState(host, "pairing")?.expires ?? 0) > Date.now();
  return (pairing || getState(host, "phone") !== undefined) && host.secrets.source("TELEGRAM_BOT_TOKEN") !== undefined;
}

/** Listens to Telegram for as long as a chat is paired, or a code waits for one. */
export const startPhone: Service = (agent) => {
  const { host } = agent;
  const closing = new AbortController();
  let running: Promise<void> | undefined;

  async function run(): Promise<void> {
    try {
      await (await import("../phone/link.ts")).keepLink(agent, closing.signal);
    } catch (error) {
      host.log(`The phone's link failed: ${explain(error)}`);
    }
    running = undefined;
  }
  function look(): void {
    if (isPhoneWanted(host)) running ??= run();
  }

  look();
  const unsubscribe = host.changes.on((topic) => topic === "messaging" && look());
  return () => {
    unsubscribe();
    closing.abort();
    return running;
  };
};
