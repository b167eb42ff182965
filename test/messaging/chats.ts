// Stand-ins for Telegram and Discord on loopback, which refuse what the real ones refuse.
import { createServer } from "node:http";
import { afterTest } from "../support/cleanup.ts";

export const BOT_TOKEN = "4242:telegram-token-0123456789";
export const ME = 1001;

/** `answer` gives `[status, json, headers]`, or "drop" to cut the connection. */
async function serve(answer) {
  const server = createServer(async (incoming, response) => {
    const bytes = Buffer.concat(await incoming.toArray().catch(() => []));
    const { method, headers } = incoming;
    const parsed = new Response(bytes, { headers: { "content-type": headers["content-type"] ?? "" } });
    const body = /json/.test(headers["content-type"])
      ? await parsed.json()
      : bytes.length > 0 && Object.fromEntries(await parsed.formData());
    const gone = new Promise((resolve) => response.on("close", resolve));
    const reply = await answer({ url: new URL(incoming.url, "http://x"), method, headers, body, gone });
    if (reply === "drop") return incoming.socket.destroy();
    const [status, json, extra] = reply;
    response.writeHead(status, extra).end(Buffer.isBuffer(json) ? json : JSON.stringify(json));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  afterTest(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/** `mishaps` are used up one to a message: "drop" (after taking it), "flood" or "ok". */
export async function startTelegram() {
  const telegram = { sent: [], calls: [], mishaps: [], floods: 0, files: new Map() };
  let [updates, counter, news, freeAt] = [[], 100, Promise.withResolvers(), 0];
  const ok = (result) => [200, { ok: true, result }];
  const no = (status, description, parameters) => [status, { ok: false, error_code: status, description, parameters }];

  function take(message) {
    const mishap = telegram.mishaps.shift();
    if (mishap === "flood" || performance.now() < freeAt) {
      telegram.floods++;
      freeAt = performance.now() + 950;
      return no(429, "Too Many Requests: retry after 1", { retry_after: 1 });
    }
    freeAt = performance.now() + 950;
    telegram.sent.push({ ...message, message_id: ++counter });
    return mishap === "drop" ? "drop" : ok({ message_id: counter });
  }

  const methods = {
    getMe: () => ok({ username: "test_bot" }),
    async getUpdates({ offset = 0, timeout }, gone) {
      if (!(timeout > 0)) return no(400, "Bad Request: short polling is for tests");
      // While deaf it forgets nothing, as when Mori dies before the poll that acknowledges.
      if (!telegram.deaf) updates = updates.filter(({ update_id }) => update_id >= offset);
      const due = () => updates.filter(({ update_id }) => update_id >= offset);
      if (due().length === 0) await Promise.race([news.promise, gone]);
      return ok(due());
    },
    sendMessage(message) {
      const buttons = message.reply_markup?.inline_keyboard.flat() ?? [];
      if (!message.text.trim()) return no(400, "Bad Request: message text is empty");
      if (message.text.length > 4096) return no(400, "Bad Request: message is too long");
      if (!message.text.isWellFormed()) return no(400, "Bad Request: strings must be encoded in UTF-8");
      if (buttons.some(({ callback_data }) => Buffer.byteLength(callback_data) > 64))
        return no(400, "Bad Request: BUTTON_DATA_INVALID");
      return take({ ...message, buttons });
    },
    async sendDocument({ chat_id, document }) {
      if (document.size === 0) return no(400, "Bad Request: file must be non-empty");
      if (document.size > 50_000_000) return no(413, "Request Entity Too Large");
      return take({ chat_id: Number(chat_id), name: document.name, content: await document.text(), buttons: [] });
    },
    getFile: ({ file_id }) => ok({ file_path: file_id }),
    answerCallbackQuery: () => ok(true),
    editMessageReplyMarkup: () => ok(true),
    sendChatAction: () => ok(true),
  };
  const url = await serve(({ url, body, gone }) => {
    const [, file, token, method] = /^(\/file)?\/bot([^/]*)\/(.*)$/.exec(url.pathname);
    if (token !== BOT_TOKEN) return no(401, "Unauthorized");
    if (file) return [200, telegram.files.get(method)];
    telegram.calls.push({ method, ...body });
    return methods[method](body, gone);
  });

  function push(update) {
    updates.push({ update_id: ++counter, ...update });
    news.resolve();
    news = Promise.withResolvers();
  }
  return Object.assign(telegram, {
    env: { TELEGRAM_API_URL: url, TELEGRAM_BOT_TOKEN: BOT_TOKEN },
    /** How many updates Mori has not acknowledged. */
    waiting: () => updates.length,
    write: (text, { id = ME, ...more } = {}) =>
      push({
        message: {
          message_id: ++counter,
          from: { id, first_name: "Owner" },
          chat: { id, type: "private" },
          text,
          ...more,
        },
      }),
    press: ({ buttons }, label, id = ME) =>
      push({
        callback_query: {
          id: String(++counter),
          from: { id },
          data: buttons.find(({ text }) => text.startsWith(label)).callback_data,
        },
      }),
  });
}

/** `mishaps` are used up one to a message: "drop" (after taking it), "flood", "last" (of the allowance), "ok" or a status. */
export async function startDiscord() {
  const discord = { sent: [], mishaps: [], floods: 0 };
  let freeAt = 0;
  const url = await serve(async ({ url, method, headers, body }) => {
    const asBot =
      headers.authorization === "Bot discord-token-0123456789" && /^DiscordBot \(.+, .+\)/.test(headers["user-agent"]);
    if (url.pathname.startsWith("/channels/") ? !asBot : url.pathname !== "/webhooks/7/hook-token-0123456789")
      return [401, { message: "401: Unauthorized" }];
    if (method === "GET") return [200, { name: "general" }];
    const { content, allowed_mentions } = body.payload_json ? JSON.parse(body.payload_json) : body;
    const file = body["files[0]"];
    if (content.length > 2000) return [400, { message: "Invalid Form Body" }];
    if (!content.trim() && !file) return [400, { message: "Cannot send an empty message" }];
    if (file?.size > 10 * 2 ** 20) return [413, { message: "Request entity too large" }];

    const mishap = discord.mishaps.shift();
    if (typeof mishap === "number") return [mishap, { message: "Missing Permissions" }];
    if (mishap === "flood") freeAt = performance.now() + 280;
    if (performance.now() < freeAt) {
      discord.floods++;
      return [429, { message: "You are being rate limited.", retry_after: 0.3 }];
    }
    const pings = /@everyone|@here/.test(content) && allowed_mentions?.parse?.includes("everyone") !== false;
    discord.sent.push({ path: url.pathname, content, pings, name: file?.name, file: await file?.text() });
    if (mishap === "drop") return "drop";
    if (mishap === "last") freeAt = performance.now() + 280;
    const limits = { "x-ratelimit-remaining": mishap === "last" ? "0" : "4", "x-ratelimit-reset-after": "0.3" };
    return asBot || url.searchParams.get("wait") === "true" ? [200, { id: "1" }, limits] : [204];
  });
  return Object.assign(discord, {
    webhook: `${url}/webhooks/7/hook-token-0123456789`,
    botEnv: { DISCORD_API_URL: url, DISCORD_BOT_TOKEN: "discord-token-0123456789", DISCORD_CHANNEL_ID: "55" },
  });
}
