import { expect, test } from "bun:test";
import { until } from "../support/cleanup.ts";
import { openUi, screenshot, violations } from "../support/ui.ts";
import { newUser } from "../support/user.ts";

test("the theme and the persona are saved, and the theme applies at once", async () => {
  const { page, mori } = await openUi(newUser(), { view: "settings/general" });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await page.getByRole("textbox", { name: "Persona" }).fill("Be brief.");
  await screenshot(page, "general");
  expect(await violations(page)).toEqual([]);
  const light = await background();

  await page.keyboard.press("Tab");
  await page.getByLabel("Theme").selectOption("dark");
  await until(async () => (await background()) !== light);
  expect(await mori.api("GET", "/settings")).toMatchObject({ theme: "dark", persona: "Be brief." });
  expect(await violations(page)).toEqual([]);
});
