import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { until } from "../support/cleanup.ts";
import { screenshot, stubDesktop, violations } from "../support/ui.ts";
import { button, call, chat, ended, say, tap } from "./page.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

test("a reply streams as Markdown, with folded reasoning, highlighted code that copies, and a meter", async () => {
  const reply = tap();
  const usage = { input: 4000, output: 500, cacheRead: 3000 };
  const { page } = await chat([{ reasoning: "Weighing the two.", text: reply.text, usage }]);
  await page.getByText("What shall we get done?").waitFor();
  await screenshot(page, "new");
  expect(await violations(page)).toEqual([]);
  await say(page, "Compare them");
  reply.write(
    "## Two ways\n\nUse **a loop** &amp; `map`, as [the guide](https://example.com/) says:\n\n```js\nconst total",
  );
  await page.locator(".hljs-keyword", { hasText: "const" }).waitFor();
  reply.write(
    ' = sum("a", 2);\n```\n\n| Way | Time |\n|---|--:|\n| loop | 3 |\n| map | 12 |\n\n1. First\n2. Second\n   - inner\n\n> Done',
  );
  reply.end();
  await ended(page);
  await page.locator("blockquote", { hasText: "Done" }).waitFor();

  expect(await page.locator(".markdown p").first().innerText()).toBe("Use a loop & map, as the guide says:");
  expect(await page.getByRole("cell").allInnerTexts()).toEqual(["loop", "3", "map", "12"]);
  expect(await page.getByText("Weighing the two.").count()).toBe(0);
  await page.getByText("Reasoning", { exact: true }).click();
  await page.getByText("Weighing the two.").waitFor();
  await button(page, "Copy code").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('const total = sum("a", 2);');

  await button(page, /^Usage: 4.5K tokens, 75% cached, \$0\.0[1-9]/).click();
  await page.getByText(/^4.5K of \S+ \(\d+%\)$/).waitFor();
  await screenshot(page, "markdown");
  expect(await violations(page)).toEqual([]);
});

test("a turn shows its plan, its calls, a diff, the verdict and its files, and can be undone and redone", async () => {
  const steps = ["Fix the notes", "Write the script"];
  const { page, user, prepared } = await chat(
    [
      {
        calls: [
          { name: "update_plan", input: { steps } },
          { name: "read_file", input: { path: "missing.txt" } },
        ],
      },
      call("edit_file", { path: "notes.txt", old_text: "teh", new_text: "the" }),
      {
        calls: [
          { name: "write_file", input: { path: "go.sh", content: "echo hi\n" } },
          { name: "update_plan", input: { steps, done: 2 } },
        ],
      },
      "Both are ready.",
    ],
    { prepare: (user) => user.write("notes.txt", "one\nteh end\n") && stubDesktop(user) },
  );
  await say(page, "Fix my notes");
  await page.getByText("Verified: 2/2 changes confirmed on disk.").click();
  expect(await page.getByRole("list", { name: "What was checked" }).innerText()).toContain(
    "~/Desktop/notes.txt content matches",
  );
  expect(await page.locator(".diff :is(.removed, .added)").allTextContents()).toEqual(["-teh end", "+the end"]);
  expect(await page.locator(".plan").allInnerTexts()).toEqual([expect.stringContaining("2 of 2")]);
  await page.locator("summary", { hasText: "Failed" }).click();
  await page.getByText(/There is no .*missing.txt/).waitFor();
  await screenshot(page, "turn");
  expect(await violations(page)).toEqual([]);

  await button(page, "Open notes.txt").click();
  await until(() => prepared.opened().length === 1);
  await button(page, "Open go.sh").click();
  await page.getByText("could run it").waitFor();
  expect(prepared.opened()).toEqual([user.path("notes.txt"), user.cwd]);

  await button(page, "Review").click();
  await page.getByRole("dialog").locator(".added", { hasText: "echo hi" }).waitFor();
  await screenshot(page, "review");
  await page.keyboard.press("Escape");
  await button(page, "Undo").click();
  await button(page, "Redo").waitFor();
  expect([user.read("notes.txt"), user.exists("go.sh")]).toEqual(["one\nteh end\n", false]);
  await button(page, "Redo").click();
  await button(page, "Undo").waitFor();
  expect(user.read("notes.txt")).toBe("one\nthe end\n");
});

test("a subtask's own steps and a command's live output show inside their cards", async () => {
  const command = "echo started; while [ ! -e go ]; do sleep 0.05; done";
  const { page, user } = await chat([
    call("run_subtask", { task: "Wait for go" }),
    call("run_command", { command }),
    "It came.",
    "Over.",
  ]);
  await say(page, "Delegate it");
  await page.locator(".subtask .tool-output pre", { hasText: "started" }).waitFor();
  await screenshot(page, "subtask");
  await page.reload();
  await page.locator(".subtask .tool-output pre", { hasText: "started" }).waitFor();
  user.write("go", "");
  await ended(page);
  await page.reload();
  await page.getByText("Subtask: Wait for go").click();
  await page.locator(".subtask").getByText("It came.").waitFor();
});

