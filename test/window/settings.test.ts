import { expect, test } from "bun:test";
import { until } from "../support/cleanup.ts";
import { KEY, noLocalServers, startProvider } from "../support/provider.ts";
import { openUi, screenshot, violations } from "../support/ui.ts";
import { newUser } from "../support/user.ts";
import { button, chat, say } from "./page.ts";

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

test("a first run goes from a pasted key to a reply, and a wrong key is named and not kept", async () => {
  const provider = startProvider(["Hello there."], { key: KEY });
  const user = newUser({ env: { OPENAI_BASE_URL: `${provider.url}/v1` } });
  const { page, mori } = await openUi(user);
  const paste = async (key) => {
    await page.evaluate((key) => navigator.clipboard.writeText(key), key);
    await page.getByLabel("OpenAI API key").selectText();
    await page.keyboard.press("Control+v");
  };
  await page.getByRole("radio", { name: "OpenAI" }).check();
  await screenshot(page, "first-run");
  expect(await violations(page)).toEqual([]);
  await paste("wrong-key-0123456789");
  expect(await page.getByRole("alert").innerText()).toContain("key");
  expect((await mori.api("GET", "/providers")).model).toBeNull();

  await paste(` ${KEY}\n`);
  await say(page, "Who is there, and why");
  await page.getByText("Hello there.").waitFor();
  expect(await page.content()).not.toContain(KEY);
});

test("a first run offers a local model that was found", async () => {
  const provider = startProvider(["Local hello."]);
  const { page } = await openUi(
    newUser({ settings: { baseUrls: { ...noLocalServers(), lmstudio: `${provider.url}/v1` } } }),
  );
  await button(page, "Use scripted").waitFor();
  await screenshot(page, "first-run-local");
  await button(page, "Use scripted").click();
  await say(page, "Who is there, and why");
  await page.getByText("Local hello.").waitFor();
});

test("models, keys and limits are changed in Settings, and a wrong value is refused with its cause", async () => {
  const custom = startProvider([]);
  const { page, mori } = await chat([], { page: { view: "settings/models" } });
  const saved = (values) => until(async () => Bun.deepMatch(values, await mori.api("GET", "/settings")));
  await button(page, "Set up Custom endpoint").click();
  await page.getByLabel("Address").fill(`${custom.url}/v1`);
  await page.keyboard.press("Enter");
  await page.getByText("Custom endpoint works.").waitFor();
  await button(page, /^Fast model/).click();
  await page.getByRole("group", { name: "Custom endpoint" }).getByText("scripted").click();
  await page.getByRole("switch", { name: "Smart routing" }).click();
  await saved({ fastModel: "custom/scripted", smartRouting: true });
  await screenshot(page, "models");

  await page.getByRole("link", { name: "Limits" }).click();
  await page.getByLabel("Dollars a day").fill("-1");
  await page.keyboard.press("Tab");
  await page.getByText(/not saved.*dayLimitDollars/).waitFor();
  await page.getByLabel("Dollars a day").fill("7.5");
  await page.keyboard.press("Tab");
  await saved({ dayLimitDollars: 7.5 });
  await screenshot(page, "limits");
});

test("every screen passes the accessibility check in both themes", async () => {
  const { page } = await chat([], { page: { view: "settings" } });
  await page.getByRole("heading", { name: "General" }).waitFor();
  for (const view of await page.locator("nav a").evaluateAll((links) => links.map(({ hash }) => hash))) {
    await page.evaluate((view) => location.assign(view), view);
    await page.locator(`a[href="${view}"][aria-current]`).waitFor();
    for (const colorScheme of ["dark", "light"]) {
      await page.emulateMedia({ colorScheme });
      expect([view, ...(await violations(page))]).toEqual([view]);
    }
  }
});
