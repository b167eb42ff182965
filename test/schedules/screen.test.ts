import { expect, test } from "bun:test";
import { until } from "../support/cleanup.ts";
import { call } from "../support/conversation.ts";
import { userWith } from "../support/provider.ts";
import { openUi, screenshot, stubDesktop, violations } from "../support/ui.ts";

const MARKUP = '<img src=x onerror="window.planted=1">';

test("a job is made, run, read, edited, paused and deleted on the screen", async () => {
  const user = userWith([
    call("write_file", { path: "sales.txt", content: "12" }),
    "Written.",
    { status: 401, error: "invalid x-api-key" },
    call("delete_file", { path: "sales.txt" }),
  ]);
  stubDesktop(user);
  const { page, mori } = await openUi(user, { view: "schedules" });
  const button = (name) => page.getByRole("button", { name, exact: true });
  const first = async () => (await mori.api("GET", "/schedules"))[0];
  async function choose(item) {
    await button("More for Sales report").click();
    await page.getByRole("menuitem", { name: item }).click();
  }
  async function look(name) {
    await screenshot(page, name);
    expect(await violations(page)).toEqual([]);
  }

  await button("New job").click();
  await page.getByLabel("Task").fill("Sum up last week's sales, and mail the figures to Sales.");
  await page.getByLabel("Repeat").selectOption("cron");
  await page.getByLabel("Cron").fill("0 25 * * *");
  await page.getByText("Invalid value for hour: 25").waitFor();
  await page.getByLabel("Repeat").selectOption("weekly");
  await page.getByLabel("Time zone").selectOption("Europe/Berlin");
  await page.getByLabel("At", { exact: true }).fill("08:30");
  await page.getByLabel("May send without asking to").fill("sales@example.com, telegram");
  await page.getByLabel("Name").fill("Sales report");
  await page.getByText("At 08:30, only on Monday (Europe/Berlin)").waitFor();
  await look("schedules-editor");
  await button("Schedule").click();
  await page.getByText("May send to sales@example.com, telegram").waitFor();

  await choose("Run now");
  await page.getByText("1 run ·").waitFor();
  await choose("Run now");
  await page.getByText("It paused itself").waitFor();
  await mori.api("POST", "/schedules", { prompt: MARKUP, reminder: true, in: "3 days" });
  const { id } = await mori.api("POST", "/schedules", { prompt: "Clear out old exports", every: "2 weeks" });
  await mori.api("POST", `/schedules/${id}/run`);
  await button("Answer").waitFor();
  await look("schedules");

  await button("History of Sales report").click();
  await page.getByText("Verified: 1/1").waitFor();
  await look("schedules-history");
  await page.keyboard.press("Escape");

  await button("Resume Sales report").click();
  await button("Pause Sales report").waitFor();
  const { next } = await first();
  await choose("Edit");
  expect(await page.getByLabel("At", { exact: true }).inputValue()).toBe("08:30");
  await page.getByLabel("May send without asking to").fill("");
  await button("Save").click();
  await until(async () => (await mori.api("GET", "/grants")).length === 0);
  expect(await first()).toMatchObject({ next, paused: false });
  await button("Pause Sales report").click();
  await button("Resume Sales report").waitFor();
  await choose("Delete");
  await button("Delete").click();
  await until(async () => (await first()).reminder);
  expect(await page.evaluate(() => window.planted)).toBeUndefined();
});
