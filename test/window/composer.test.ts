import { expect, test } from "bun:test";
import { until } from "../support/cleanup.ts";
import { screenshot, violations } from "../support/ui.ts";
import { button, call, chat, ended, say, tap } from "./page.ts";

test("the Enter that confirms a composition sends nothing, and a draft outlives a reload", async () => {
  const { page, user } = await chat(["はい"]);
  const field = page.getByLabel("Message");
  await field.fill("こんにちは");
  await field.dispatchEvent("keydown", { key: "Enter", isComposing: true, bubbles: true });
  await field.dispatchEvent("compositionend");
  await field.dispatchEvent("keydown", { key: "Enter", keyCode: 229, bubbles: true });
  await field.press("Shift+Enter");
  await page.reload();
  expect(await field.inputValue()).toBe("こんにちは\n");
  expect(user.provider.requests).toEqual([]);
  await field.press("Enter");
  await page.getByText("はい").waitFor();
});

test("slash commands complete from the keyboard, and reach no model", async () => {
  const { page, user } = await chat([]);
  await page.getByLabel("Message").pressSequentially("/");
  await page.getByRole("option").first().waitFor();
  await screenshot(page, "slash");
  expect(await violations(page)).toEqual([]);
  await page.keyboard.type("usa");
  await page.keyboard.press("Tab");
  expect(await page.getByLabel("Message").inputValue()).toBe("/usage ");
  await page.keyboard.press("Enter");
  await page.locator(".notice").waitFor();
  expect(user.provider.requests).toEqual([]);
});

test("the model, stage, permissions and folder that are picked hold for the conversation", async () => {
  const { page, user, mori } = await chat([call("write_file", { path: "a.txt", content: "a" }), "No."], {
    format: "chat",
    pages: { "/v1/models": { data: [{ id: "scripted" }, { id: "other" }] } },
    prepare: (user) => user.write("Projects/Site/x", ""),
  });
  await button(page, /^Model/).click();
  await page.getByRole("menuitemradio", { name: "other" }).waitFor();
  await screenshot(page, "model-picker");
  expect(await violations(page)).toEqual([]);
  await page.getByRole("menuitemradio", { name: "other" }).click();
  await button(page, "Stage: Flow").press("Enter");
  await page.locator(":focus", { hasText: "Everyday work" }).waitFor();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await button(page, "Permissions: Ask").click();
  await page.getByRole("menuitemradio", { name: /^Safe/ }).click();

  await button(page, /^Working folder/).click();
  await page.getByLabel("Path").fill("~/Nowhere");
  await button(page, "Work in this folder").click();
  expect(await page.getByRole("alert").innerText()).toContain("does not exist");
  await page.getByLabel("Path").fill("~/Desktop");
  await button(page, "Projects").click();
  await button(page, "Site").click();
  await screenshot(page, "folder-picker");
  await button(page, "Work in this folder").click();
  await button(page, "Working folder: ~/Desktop/Projects/Site").waitFor();

  await say(page, "Write it");
  await page.getByText("Blocked", { exact: true }).waitFor();
  expect(user.provider.requests[0].model).toBe("other");
  expect(await mori.api("GET", "/sessions")).toMatchObject([
    { stage: "forge", level: "safe", cwd: user.path("Projects/Site") },
  ]);
});

test("typing mid-task steers it, Pause holds it, and Stop ends it", async () => {
  const first = tap();
  const { page, user } = await chat([
    { text: first.text, ...call("write_file", { path: "a.txt", content: "a" }) },
    { text: "Going on", hang: true },
  ]);
  await say(page, "Begin");
  first.write("Starting.");
  await page.getByText("Starting.").waitFor();
  await say(page, "Use British spelling");
  await page.getByText("Sent mid-task").waitFor();
  await button(page, "Pause").click();
  await page.getByRole("status").getByText("Paused").waitFor();
  first.end();
  await page.getByText("Queued").waitFor();
  await screenshot(page, "paused");
  expect(user.exists("a.txt")).toBe(false);

  await button(page, "Resume").click();
  await until(() => user.provider.requests.length === 2);
  expect(user.provider.requests[1].lastText).toContain("Use British spelling");
  await button(page, "Stop").click();
  await ended(page);
  expect(await page.locator(".ending-foot").innerText()).toContain("Stopped");
});

test("a message that cannot be sent goes back into the field", async () => {
  const { page } = await chat([]);
  await page.route("**/messages", (route) => route.abort());
  await say(page, "Do not lose me");
  await page.getByText("Mori is not answering").waitFor();
  expect(await page.getByLabel("Message").inputValue()).toBe("Do not lose me");
});
