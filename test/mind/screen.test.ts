import { expect, test } from "bun:test";
import { call } from "../support/conversation.ts";
import { userWith } from "../support/provider.ts";
import { openUi, screenshot, violations } from "../support/ui.ts";

test("the Memory screen shows where each item came from, and edits and deletes it", async () => {
  const user = userWith([
    call("remember", { text: "I prefer metric units" }),
    call("write_file", { path: "list.md", content: "x" }),
    "Finished.",
  ]);
  await user.mori("run", "Write the packing list, and remember my units");
  const { page, mori } = await openUi(user, { view: "memory" });
  const row = (text) => page.locator(".row", { hasText: text });
  const fill = async (text) => {
    await page.getByRole("dialog").getByRole("textbox").fill(text);
    await page.getByRole("button", { name: "Save", exact: true }).click();
    await page.getByRole("dialog").waitFor({ state: "detached" });
  };
  expect(await row("metric units").innerText()).toMatch(/Saved on request in\s+Write the packing list/);

  await page.getByRole("button", { name: "New fact" }).click();
  await fill("<b>My desk</b> faces north");
  await row("metric units").getByRole("button", { name: "Edit" }).click();
  await fill("I prefer imperial units");
  await page.getByRole("button", { name: "Save as a skill" }).click();
  await fill("packing-list");
  await row("packing-list").waitFor();
  await screenshot(page, "memory");
  expect(await violations(page)).toEqual([]);

  await row("<b>My desk</b>").getByRole("button", { name: "Forget" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Forget" }).click();
  await row("My desk").waitFor({ state: "detached" });
  expect(await mori.api("GET", "/memories")).toMatchObject([
    { text: "I prefer imperial units", was: "I prefer metric units" },
  ]);
});