test("an error says what to do, and retry and edit replace the turn", async () => {
  const { page, user } = await chat([{ status: 401, error: "invalid x-api-key" }, "First answer", "Second answer"]);
  await say(page, "Tell me one thing");
  expect(await page.getByRole("alert").innerText()).toMatch(/key[\s\S]*Open Settings/);
  await screenshot(page, "error");
  await button(page, "Try again").click();
  await page.getByText("First answer").waitFor();
  expect(await page.getByRole("alert").count()).toBe(0);

  await button(page, "Edit and resend").click();
  await page.getByLabel("Your message").fill("Tell me another");
  await button(page, "Resend").click();
  await page.getByText("Second answer").waitFor();
  expect(await page.locator(".bubble").allInnerTexts()).toEqual(["Tell me another"]);
  expect(user.provider.requests.at(-1).raw).not.toContain("First answer");
});

test("files are attached by button, drop and paste, and never overwrite each other", async () => {
  const { page, user } = await chat(["Seen."]);
  const give = (type, name, data) =>
    page.getByLabel("Message").evaluate(
      (field, [type, name, data]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.fromBase64(data)], name));
        const init = { bubbles: true, cancelable: true, dataTransfer: transfer, clipboardData: transfer };
        field.dispatchEvent(type === "drop" ? new DragEvent(type, init) : new ClipboardEvent(type, init));
      },
      [type, name, data],
    );
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Attach files").click();
  await (await chooser).setFiles(user.write("a.txt", "chosen"));
  await button(page, "Remove a.txt").waitFor();
  await give("drop", "a.txt", btoa("dropped"));
  await give("drop", "../up.txt", btoa("up"));
  await give("paste", "image.png", PIXEL);
  await button(page, "Remove .._up.txt").click();
  await button(page, "Remove image.png").waitFor();
  await button(page, "Remove a 2.txt").waitFor();
  await screenshot(page, "attachments");
  await say(page, "Look at these");
  await ended(page);

  const folder = join(user.home, "Mori/Attachments");
  expect(readdirSync(folder).sort()).toEqual([".._up.txt", "a 2.txt", "a.txt", "image.png"]);
  expect([user.read(join(folder, "a.txt")), user.read(join(folder, "a 2.txt"))]).toEqual(["chosen", "dropped"]);
  const { raw } = user.provider.requests[0];
  expect([raw.includes("a 2.txt"), raw.includes("up.txt"), raw.includes('"type":"image"')]).toEqual([
    true,
    false,
    true,
  ]);
});

test("the view follows a stream until it is scrolled up, however little", async () => {
  const reply = tap();
  const { page } = await chat([{ text: reply.text }]);
  const view = () =>
    page
      .locator(".transcript-scroll")
      .evaluate((e) => ({ top: e.scrollTop, below: e.scrollHeight - e.clientHeight - e.scrollTop }));
  const more = async (mark) => {
    reply.write(`${"A line.\n\n".repeat(40)}${mark}\n\n`);
    await page.getByText(mark).waitFor();
  };
  await say(page, "Go on and on");
  await more("first mark");
  await until(async () => (await view()).below < 1);

  await page.mouse.move(700, 300);
  await page.mouse.wheel(0, -4);
  await button(page, "Go to the latest").waitFor();
  const { top } = await view();
  await more("second mark");
  expect((await view()).top).toBe(top);

  await button(page, "Go to the latest").click();
  await more("third mark");
  await until(async () => (await view()).below < 1);
});

test("a dropped stream, and a reload, in the middle of a reply lose nothing and double nothing", async () => {
  const reply = tap();
  const { page } = await chat([{ text: reply.text }]);
  const words = Array.from({ length: 300 }, (_, i) => `w${i} `);
  const shows = (count) =>
    until(
      async () => (await page.locator(".reply .markdown").innerText()).trim() === words.slice(0, count).join("").trim(),
    );
  await say(page, "Count");
  for (const word of words.slice(0, 100)) reply.write(word);
  await shows(100);

  await page.route("**/api/events*", (route) => route.abort());
  await page.evaluate(() => window.stop());
  await page.getByText("The connection to Mori is lost").waitFor();
  for (const word of words.slice(100, 200)) reply.write(word);
  await page.unrouteAll();
  await shows(200);

  const reloaded = page.reload();
  for (const word of words.slice(200)) {
    reply.write(word);
    await Bun.sleep(5);
  }
  await reloaded;
  await shows(300);
  reply.end();
  await ended(page);
  await shows(300);
});
