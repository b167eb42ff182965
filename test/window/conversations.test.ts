import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { saveEntry } from "../../src/agent/entries.ts";
import { createSession } from "../../src/agent/sessions.ts";
import { until } from "../support/cleanup.ts";
import { openUi, screenshot, violations } from "../support/ui.ts";
import { button, call, chat, ended, say, tap } from "./page.ts";

test("a conversation gets a title, and can be renamed, exported and deleted", async () => {
  const { page, mori } = await chat(["Take the train."]);
  await say(page, "Plan a trip to Kyoto");
  await ended(page);
  await button(page, "Plan a trip to Kyoto").waitFor();
  const choose = async (name) => {
    await button(page, "Conversation options").click();
    await page.getByRole("menuitem", { name }).click();
  };

  await choose("Rename");
  await page.getByLabel("Title").fill("Kyoto");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Kyoto", exact: true }).waitFor();

  const download = page.waitForEvent("download");
  await choose("Export as Markdown");
  expect((await download).suggestedFilename()).toBe("Kyoto.md");
  expect(readFileSync(await (await download).path(), "utf8")).toContain("Take the train.");

  await choose("Delete");
  await button(page, "Delete").click();
  await page.getByText("What shall we get done?").waitFor();
  expect(await mori.api("GET", "/sessions")).toEqual([]);
});

test("a long conversation opens at its end, pages back in place, and a search goes to an old message", async () => {
  const { page } = await chat([], {
    prepare(user) {
      const { host } = user.engine();
      const { id } = createSession(host, { title: "Long one" });
      host.db.transaction(() => {
        for (let i = 0; i < 300; i++) {
          saveEntry(host, id, `t${i}`, { kind: "user", text: `Question ${i}${i === 20 ? " about marmalade" : ""}` });
          saveEntry(host, id, `t${i}`, {
            kind: "assistant",
            model: "m",
            parts: [{ type: "text", text: `Answer ${i}` }],
          });
        }
      });
    },
  });
  const inView = (text) =>
    until(async () => {
      const box = await page.getByText(text, { exact: true }).boundingBox();
      return box.y > 40 && box.y < 700;
    });
  await button(page, "Long one").click();
  await inView("Answer 299");
  expect(await page.locator(".said").count()).toBe(30);
  await page.locator(".transcript-scroll").evaluate((scroller) => scroller.scrollTo(0, 0));
  await page.getByText("Question 240").waitFor();
  await inView("Question 270");

  await page.keyboard.press("Control+k");
  await page.keyboard.type("marmal");
  await page.getByRole("option", { name: /marmalade/ }).waitFor();
  await screenshot(page, "search");
  expect(await violations(page)).toEqual([]);
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await inView("Question 20 about marmalade");
  await button(page, "Go to the latest").click();
  await inView("Answer 299");
});

test("six panes each run their own turn, a waiting one is marked, and the layout outlives a restart", async () => {
  const replies = Array.from({ length: 6 }, tap);
  const { page, user, mori } = await chat(
    ({ lastText }) => {
      if (lastText.includes("Continue")) return "Going on.";
      const number = Number(/Job (\d)/.exec(lastText)[1]);
      return { text: replies[number].text, ...(number === 2 && call("delete_file", { path: "old.txt" })) };
    },
    { prepare: (user) => user.write("old.txt", "x"), page: { width: 1500, height: 900 } },
  );
  const pane = (number) => page.locator(".pane").nth(number);
  for (const [number, reply] of replies.entries()) {
    if (number > 0) await page.keyboard.press("Control+\\");
    await say(pane(number), `Job ${number}`);
    reply.write(`Working on ${number}.`);
    await pane(number).getByText(`Working on ${number}.`).waitFor();
  }
  expect(await button(pane(0), "Add a pane").isEnabled()).toBe(false);

  replies[2].end();
  await pane(2).getByRole("img", { name: "Waiting for you" }).waitFor();
  expect(await page.getByRole("dialog").count()).toBe(0);
  await button(pane(1), "Stop").click();
  await ended(pane(1));
  expect(await button(page, "Stop").count()).toBe(5);
  await screenshot(page, "deck");
  expect(await violations(page)).toEqual([]);

  await button(pane(4), "Close this pane").click();
  await until(async () => (await mori.api("GET", "/settings")).deck.length === 5);
  mori.child.kill();
  await mori.done;
  const again = (await openUi(user)).page;
  await until(async () => (await again.locator(".bubble").count()) === 5);
  expect(await again.locator(".pane h2").allInnerTexts()).toEqual(["Job 0", "Job 1", "Job 2", "Job 3", "Job 5"]);
  expect(await again.getByText("Mori was closed before this was finished").count()).toBe(4);

  await button(again, "New conversation").click();
  await again.getByText(/^Unfinished: Job/).waitFor();
  await button(again, "Continue").click();
  await again.locator(".bubble", { hasText: "Continue" }).waitFor();
});

test("at phone width the sidebar is a drawer, and nothing spills sideways", async () => {
  const wide = `| ${"column | ".repeat(12)}\n|${"-|".repeat(12)}\n\n\`\`\`\n${"x".repeat(200)}\n\`\`\`\n\n${"y".repeat(200)}`;
  const { page } = await chat([wide], { page: { width: 360, height: 700, theme: "dark" } });
  await say(page, "Something wide");
  await page.getByText("y".repeat(200)).waitFor();
  await ended(page);
  expect(await page.locator(".transcript-scroll").evaluate((e) => e.scrollWidth - e.clientWidth)).toBe(0);
  expect(await violations(page)).toEqual([]);
  await button(page, "Show the sidebar").click();
  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByRole("heading", { name: "General" }).waitFor();
  expect(await page.getByRole("navigation", { name: "Mori" }).isVisible()).toBe(false);
});
