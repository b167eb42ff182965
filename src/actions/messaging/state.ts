import type { Host } from "../../host/host.ts";

/** What messaging keeps that is neither a secret nor a setting. */
interface State {
  /** The bot's default channel. */
  discordChannel: string;
  /** The paired Telegram chat. */
  phone: { chat: number; name: string };
  /** The one-time code that would pair a chat. */
  pairing: { code: string; expires: number };
  /** The next update to ask of a bot, and when the last one came. */
  updates: { bot: string; offset: number; at: number };
  /** The phone's conversation, and the last of its entries that the phone has been told of. */
  conversation: { session: string; told: number };
}

export function getState<Name extends keyof State>({ db }: Host, name: Name): State[Name] | undefined {
  const row = db.get<{ value: string }>("SELECT value FROM messaging_state WHERE name = ?", name);
  return row && JSON.parse(row.value);
}

export function setState<Name extends keyof State>({ db }: Host, name: Name, value: State[Name] | undefined): void {
  if (value === undefined) db.run("DELETE FROM messaging_state WHERE name = ?", name);
  else db.run("REPLACE INTO messaging_state VALUES (?, ?)", name, JSON.stringify(value));
}
