// What Settings > Messaging shows, stores and tests.
import { defaultChannel, testDiscord } from "../actions/messaging/chat/discord.ts";
import { openBot } from "../actions/messaging/chat/telegram.ts";
import {
  type Account,
  listAccounts,
  type Protocol,
  readServer,
  storeAccount,
} from "../actions/messaging/mail/accounts.ts";
import { PRESETS, type Preset } from "../actions/messaging/mail/presets.ts";
import { type OutboxRow, readOutbox } from "../actions/messaging/outbox.ts";
import { getState, setState } from "../actions/messaging/state.ts";
import { explain, Failure, NotFound } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import type { Secrets } from "../host/secrets.ts";
import { newCode, unpair } from "./phone/pairing.ts";
import type { DiscordSetup, MailAccount } from "./routes/messaging.ts";
import { phoneTrouble } from "./services/phone.ts";

export type Source = ReturnType<Secrets["source"]>;

export interface MessagingStatus {
  /** With each server as `host:port`. */
  accounts: Account[];
  /** Why the accounts cannot be read. */
  mailTrouble?: string;
  presets: Record<string, Preset>;
  discord: { webhook: Source; token: Source; channel?: string };
  telegram: { token: Source; paired?: string; trouble?: string };
  outbox: OutboxRow[];
}

export interface Tested {
  ok: boolean;
  text: string;
}

const OUTBOX_SHOWN = 30;
const TEST_MS = 30_000;

export async function readStatus(host: Host): Promise<MessagingStatus> {
  const { source } = host.secrets;
  const place = (account: Account, protocol: Protocol): string | undefined => {
    const server = account[protocol] && readServer(account[protocol], protocol);
    return server ? `${server.host}:${server.port}` : undefined;
  };
  const mail = await listAccounts(host)
    .then((all) => ({
      accounts: all.map((each) => ({ ...each, smtp: place(each, "smtp"), imap: place(each, "imap") })),
    }))
    .catch((error: unknown) => ({ accounts: [], mailTrouble: explain(error) }));
  return {
    ...mail,
    presets: PRESETS,
    discord: {
      webhook: source("DISCORD_WEBHOOK_URL"),
      token: source("DISCORD_BOT_TOKEN"),
      channel: defaultChannel(host),
    },
    telegram: {
      token: source("TELEGRAM_BOT_TOKEN"),
      paired: getState(host, "phone")?.name,
      trouble: host.use(phoneTrouble).text,
    },
    outbox: readOutbox(host, OUTBOX_SHOWN),
  };
}

export async function saveAccount(host: Host, given: MailAccount): Promise<void> {
  const { address, name, user, password } = given;
  const domain = address.toLowerCase().replace(/.*@/, "");
  const known = given.preset
    ? PRESETS[given.preset]
    : Object.values(PRESETS).find(({ domains }) => domains.includes(domain));
  const servers = given.smtp || given.imap ? given : known;
  if (!servers)
    throw new Failure(`Give a server for sending or for reading, or a preset: ${Object.keys(PRESETS).join(", ")}.`);

  function addressOf(protocol: Protocol): string | undefined {
    const typed = servers?.[protocol];
    if (!typed) return undefined;
    // Hardly any service reads mail on the port without TLS, while most take it on 587.
    const scheme = protocol === "imap" && !/:\d+$/.test(typed) ? "imaps" : protocol;
    const server = readServer(typed.includes("://") ? typed : `${scheme}://${typed}`, protocol);
    const login = `${encodeURIComponent(user || address)}:${encodeURIComponent(password)}`;
    const hostname = server.host.includes(":") ? `[${server.host}]` : server.host;
    return `${protocol}${server.secure ? "s" : ""}://${login}@${hostname}:${server.port}`;
  }
  await storeAccount(host, address, {
    address,
    name: name || undefined,
    smtp: addressOf("smtp"),
    imap: addressOf("imap"),
  });
  host.changes.emit("messaging");
}

export async function removeAccount(host: Host, address: string): Promise<void> {
  await storeAccount(host, address);
  host.changes.emit("messaging");
}

export async function saveDiscord(host: Host, { webhook, token, channel }: DiscordSetup): Promise<void> {
  if (webhook !== undefined) await host.secrets.set("DISCORD_WEBHOOK_URL", webhook || undefined);
  if (token !== undefined) await host.secrets.set("DISCORD_BOT_TOKEN", token || undefined);
  if (channel !== undefined) setState(host, "discordChannel", channel || undefined);
  host.changes.emit("messaging");
}

export async function saveTelegram(host: Host, token: string): Promise<void> {
  await host.secrets.set("TELEGRAM_BOT_TOKEN", token || undefined);
  // A new token for the same bot keeps the chat; another bot has never met it.
  const inUse = await host.secrets.get("TELEGRAM_BOT_TOKEN");
  if (!inUse?.startsWith(`${getState(host, "updates")?.bot}:`)) unpair(host);
  host.changes.emit("messaging");
}

export async function startPairing(host: Host, signal: AbortSignal): Promise<{ code: string; bot: string }> {
  const bot = await botName(host, signal);
  return { code: newCode(host), bot };
}

export function endPairing(host: Host): void {
  unpair(host);
  host.changes.emit("messaging");
}

async function botName(host: Host, signal: AbortSignal): Promise<string> {
  return (await (await openBot(host)).call<{ username: string }>("getMe", {}, signal)).username;
}

export async function test(
  host: Host,
  { via, account }: { via: string; account?: string },
  stop: AbortSignal,
): Promise<Tested> {
  const signal = AbortSignal.any([stop, AbortSignal.timeout(TEST_MS)]);
  const checks =
    via === "email"
      ? await mailChecks(host, account, signal)
      : [
          via === "discord"
            ? testDiscord(host, signal)
            : botName(host, signal).then((name) => `The bot @${name} answers.`),
        ];
  const results = await Promise.allSettled(checks);
  const lines = results.map((each) => (each.status === "fulfilled" ? each.value : explain(each.reason)));
  return { ok: results.every(({ status }) => status === "fulfilled"), text: host.secrets.mask(lines.join(" ")) };
}

async function mailChecks(host: Host, address: string | undefined, signal: AbortSignal): Promise<Promise<string>[]> {
  const account = (await listAccounts(host)).find((each) => !address || each.address === address);
  if (!account) throw new NotFound("There is no such mail account.");
  const [{ withSmtp }, { examine, withImap }] = await Promise.all([
    import("../actions/messaging/mail/smtp.ts"),
    import("../actions/messaging/mail/imap.ts"),
  ]);
  const sending = (): Promise<string> => withSmtp(host, account, signal, async () => "Signed in for sending.");
  const reading = (): Promise<string> =>
    withImap(host, account, signal, (client) => examine(client, "INBOX").then(() => "Opened the inbox."));
  return [...(account.smtp ? [sending()] : []), ...(account.imap ? [reading()] : [])];
}
