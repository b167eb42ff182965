import { expect, test } from "bun:test";
import { openEngine } from "../../src/server/engine.ts";
import { addressOf } from "../../src/server/instance.ts";
import { startServer } from "../../src/server/server.ts";
import { afterTest, until } from "../support/cleanup.ts";
import { noLocalServers } from "../support/provider.ts";
import { openUi, screenshot, violations } from "../support/ui.ts";
import { newUser } from "../support/user.ts";
import { button, call, chat, ended, say } from "./page.ts";

test("an approval shows the exact call, survives a reload, and no stray key gives it", async () => {
  const { page, user } = await chat([call("delete_file", { path: "old.txt" }), "Gone."], {
    prepare: (user) => user.write("old.txt", "x"),
  });
  await say(page, "Clear it out");
  const dialog = page.getByRole("dialog");
  await dialog.waitFor();
  await page.reload();
  await until(() => button(dialog, "Approve").isEnabled());
  expect(await dialog.innerText()).toContain("old.txt");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Space");
  await page.getByLabel("No, do this instead").press("Enter");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  expect(await page.locator(":focus").getAttribute("aria-label")).toBe("Decide later");
  await screenshot(page, "approval");
  expect(await violations(page)).toEqual([]);

  await page.keyboard.press("Escape");
  await page.locator(".pane.waiting").getByRole("img", { name: "Waiting for you" }).waitFor();
  await screenshot(page, "waiting");
  expect(await violations(page)).toEqual([]);
  expect(user.exists("old.txt")).toBe(true);
  await button(page, "Answer").click();
  await button(dialog, "Approve").click();
  await ended(page);
  expect(user.exists("old.txt")).toBe(false);
});

test("a no can say what to do instead", async () => {
  const { page, user } = await chat([call("delete_file", { path: "old.txt" }), "Kept."], {
    prepare: (user) => user.write("old.txt", "x"),
  });
  await say(page, "Clear it out");
  await page.getByLabel("No, do this instead").fill("Archive it");
  await page.keyboard.press("Enter");
  await page.getByText("Not approved").waitFor();
  await ended(page);
  expect(user.provider.requests[1].lastText).toContain("Archive it");
  expect(user.exists("old.txt")).toBe(true);
});

test("a remembered approval is listed in Settings, where it is revoked, and the activity log has it", async () => {
  const { page, user, mori } = await chat([call("write_file", { path: "~/Projects/a.txt", content: "a" }), "Written."]);
  await say(page, "Put it in my projects");
  await page.getByLabel(/^Always allow/).check();
  await button(page, "Approve").click();
  await ended(page);
  expect(user.read("../Projects/a.txt")).toBe("a");

  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByRole("link", { name: "Activity" }).click();
  await page.getByText("approved by you").waitFor();
  await screenshot(page, "activity");
  await page.getByRole("link", { name: "Permissions" }).click();
  await button(page, /^Revoke/).waitFor();
  await screenshot(page, "permissions");
  await button(page, /^Revoke/).click();
  await until(async () => (await mori.api("GET", "/grants")).length === 0);
});

test("a spending limit asks whether to go on", async () => {
  const costly = { ...call("list_files", { path: "." }), usage: { input: 150_000, output: 50_000 } };
  const { page, user } = await chat([costly], { settings: { turnLimitDollars: 0.5 } });
  await say(page, "Spend");
  await page.getByRole("dialog", { name: "A spending limit is reached" }).waitFor();
  await button(page, "Stop here").click();
  await ended(page);
  expect(user.provider.requests).toHaveLength(1);
});

// Nothing runs here: the questions are put straight to an engine in this process.
test("the typed rung, a form and a hand-over each get their answer", async () => {
  const user = newUser({ settings: { baseUrls: noLocalServers() } });
  const server = startServer(openEngine(user.env), 0);
  afterTest(() => server.close());
  const { page } = await openUi(user, { mori: { address: addressOf(server), api: async () => ({}) } });
  async function ask(question) {
    const answer = server.agent.questions.ask(
      "none",
      { title: "A question", reason: "it is a test", rung: "each", ...question },
      new AbortController().signal,
    );
    await button(page, "1 question waits").click();
    return { answer };
  }

  const typed = await ask({
    kind: "approval",
    rung: "typed",
    word: "buy",
    effects: ["purchase"],
    detail: "One kettle\u202E, $40",
  });
  expect(await page.locator("dialog pre").innerText()).toBe("One kettle⟨U+202E⟩, $40");
  await page.getByLabel("Type “buy” to approve").fill("yes");
  await screenshot(page, "typed");
  expect(await button(page, "Approve").isEnabled()).toBe(false);
  await page.getByLabel("Type “buy” to approve").fill("Buy");
  await button(page, "Approve").click();
  expect(await typed.answer).toMatchObject({ approved: true });

  await page.getByRole("dialog").waitFor({ state: "detached" });
  const properties = {
    name: { type: "string", title: "Name" },
    seats: { type: "integer", default: 2 },
    size: { type: "string", oneOf: [{ const: "s", title: "Small" }] },
    extras: { type: "array", items: { enum: ["milk", "sugar"] } },
    urgent: { type: "boolean" },
  };
  const form = await ask({ kind: "form", detail: "Your order?", form: { properties, required: ["name"] } });
  await page.getByLabel("Name").fill("Table");
  await page.getByLabel("size").selectOption("Small");
  await page.getByLabel("sugar").check();
  await screenshot(page, "form");
  expect(await violations(page)).toEqual([]);
  await button(page, "Send answers").click();
  expect((await form.answer).values).toEqual({ name: "Table", seats: 2, size: "s", extras: ["sugar"], urgent: false });

  await page.getByRole("dialog").waitFor({ state: "detached" });
  const handover = await ask({
    kind: "handover",
    picture: { mime: "image/png", data: (await page.screenshot()).toString("base64"), mark: [0.25, 0.5] },
  });
  const [picture, mark] = await Promise.all(
    ["img", "span"].map((tag) => page.locator(`.question-picture ${tag}`).boundingBox()),
  );
  expect((mark.x + mark.width / 2 - picture.x) / picture.width).toBeCloseTo(0.25);
  await button(page, "Continue").click();
  expect(await handover.answer).toMatchObject({ approved: true });
});
