import { expect, test } from "bun:test";
import { until } from "../support/cleanup.ts";
import { userWith } from "../support/provider.ts";
import { openUi, screenshot, violations } from "../support/ui.ts";
import { newUser } from "../support/user.ts";

const MARKUP = '<img src=x onerror="window.planted=1">';

test("cards are made, moved by drag and by keys, started and accepted", async () => {
  const user = userWith([
    { calls: [{ name: "write_file", input: { path: "menu.txt", content: "Soup" } }] },
    "Written.",
  ]);
  await user.act("add_card", { title: "Rename the scans", description: MARKUP }, user.scope({ caller: "mcp" }));
  const { page, mori } = await openUi(user, { view: "board" });
  const lane = (name) => page.getByRole("region", { name, exact: true });
  const card = (title) => page.getByRole("listitem").filter({ hasText: title });
  const holds = (name, ...titles) =>
    until(async () => String(await lane(name).locator(".ticket-title").allTextContents()) === String(titles), name);

  await page.getByRole("button", { name: "New card" }).click();
  await page.getByLabel("Title").fill("Write the menu");
  await page.getByLabel("Description").fill("Three courses, saved as menu.txt on the Desktop.");
  await page.getByRole("button", { name: "Add to Inbox" }).click();
  await mori.api("POST", "/cards", { title: "Book the hall", lane: "ready" });
  await holds("Inbox", "Rename the scans", "Write the menu");
  expect(await lane("Inbox").getByRole("button", { name: "Start" }).count()).toBe(0);

  await card("Write the menu").dragTo(card("Book the hall"), { targetPosition: { x: 20, y: 4 } });
  await holds("Ready", "Write the menu", "Book the hall");
  await page.getByRole("button", { name: "Book the hall", exact: true }).focus();
  await page.keyboard.press("Shift+ArrowUp");
  await holds("Ready", "Book the hall", "Write the menu");
  for (let step = 0; step < 3; step++) await page.keyboard.press("Shift+ArrowRight");
  await holds("Done", "Book the hall");
  await until(() => page.evaluate(() => document.activeElement.textContent === "Book the hall"));
  await page.keyboard.press("ArrowLeft");
  expect(await page.evaluate(() => document.activeElement.textContent)).toBe("Write the menu");

  await card("Write the menu").getByRole("button", { name: "Start" }).click();
  const { session } = await until(async () => (await mori.api("GET", "/cards")).find(({ lane }) => lane === "review"));
  await until(async () => (await mori.api("GET", "/settings")).deck.includes(session));
  await page.evaluate(() => location.assign("#/board"));
  await lane("Review").getByText("Verified: 1/1").waitFor();
  await mori.api("POST", "/cards", { title: "Compare the three quotes for the roof", lane: "ready" });
  await holds("Ready", "Compare the three quotes for the roof");
  await screenshot(page, "board");
  expect(await violations(page)).toEqual([]);

  await page.getByRole("button", { name: "Accept" }).click();
  await holds("Done", "Book the hall", "Write the menu");
  await page.getByRole("button", { name: "More for Rename the scans" }).click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await page.getByRole("button", { name: "Delete" }).click();
  await holds("Inbox");
  expect(await page.evaluate(() => window.planted)).toBeUndefined();
});

test("goals are made, edited, reached and deleted", async () => {
  const { page, mori } = await openUi(newUser(), { view: "goals" });
  const first = (check) => until(async () => check((await mori.api("GET", "/goals"))[0]));
  await page.getByRole("button", { name: "New goal" }).click();
  await page.getByLabel("Goal", { exact: true }).fill("Learn Welsh");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "More for Learn Welsh" }).click();
  await page.getByRole("menuitem", { name: "Edit" }).click();
  await page.getByLabel("Progress").fill("Lesson 12 of 40");
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByRole("button", { name: "Mark as reached" }).click();
  await first(({ title, status, progress }) => `${title} ${status} ${progress}` === "Learn Welsh done Lesson 12 of 40");

  await mori.api("POST", "/goals", { title: MARKUP });
  await page.getByText(MARKUP).waitFor();
  await screenshot(page, "goals");
  expect(await violations(page)).toEqual([]);
  await page.getByRole("button", { name: "More for Learn Welsh" }).click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await page.getByRole("button", { name: "Delete" }).click();
  await first(({ title }) => title === MARKUP);
  expect(await page.evaluate(() => window.planted)).toBeUndefined();
});
