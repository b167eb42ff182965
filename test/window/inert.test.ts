import { expect, test } from "bun:test";
import { chmodSync, symlinkSync } from "node:fs";
import { until } from "../support/cleanup.ts";
import { startProvider } from "../support/provider.ts";
import { stubDesktop } from "../support/ui.ts";
import { newUser } from "../support/user.ts";
import { button, call, chat, ended, say } from "./page.ts";

const MARKUP = `<img class=marker src=x onerror="window.flag=1"><script>window.flag=1</script>`;

test("markup from the person, a model or a tool stays text in every view, and rendering fetches nothing", async () => {
  const stranger = startProvider([]);
  const reply = [
    MARKUP,
    `<pre>${MARKUP}</pre> &lt;b class=marker&gt; <link rel=stylesheet href="${stranger.url}/css">`,
    `![inline](${stranger.url}/a.png) ![reference][r] [script](javascript:window.flag=1) [file](file:///etc/hosts)`,
    `[r]: ${stranger.url}/b.png`,
    `\`\`\`html\n${MARKUP}\n\`\`\``,
    `| ${MARKUP} |\n|-|\n| ${MARKUP} |`,
    `${">".repeat(5000)} deep`,
    "The end.",
  ].join("\n\n");
  const name = "<img class=marker src=x>.txt";
  const { page } = await chat([
    { reasoning: MARKUP, ...call("write_file", { path: name, content: MARKUP }) },
    call("read_file", { path: name }),
    call("delete_file", { path: name }),
    reply,
  ]);
  const isInert = async () =>
    expect(await page.evaluate(() => [window.flag, document.querySelector(".marker")])).toEqual([undefined, null]);
  await say(page, MARKUP);
  await page.getByRole("dialog").waitFor();
  await isInert();
  await button(page, "Decline").click();
  await page.getByText("The end.").waitFor();
  await ended(page);
  await page.locator("details:not([open]) > summary").evaluateAll((all) => all.map((summary) => summary.click()));
  await page.locator(".tool-output", { hasText: MARKUP }).waitFor();
  await isInert();
  expect(await page.locator(".markdown a").evaluateAll((links) => links.map(({ href }) => href))).toEqual([
    expect.stringContaining(`${stranger.url}/css`),
    `${stranger.url}/a.png`,
    `${stranger.url}/b.png`,
  ]);

  await page.keyboard.press("Control+k");
  await page.keyboard.type("marker");
  await page.getByRole("option").nth(2).waitFor();
  await isInert();
  await page.keyboard.press("Escape");
  await page.goto(`${new URL(page.url()).origin}/#/settings/activity`);
  await page.locator(".row", { hasText: name }).first().waitFor();
  await isInert();
  expect(stranger.visits).toEqual([]);
});

test("the page talks only to its own origin, whatever its address names, and an address works once", async () => {
  const stranger = startProvider([]);
  const { page, mori } = await chat(["Here."]);
  const named = ["api", "url", "server", "gatewayUrl"].map((name) => `${name}=${stranger.url}`).join("&");
  const origins = new Set();
  page.on("request", (request) => request.url().startsWith("http") && origins.add(new URL(request.url()).origin));
  await page.goto(`${mori.url}/?${named}#${named}`);
  await say(page, "Anyone there");
  await ended(page);
  expect([[...origins], stranger.visits]).toEqual([[mori.url], []]);
  expect((await fetch(mori.url)).headers.get("content-security-policy")).toContain(
    "default-src 'none'; script-src 'self';",
  );

  const other = await page.context().browser().newPage();
  await other.goto(mori.address);
  await other.getByText("This page is not signed in").waitFor();
});

test("the opener gets web and mail links, and no other kind", async () => {
  const user = newUser();
  const desktop = stubDesktop(user);
  const mori = await user.serve();
  for (const url of [
    "file:///etc/hosts",
    "javascript:1",
    " ssh://host",
    "smb://host/share",
    "ms-msdt:x",
    "--help",
    "/bin/sh",
    "ht\ttp",
  ])
    expect((await mori.request("POST", "/open", { url })).status).toBe(400);
  await mori.api("POST", "/open", { url: "HTTPS://example.com/a b?$(x)" });
  await mori.api("POST", "/open", { url: "mailto:a@example.com?subject=Hi&attach=/etc/hosts" });
  expect(desktop.opened()).toEqual(["https://example.com/a%20b?$(x)", "mailto:a@example.com?subject=Hi"]);
});

test("a program or a script is shown in its folder and never opened, even through a link", async () => {
  const user = newUser();
  const desktop = stubDesktop(user);
  const mori = await user.serve();
  const paths = ["a.sh", "a.desktop", "a.EXE", "a.js", "plain"].map((name) => user.write(name, "x"));
  chmodSync(paths[4], 0o755);
  symlinkSync(paths[1], user.path("report.pdf"));
  for (const path of [...paths, user.path("report.pdf")])
    expect(await mori.api("POST", "/files/open", { path })).toEqual({ opened: false });
  expect(desktop.opened()).toEqual(Array(6).fill(user.cwd));
  expect(mori.api("POST", "/files/open", { path: user.path("gone.txt") })).rejects.toThrow(/400.*no such file/);
});

test("work that nobody is looking at raises a notification when it needs an answer and when it ends", async () => {
  const { page, mori, prepared } = await chat(["Seen.", call("delete_file", { path: "old.txt" }), "Gone."], {
    prepare: (user) => user.write("old.txt", "x") && stubDesktop(user),
  });
  const { id: watched } = await mori.api("POST", "/sessions", { title: "Watched" });
  const reported = page.waitForResponse(
    (response) => response.url().endsWith("/attention") && response.request().postData().includes(watched),
  );
  await button(page, "Watched").click();
  await reported;
  await say(page, "Go");
  await ended(page);

  const { id } = await mori.api("POST", "/sessions", { title: "--Elsewhere" });
  await mori.api("POST", `/sessions/${id}/messages`, { text: "Clear it out" });
  await button(page, "1 question waits").click();
  await button(page, "Approve").click();
  await until(() => prepared.notified().length >= 2);
  expect(prepared.notified()).toEqual([
    ["--Elsewhere", expect.stringMatching(/^Needs your answer: .*old.txt/)],
    ["--Elsewhere", expect.stringMatching(/^Finished/)],
  ]);
});
