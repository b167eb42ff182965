import { expect, test } from "bun:test";
import { openUi, screenshot, violations } from "../support/ui.ts";
import { newUser } from "../support/user.ts";
import { BOT_TOKEN, startDiscord, startTelegram } from "./chats.ts";
import { startDovecot } from "./dovecot.ts";
import { PASSWORD, startSmtp } from "./smtp.ts";

test("Settings sets up and tests each connection, and never shows a credential again", async () => {
  const [smtp, dovecot, telegram, discord] = await Promise.all([
    startSmtp(),
    startDovecot(),
    startTelegram(),
    startDiscord(),
  ]);
  const user = newUser({ env: { TELEGRAM_API_URL: telegram.env.TELEGRAM_API_URL } });
  const { page, mori } = await openUi(user, { view: "settings/messaging", height: 1200 });
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const enter = async (label, text) => {
    await page.getByLabel(label, { exact: true }).fill(text);
    await page.keyboard.press("Enter");
  };

  await press("Add an account");
  await page.getByLabel("Email address").fill("me@gmail.com");
  await page.getByText("2-Step Verification").waitFor();
  await page.getByLabel("Email address").fill("me@example.com");
  await page.getByLabel("Password").fill(PASSWORD);
  await page.getByLabel("Server for sending").fill(`127.0.0.1:${smtp.port}`);
  await screenshot(page, "messaging-account");
  await enter("Server for reading (IMAP)", `127.0.0.1:${dovecot.port}`);
  await press("Test me@example.com");
  await page.getByText("Signed in for sending. Opened the inbox.").waitFor();

  await enter("Discord webhook", `${discord.webhook}-wrong`);
  await press("Test discord");
  await page.getByText("Discord refused").waitFor();
  await press("Remove the Discord webhook");
  await enter("Discord webhook", discord.webhook);
  await press("Test discord");
  await page.getByText('knows it as "general"').waitFor();

  await enter("Telegram bot token", BOT_TOKEN);
  await press("Test telegram");
  await page.getByText("@test_bot answers").waitFor();
  await press("Get a pairing code");
  const code = await page.locator(".row code").textContent();
  await screenshot(page, "messaging-pairing");
  telegram.write(code.toLowerCase());
  await page.getByText("Paired with Owner").waitFor();
  expect([smtp.mails, discord.sent]).toEqual([[], []]);

  smtp.after = "drop";
  await user.do("send_email", { to: "accounts@example.com", subject: "Hello", body: "Hi" }, "--yes");
  await press("Unpair");
  await page.getByRole("dialog").getByRole("button", { name: "Unpair" }).click();
  await page.getByText("Uncertain", { exact: true }).waitFor();
  expect(await violations(page)).toEqual([]);
  await screenshot(page, "messaging");
  expect(JSON.stringify(await mori.api("GET", "/messaging"))).not.toMatch(/s3cret|token-0123/);
});

test("an address picks its service's servers, and an account can be removed", async () => {
  const mori = await newUser({ settings: { offline: true } }).serve();
  await mori.api("PUT", "/messaging/email", { address: "me+a@icloud.com", password: PASSWORD });
  await expect(mori.api("PUT", "/messaging/email", { address: "me@example.com", password: "x" })).rejects.toThrow(
    "Give a server",
  );
  expect((await mori.api("GET", "/messaging")).accounts).toMatchObject([
    { smtp: "smtp.mail.me.com:587", imap: "imap.mail.me.com:993" },
  ]);
  await mori.api("DELETE", `/messaging/email/${encodeURIComponent("me+a@icloud.com")}`);
  expect((await mori.api("GET", "/messaging")).accounts).toEqual([]);
});
