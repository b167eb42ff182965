// One purchase in a small and a ten times larger shop, through `mori do -` and through @playwright/mcp, and web_fetch
// on the same pages. PLAYWRIGHT_MCP names the peer's cli.js; without it, Mori runs alone.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { shop } from "../test/browser/sites.ts";
import { refOf } from "../test/browser/support.ts";
import { cleanUp } from "../test/support/cleanup.ts";
import { startSite } from "../test/support/site.ts";
import { MORI, newUser } from "../test/support/user.ts";

const ROUNDS = 5;
const TASK = [
  ["open"],
  ["click", "Add to cart: Wool"],
  ["click", "Add to cart: Rain"],
  ["click", '"Cart"'],
  ["click", "Proceed to checkout"],
  ["type", 'textbox "Full name"'],
  ["click", "Place order"],
];

function startMori() {
  const { cwd, env } = newUser({ settings: { offline: true } });
  const child = Bun.spawn([resolve(MORI[0]), ...MORI.slice(1), "do", "--yes", "-"], { cwd, env, stdin: "pipe" });
  const reader = child.stdout.pipeThrough(new TextDecoderStream()).getReader();
  async function call(action, input) {
    child.stdin.write(`${JSON.stringify({ action, input })}\n`);
    let line = "";
    while (!line.endsWith("\n")) line += (await reader.read()).value;
    const { ok, text } = JSON.parse(line);
    if (!ok) throw new Error(text);
    return text;
  }
  return {
    call,
    act: (kind, input) => call(`browser_${kind}`, input),
    page: (text) => text,
    close: () => Promise.all([child.stdin.end(), child.exited]),
  };
}

async function startPeer(cli) {
  const user = newUser();
  const args = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  const config = user.write("peer.json", JSON.stringify({ browser: { launchOptions: { args } } }));
  const flags = ["--headless", "--no-sandbox", "--executable-path", Bun.which("chromium"), "--config", config];
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: "node", args: [cli, ...flags], cwd: user.cwd, env: user.env }),
  );
  return {
    async act(kind, { ref, ...input }) {
      const name = `browser_${kind === "open" ? "navigate" : kind}`;
      const { content, isError } = await client.callTool({ name, arguments: { ...input, target: ref } });
      if (isError) throw new Error(content[0].text);
      return content[0].text;
    },
    // It answers with the name of a snapshot file, which a model must then read. That read is not timed.
    page(text) {
      const file = /\[Snapshot\]\((.*)\)/.exec(text)?.[1];
      return file ? `${text}\n${readFileSync(user.path(file), "utf8")}` : text;
    },
    close: () => client.close(),
  };
}

/** `fewest` counts a snapshot only where the page is new, as if the model never looked at what an action did. */
async function purchase(driver, goods) {
  const site = startSite(shop("en", goods));
  const run = { open: [], click: [], type: [], tokens: 0, fewest: 0 };
  let seen = "";
  for (const [kind, words] of TASK) {
    const input =
      kind === "open" ? { url: site.url } : { ref: refOf(seen, words), ...(kind === "type" && { text: "Guest" }) };
    const began = performance.now();
    const text = await driver.act(kind, input);
    run[kind].push(performance.now() - began);
    const page = driver.page(text);
    seen += `\n${page}`;
    run.tokens += Buffer.byteLength(page) / 4;
    run.fewest += Buffer.byteLength(kind === "type" || words?.startsWith("Add") ? text : page) / 4;
  }
  if (site.at("/4").length !== 1) throw new Error("The order was not placed once.");
  return run;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const peerCli = process.env.PLAYWRIGHT_MCP;
const drivers = { Mori: startMori(), ...(peerCli && { "@playwright/mcp": await startPeer(resolve(peerCli)) }) };
const table = {};
for (const [name, driver] of Object.entries(drivers))
  table[`${name}, cold`] = { "open ms": Math.round((await purchase(driver, 0)).open[0]) };

for (const goods of [50, 500]) {
  const runs = Object.values(drivers).map(() => []);
  for (let round = 0; round < ROUNDS; round++)
    for (const [at, driver] of Object.values(drivers).entries()) runs[at].push(await purchase(driver, goods - 2));
  const rows = runs.map((each) => ({
    ...Object.fromEntries(
      ["open", "click", "type"].map((kind) => [`${kind} ms`, Math.round(median(each.flatMap((run) => run[kind])))]),
    ),
    "task ms": Math.round(
      median(each.map(({ open, click, type }) => [...open, ...click, ...type].reduce((a, b) => a + b))),
    ),
    tokens: Math.round(each.at(-1).tokens),
    "fewest tokens": Math.round(each.at(-1).fewest),
  }));
  for (const [at, name] of Object.keys(drivers).entries()) table[`${name}, ${goods} goods`] = rows[at];
  if (rows[1])
    table[`ratio, ${goods} goods`] = Object.fromEntries(
      Object.keys(rows[0]).map((key) => [key, +(rows[0][key] / rows[1][key]).toFixed(2)]),
    );
}
console.table(table);

const fetches = {};
for (const goods of [500, 5000]) {
  const pages = shop("en", goods);
  const { url } = startSite(pages);
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    const began = performance.now();
    await drivers.Mori.call("web_fetch", { url });
    times.push(performance.now() - began);
  }
  fetches[`web_fetch, ${Math.round(pages["/"].length / 1024)} KB`] = { ms: Math.round(median(times)) };
}
console.table(fetches);
await Promise.all(Object.values(drivers).map((driver) => driver.close()));
await cleanUp();
