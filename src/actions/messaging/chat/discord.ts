import { Failure } from "../../../host/failure.ts";
import type { Host } from "../../../host/host.ts";
import { VERSION } from "../../../host/version.ts";
import type { Plan } from "../../action.ts";
import type { Scope } from "../../scope.ts";
import { type Enclosure, findAttachments } from "../attachments.ts";
import { planSend } from "../outbox.ts";
import { getState } from "../state.ts";
import { deliverParts, post } from "./post.ts";
import { type ChatInput, splitMessage } from "./split.ts";

const MOST_TEXT = 2000;
const MOST_BYTES = 10 * 2 ** 20;

/** A webhook, or a bot in one channel. */
interface Channel {
  place: string;
  /** Where it describes itself. */
  about: string;
  messages: string;
  headers?: Record<string, string>;
}

export function defaultChannel(host: Host): string | undefined {
  return host.env.DISCORD_CHANNEL_ID?.trim() || getState(host, "discordChannel");
}

async function findChannel(host: Host, named?: string): Promise<Channel> {
  const webhook = named ? undefined : await host.secrets.get("DISCORD_WEBHOOK_URL");
  if (webhook) {
    const url = URL.parse(webhook.trim());
    if (!url || !/^https?:$/.test(url.protocol))
      throw new Failure("The Discord webhook is not a web address. Copy it again from the channel's Integrations.");
    const about = url.href;
    // Without this, Discord says yes before it has saved the message.
    url.searchParams.set("wait", "true");
    return { place: "your Discord channel", about, messages: url.href };
  }
  const token = await host.secrets.get("DISCORD_BOT_TOKEN");
  const id = named ?? defaultChannel(host);
  if (!token && named)
    throw new Failure("Only a bot can choose a channel. Leave it out, or add a bot in Settings > Messaging.");
  if (!token || !id) {
    throw new Failure(
      "Discord is not set up. Enter a webhook, or a bot's token and channel, in Settings > Messaging, or set DISCORD_WEBHOOK_URL.",
    );
  }
  const about = `${(host.env.DISCORD_API_URL || "https://discord.com/api/v10").replace(/\/$/, "")}/channels/${id}`;
  const headers = { authorization: `Bot ${token.trim()}`, "user-agent": `DiscordBot (mori, ${VERSION})` };
  return { place: `Discord channel ${id}`, about, messages: `${about}/messages`, headers };
}

async function call(host: Host, channel: Channel, body: object | undefined, signal: AbortSignal): Promise<object> {
  const { about, messages, headers } = channel;
  const url = body ? messages : about;
  const { status, json } = await post(host, { service: "Discord", url, body, headers, lane: url }, signal);
  if (status < 300) return json;
  const mend = [401, 403, 404].includes(status)
    ? " Check the webhook, or the bot's token and channel, in Settings > Messaging."
    : "";
  throw new Failure(`Discord refused: ${json.message ?? `HTTP ${status}`}.${mend}`);
}

/** Says what the webhook or the channel is called, and posts nothing. */
export async function testDiscord(host: Host, signal: AbortSignal): Promise<string> {
  const { name } = (await call(host, await findChannel(host), undefined, signal)) as { name?: string };
  return `Discord knows it as "${name}".`;
}

function bodyOf(content: string, file?: Enclosure): object {
  const message = { content, allowed_mentions: { parse: [] } };
  if (!file) return message;
  const form = new FormData();
  form.set("payload_json", JSON.stringify(message));
  form.set("files[0]", new Blob([file.bytes as BlobPart]), file.name);
  return form;
}

export async function planDiscord(input: ChatInput & { channel?: string }, scope: Scope): Promise<Plan> {
  const { host } = scope;
  const channel = await findChannel(host, input.channel);
  host.network.assertReachable(new URL(channel.about).hostname);
  const texts = splitMessage(input, MOST_TEXT);
  const [to, { place }] = [input.channel ?? "default", channel];
  return planSend(
    {
      via: "discord",
      to: [to],
      place,
      summary: `Send a message to ${place}`,
      heading: [`To: ${place}`],
      text: input.text,
      attachments: await findAttachments(input.attachments ?? [], MOST_BYTES, scope),
      deliver([first, ...others], signal) {
        // One file to a message, so that no request is over the size that one file may have.
        const bodies = [
          ...texts.slice(0, -1).map((text) => bodyOf(text)),
          bodyOf(texts.at(-1) ?? "", first),
          ...others.map((file) => bodyOf("", file)),
        ];
        return deliverParts(
          to,
          bodies.map((body) => () => call(host, channel, body, signal)),
        );
      },
    },
    scope,
  );
}
