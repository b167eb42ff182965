import { expect, test } from "bun:test";
import { join } from "node:path";
import { claudeDesktopPath } from "../../src/mcp/pasted.ts";
import { until } from "../support/cleanup.ts";
import { userWith } from "../support/provider.ts";
import { openUi, screenshot, violations } from "../support/ui.ts";
import { newUser } from "../support/user.ts";
import { configure, EVERYTHING, isRunning, local, remote, serverWhen } from "./support.ts";

const MARKUP = '<img src=x onerror="window.planted=1">';

async function open(user, height) {
  const { page, mori } = await openUi(user, { view: "settings/connections", height });
  const press = (name) => page.getByRole("button", { name, exact: true }).last().click();
  const shows = (name, status) => page.getByRole("article", { name }).getByRole("img", { name: status }).waitFor();
  return { page, mori, press, shows };
}

test("adding a server shows its whole command first, and declining starts nothing", async () => {
  const user = newUser();
  const one = local(user, {}, { env: { NODE_OPTIONS: "--no-warnings" } });
  one.args.push(`${"long ".repeat(100)}end`);
  const { page, press, shows } = await open(user);
  await press("Add a server");
  await page.getByLabel("Name").fill("notes");
  await page.getByLabel("Config").fill('{"command":');
  await press("Continue");
  await page.getByText("line 1").waitFor();
  await page.getByLabel("Config").fill(JSON.stringify(one));
  await screenshot(page, "connections-add");
  await press("Continue");
  const shown = await page.getByRole("dialog", { name: "Start this server?" }).locator("pre").textContent();
  for (const part of [one.command, ...one.args, "NODE_OPTIONS=--no-warnings"]) expect(shown).toContain(part);
  await screenshot(page, "connections-review");
  await press("Cancel");
  expect([user.exists(join(user.data, "mcp.json")), one.pids()]).toEqual([false, []]);

  await press("Continue");
  await press("Add and start");
  await shows("notes", "Ready");
  await page.getByText("change, echo, wipe").waitFor();
  await page.getByRole("switch", { name: "Use notes" }).click();
  await shows("notes", "Disabled");
  await until(() => !isRunning(one.pids()[0]));
  await press("More for notes");
  await page.getByRole("menuitem", { name: "Remove" }).click();
  await press("Remove");
  await page.getByText("No servers yet").waitFor();
  expect(one.pids()).toHaveLength(1);
});

test("servers come over from Claude Desktop, each with its status, and its words stay text", async () => {
  const user = newUser();
  const mine = local(user, { tools: [{ name: MARKUP }] });
  configure(user, { mine });
  const mcpServers = {
    mine: { command: "other" },
    everything: EVERYTHING,
    postgres: { command: "sh", args: ["-c", 'echo "No database at $0" >&2; exit 1', MARKUP] },
    tickets: { url: remote({ guard: () => new Response(null, { status: 401 }) }).url },
    wrong: {},
  };
  user.write(claudeDesktopPath({ userHome: user.home, env: user.env }), JSON.stringify({ mcpServers, theme: "dark" }));
  const { page, press, shows } = await open(user, 1100);
  await press("Import from Claude Desktop");
  await page.getByRole("dialog", { name: "Start these 3 servers?" }).getByText("Already here").waitFor();
  await press("Add and start");

  await Promise.all([shows("everything", "Ready"), shows("mine", "Ready"), shows("postgres", "Error")]);
  await page.getByText("The server exited with code 1.").waitFor();
  await page.getByText(`No database at ${MARKUP}`).waitFor();
  await page.getByRole("button", { name: "Sign in" }).waitFor();
  await page.getByRole("button", { name: /everything \d+ tools/ }).click();
  await page.getByRole("listitem").getByText("get-sum").waitFor();
  await screenshot(page, "connections");
  expect(await violations(page)).toEqual([]);
  expect(await page.evaluate(() => window.planted)).toBeUndefined();
  expect(mine.pids()).toHaveLength(1);
});

test("Mori's own server is turned on, and its token is copied without being shown", async () => {
  const user = newUser();
  const file = user.write(join(user.data, "mcp-server.json"), '{"port": 0}');
  const { page, mori, press } = await open(user, 1100);
  const copied = async (name) => {
    await press(name);
    await page.getByRole("button", { name }).waitFor({ state: "detached" });
    return page.evaluate(() => navigator.clipboard.readText());
  };
  await page.getByRole("switch", { name: "Serve MCP" }).click();
  expect(await copied("Copy the token")).toBe(JSON.parse(user.read(file)).token);
  const [{ token }, { url }] = [JSON.parse(user.read(file)), await mori.api("GET", "/mcp-server")];
  expect(await copied("Copy the command")).toBe(
    `claude mcp add --transport http mori ${url} --header "Authorization: Bearer ${token}"`,
  );
  expect(await page.content()).not.toContain(token);
  await screenshot(page, "connections-server");
  expect(await violations(page)).toEqual([]);

  await page.getByLabel("Shared folders").fill(" ~/Projects \n\n");
  await page.getByLabel("Shared folders").blur();
  await until(async () => String((await mori.api("GET", "/mcp-server")).folders) === join(user.home, "Projects"));
});

test("a server's form is filled in the conversation", async () => {
  const user = userWith([{ calls: [{ name: "mcp__all__trigger-elicitation-request" }] }, "Thanks."], {
    settings: { smartRouting: false, learning: false },
  });
  configure(user, { all: EVERYTHING });
  const { page, mori } = await openUi(user);
  await serverWhen(mori, "all");
  await page
    .getByRole("main")
    .getByRole("textbox")
    .or(page.getByRole("main").getByRole("combobox"))
    .first()
    .fill("Ask me with the tool");
  await page.keyboard.press("Enter");
  const [{ id }] = await until(
    async () => (await mori.api("GET", "/questions")).length > 0 && mori.api("GET", "/questions"),
  );
  await mori.api("POST", `/questions/${id}`, { approved: true });
  const name = page.getByRole("textbox", { name: /^String\W*$/ });
  await name.fill("Moss");
  await screenshot(page, "connections-form");
  // A question takes no answer in its first moments.
  await page.getByRole("button", { name: "Send answers", disabled: false }).waitFor();
  await name.press("Enter");
  await page.getByText("Thanks.").waitFor();
  expect(user.provider.requests[1].lastText).toContain("Moss");
});
