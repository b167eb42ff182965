import { expect, test } from "bun:test";
import fc from "fast-check";
import { splitText } from "../../src/actions/messaging/chat/split.ts";
import { DENO, newUser } from "../support/user.ts";
import { ME, startDiscord, startTelegram } from "./chats.ts";

const YES = { answer: { approved: true } };
const LONG = "A line about the quarter 📈.\n".repeat(180);

test("split text loses only blank stretches, fits, and never cuts a character", () => {
  const piece = fc.constantFrom("word", " ", "\n", "\n\n", "👨‍👩‍👧", "é", "漢", "😀", "x".repeat(40));
  fc.assert(
    fc.property(fc.array(piece, { size: "large" }), fc.integer({ min: 10, max: 60 }), (pieces, most) => {
      const parts = splitText(pieces.join(""), most);
      expect(parts.join("").replace(/\s/g, "")).toBe(pieces.join("").replace(/\s/g, ""));
      for (const part of parts) {
        expect(part.length <= most && part.isWellFormed() && part.trim() !== "").toBe(true);
        expect(part).not.toMatch(/^\u200d|\u200d$/);
      }
    }),
    { seed: 9 },
  );
});

test.each([
  ["Mori", undefined],
  ["Deno", DENO],
])("%s posts long text and files to both services, at their pace and with no ping", async (_, command) => {
  const [discord, telegram] = [await startDiscord(), await startTelegram()];
  const user = newUser({
    env: { DISCORD_WEBHOOK_URL: discord.webhook, ...telegram.env, TELEGRAM_CHAT_ID: `${ME}` },
    command,
  });
  user.write("Größe.txt", "one");
  user.write("b.txt", "two");
  const text = `@everyone *${LONG}`;
  expect((await user.do("send_discord", { text })).code).toBe(3);

  discord.mishaps.push("last");
  expect(await user.do("send_discord", { text, attachments: ["Größe.txt", "b.txt"] }, "--yes")).toMatchObject({
    code: 0,
  });
  expect(discord.sent.map(({ content }) => content).join("")).toBe(text);
  expect(discord.sent.flatMap(({ name, file }) => (name ? [name, file] : []))).toEqual([
    "Größe.txt",
    "one",
    "b.txt",
    "two",
  ]);
  expect(discord.sent.some(({ pings }) => pings)).toBe(false);

  expect(await user.do("send_telegram", { text, attachments: ["Größe.txt"] }, "--yes")).toMatchObject({ code: 0 });
  expect(telegram.sent.map(({ text }) => text).join("")).toBe(text);
  expect(telegram.sent.at(-1)).toMatchObject({ chat_id: ME, name: "Größe.txt", content: "one" });
  expect([discord.floods, telegram.floods]).toEqual([0, 0]);

  discord.sent.length = 0;
  discord.mishaps.push("ok", "drop");
  expect((await user.do("send_discord", { text: LONG }, "--yes")).stderr).toMatch(
    /uncertain.*first 1 of its 3 parts arrived/,
  );
  expect(discord.sent).toHaveLength(2);
});

test("waits as long as a service says, and then sends once", async () => {
  const [discord, telegram] = [await startDiscord(), await startTelegram()];
  const user = newUser({ env: { ...discord.botEnv, ...telegram.env, TELEGRAM_CHAT_ID: `${ME}` } });
  for (const [service, action] of [
    [discord, "send_discord"],
    [telegram, "send_telegram"],
  ]) {
    service.mishaps.push("flood");
    expect((await user.act(action, { text: "Hi" }, user.scope(YES))).status).toBe("done");
    expect([service.sent.length, service.floods]).toEqual([1, 1]);
  }
  await user.act("send_discord", { text: "Hi", channel: "66" }, user.scope(YES));
  expect(discord.sent.map(({ path }) => path)).toEqual(["/channels/55/messages", "/channels/66/messages"]);
});

test("tells a refusal from a doubt, and warns of a second copy only after a doubt", async () => {
  const discord = await startDiscord();
  const user = newUser({ env: { DISCORD_WEBHOOK_URL: discord.webhook } });
  for (const [mishap, state] of [
    [403, "refused"],
    [502, "uncertain"],
    ["drop", "uncertain"],
  ]) {
    const [first, second, input] = [user.scope(YES), user.scope(), { text: `Try ${mishap}` }];
    discord.mishaps.push(mishap);
    expect((await user.act("send_discord", input, first)).text).not.toContain("hook-token");
    await user.act("send_discord", input, second);
    expect(first.evidence.receipts).toMatchObject([{ state }]);
    expect(second.asked[0].reason.includes("second copy")).toBe(state === "uncertain");
  }
  expect(discord.sent).toHaveLength(1);
});

test.each([
  ["Mori", undefined],
  ["Deno", DENO],
])("%s knows that nothing was sent when the service is down", async (_, command) => {
  const closed = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response() });
  const env = { DISCORD_WEBHOOK_URL: `${closed.url.origin}/webhooks/7/hook-token-0123456789` };
  await closed.stop(true);
  const { stderr } = await newUser({ env, command }).do("send_discord", { text: "Hi" }, "--yes");
  expect(stderr).toMatch(/Not sent.*could not be reached/);
  expect(stderr).not.toContain("hook-token");
});

test("what a service would refuse is refused before anyone is asked", async () => {
  const [discord, telegram] = [await startDiscord(), await startTelegram()];
  const user = newUser({ env: { DISCORD_WEBHOOK_URL: discord.webhook, ...telegram.env } });
  user.write("big.bin", Buffer.alloc(10 * 2 ** 20 + 1, 1));
  const scope = user.scope(YES);
  for (const [action, input, cause] of [
    ["send_discord", { attachments: ["big.bin"] }, "over the limit of 10.0 MB"],
    ["send_discord", { text: " " }, "is empty"],
    ["send_discord", { text: "x".repeat(100_001) }, "Attach it as a file"],
    ["send_discord", { text: "x", channel: "5" }, "Only a bot"],
    ["send_telegram", { text: "x" }, "No Telegram chat is paired"],
  ])
    expect((await user.act(action, input, scope)).text).toContain(cause);
  expect(scope.asked).toEqual([]);
});
