import { randomInt } from "node:crypto";
import { getState, setState } from "../../actions/messaging/state.ts";
import type { Host } from "../../host/host.ts";
import { tellPhone } from "./tell.ts";

const LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789";
const CODE_LENGTH = 10;
const CODE_MS = 10 * 60_000;

export function newCode(host: Host): string {
  const code = Array.from({ length: CODE_LENGTH }, () => LETTERS[randomInt(LETTERS.length)]).join("");
  setState(host, "pairing", { code, expires: Date.now() + CODE_MS });
  host.changes.emit("messaging");
  return code;
}

/** Pairs the chat if its message is the code, typed or brought by a link as "/start CODE". */
export function tryCode(host: Host, text: string, chat: number, name: string): boolean {
  const pairing = getState(host, "pairing");
  const given = text.toUpperCase().replace(/^\/START|[\s-]/g, "");
  if (!pairing || pairing.expires < Date.now() || given !== pairing.code) return false;
  unpair(host);
  setState(host, "phone", { chat, name });
  tellPhone(host, "Paired. Write a task and I will do it. /help lists the commands.");
  return true;
}

/** What waited for the old chat must not reach a new one. */
export function unpair(host: Host): void {
  host.db.transaction(() => {
    for (const name of ["phone", "pairing", "conversation"] as const) setState(host, name, undefined);
    host.db.run("DELETE FROM phone_inbox");
    host.db.run("DELETE FROM phone_queue");
  });
}
