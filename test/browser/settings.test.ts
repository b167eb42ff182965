import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { until } from "../support/cleanup.ts";
import { openUi, screenshot, violations } from "../support/ui.ts";
import { newUser } from "../support/user.ts";
import { buildExtension } from "./support.ts";

test("Settings takes a search key without showing it again, and leads through pairing", async () => {
  buildExtension();
  const user = newUser();
  const { page, mori } = await openUi(user, { view: "settings/web", height: 1000 });
  await page.getByLabel("Search engine").selectOption("brave");
  await page.getByLabel("API key").fill(" brave-key-123 ");
  await page.keyboard.press("Enter");
  await page.getByText("Saved.").waitFor();
  const status = await mori.api("GET", "/web");
  expect(status).toMatchObject({ engine: "brave", keys: { brave: "stored" }, headless: true });
  expect(JSON.stringify(status)).not.toContain("brave-key");

  await page.getByRole("button", { name: "Get a pairing code" }).click();
  await page.getByText(/^\d{5}(-\w{4}){4}$/).waitFor();
  expect(existsSync(join(status.extension.folder, "manifest.json"))).toBe(true);
  expect(await violations(page)).toEqual([]);
  await screenshot(page, "web");

  await page.getByRole("button", { name: "Remove" }).click();
  await until(async () => !(await mori.api("GET", "/web")).keys.brave);
});
