import { beforeAll, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { readCode, sign } from "../../src/actions/browser/extension/handshake.ts";
import { afterTest, until } from "../support/cleanup.ts";
import { userWith } from "../support/provider.ts";
import { startSite } from "../support/site.ts";
import { DENO, MORI, newUser } from "../support/user.ts";
import { portal, shop, webmail } from "./sites.ts";
import { acting, buildExtension, fetchInvoices, refOf, SETTINGS } from "./support.ts";

const ORIGIN = `chrome-extension://${"a".repeat(32)}`;

beforeAll(buildExtension);

/** The user's own Chrome. `visit` works it as they would, and lets go again, so that Mori is alone in it. */
async function startChrome(user, extension) {
  const profile = join(user.root, "chrome");
  const flags = [
    ..."--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update --disable-sync --remote-debugging-port=0".split(
      " ",
    ),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    `--user-data-dir=${profile}`,
    `--load-extension=${extension}`,
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ];
  const child = Bun.spawn(["chromium", ...flags, "about:blank"], { env: user.env, stdout: "ignore", stderr: "ignore" });
  const address = join(profile, "DevToolsActivePort");
  const port = await until(() => existsSync(address) && Number.parseInt(readFileSync(address, "utf8"), 10));
  async function visit(work) {
    const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`, { noDefaults: true });
    try {
      return await work(browser.contexts()[0]);
    } finally {
      await browser.close();
    }
  }
  afterTest(async () => {
    await visit(async (context) => (await context.browser().newBrowserCDPSession()).send("Browser.close")).catch(() =>
      child.kill(),
    );
    await child.exited;
  });
  return visit;
}

const workerOf = (context) =>
  until(() => context.serviceWorkers().find((each) => each.url().endsWith("/background.js")));

/** Takes Mori's port without its key and gives an order. Returns the keys of all that the extension said. */
async function impersonate(port) {
  const { promise, resolve } = Promise.withResolvers();
  const heard = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port,
    fetch: (request, server) => void server.upgrade(request),
    websocket: {
      open(socket) {
        for (const message of [{ nonce: "n" }, { proof: "guess" }, { id: 1, method: "Browser.getVersion" }])
          socket.send(JSON.stringify(message));
      },
      message: (_, text) => void heard.push(Object.keys(JSON.parse(text))),
      close: resolve,
    },
  });
  await promise;
  server.stop(true);
  return heard;
}

test("once paired, the same driver works in the user's Chrome, with their logins, in tabs that are marked", async () => {
  const router = startSite({
    "/": "Router settings",
    "/frame": `<button onclick="this.textContent = 'Pressed'">Framed</button>`,
  });
  const lure = webmail(
    `</section><a target="_blank" href="${router.url}">Lure</a><iframe src="http://localhost:${router.port}/frame"></iframe>`,
  );
  const [invoices, store, mail] = [portal(), shop("en"), lure].map(startSite);
  const seen = {};
  const user = userWith(
    acting(function* () {
      yield* fetchInvoices(yield ["browser_open", { url: invoices.url }], [1, 2, 3, 4]);
      const inbox = yield ["browser_open", { url: mail.url }];
      seen.upload = yield ["browser_upload", { ref: refOf(inbox, "Attachment"), path: "notes.txt" }];
      seen.frame = yield ["browser_click", { ref: refOf(inbox, "Framed") }];
      seen.lure = yield ["browser_click", { ref: refOf(inbox, "Lure") }];
      const home = yield ["browser_open", { url: store.url }];
      yield ["browser_click", { ref: refOf(home, "Wool") }];
      const checkout = yield ["browser_open", { url: `${store.url}/3` }];
      seen.pay = yield ["browser_click", { ref: refOf(checkout, "Place order") }];
      seen.tabs = yield ["browser_tabs", {}];
      return "Stopped at the pay button.";
    }),
    { settings: SETTINGS },
  );
  user.write("notes.txt", "private");
  let mori = await user.serve();
  const state = async () => (await mori.api("GET", "/web")).extension.state;
  const { code, folder } = await mori.api("POST", "/web/extension");
  const visit = await startChrome(user, folder);
  await visit(async (context) => {
    const page = await context.newPage();
    await page.goto((await workerOf(context)).url().replace("background.js", "popup.html"));
    await page.getByLabel("Pairing code").fill(code.replace(/.$/, (last) => (last === "A" ? "B" : "A")));
    await page.getByRole("button", { name: "Pair", exact: true }).click();
    await page.getByText("did not take that code").waitFor();
    if (process.env.MORI_SHOTS) await page.screenshot({ path: join(process.env.MORI_SHOTS, "extension.png") });
    await page.getByLabel("Pairing code").fill(` ${code.toLowerCase()} `);
    await page.getByRole("button", { name: "Pair", exact: true }).click();
    await page.getByText("Connected.").waitFor();
    await page.goto(`${invoices.url}/login`);
    await page.getByLabel("Code").fill("246810");
    await page.getByLabel("Code").press("Enter");
    await page.getByText("Invoices").waitFor();
  });

  mori.child.kill();
  await mori.done;
  expect(await impersonate(readCode(code).port)).toEqual([["nonce", "proof"]]);
  mori = await user.serve();
  await until(async () => (await state()) === "connected");
  const { id } = await mori.api("POST", "/sessions", {});
  const stream = await mori.listen();
  await mori.api("POST", `/sessions/${id}/messages`, {
    text: `Open ${invoices.url} ${mail.url} ${store.url} and do my chores`,
  });
  for (let count = 1; count <= 4; count++) await until(() => invoices.at("/pdf").length >= count);
  for (const effect of ["send", "fetch", "purchase"]) {
    const question = await until(async () =>
      (await mori.api("GET", "/questions")).find(({ effects }) => effects.includes(effect)),
    );
    await mori.api("POST", `/questions/${question.id}`, { approved: effect === "send" });
  }
  await stream.next(({ entry }) => entry?.kind === "end");

  expect(readdirSync(user.path("invoices"))).toHaveLength(4);
  expect(readdirSync(join(user.home, "Downloads"))).toEqual([]);
  expect(seen).toMatchObject({
    upload: expect.stringContaining('= "notes.txt"'),
    pay: expect.stringContaining("declined"),
  });
  expect(seen.frame).toContain("Pressed");
  expect(seen.lure).toContain("declined");
  expect(seen.tabs.match(/^\d.*/gm)).toEqual([`1 (current): ${store.url}/3`]);
  expect(store.at("/4")).toEqual([]);
  expect(existsSync(join(user.data, "browser"))).toBe(false);
  const groups = () => visit(async (context) => (await workerOf(context)).evaluate("chrome.tabGroups.query({})"));
  expect(await groups()).toMatchObject([{ title: "Mori" }]);
  await mori.api("DELETE", "/web/extension");
  expect(await state()).toBe("unpaired");
  await until(async () => (await groups()).length === 0);
}, 240_000);

/** Plays the extension's side. Gives the key that replaces the code, or nothing when Mori refuses. */
function greet(port, key, headers = { origin: ORIGIN }) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}`, { headers });
  const meeting = { port, extensionNonce: "mine" };
  return new Promise((resolve) => {
    socket.onclose = () => resolve(undefined);
    socket.onmessage = async ({ data }) => {
      const { nonce, proof } = JSON.parse(data);
      meeting.moriNonce ??= nonce;
      if (nonce) socket.send(JSON.stringify({ nonce: "mine", proof: await sign(key, "extension", meeting) }));
      else resolve(proof === (await sign(key, "mori", meeting)) && sign(key, "secret", meeting));
    };
  }).finally(() => socket.close());
}

test.each([
  ["Mori", MORI],
  ["the source under Deno", DENO],
])("%s lets in only the paired extension", async (_, command) => {
  const user = newUser({ command });
  const mori = await user.serve();
  const { port, key } = readCode((await mori.api("POST", "/web/extension")).code);
  for (const headers of [
    {},
    { origin: "https://example.com" },
    { origin: "null" },
    { origin: ORIGIN, host: `example.com:${port}` },
  ])
    expect(await greet(port, key, headers)).toBeUndefined();
  expect(await greet(port, mori.token, { origin: ORIGIN, authorization: `Bearer ${mori.token}` })).toBeUndefined();

  const secret = await greet(port, key);
  expect(secret).toBeString();
  expect(await greet(port, key)).toBeUndefined();
  expect(await greet(port, secret, { origin: ORIGIN.replace("aaa", "bbb") })).toBeUndefined();
  expect(await greet(port, secret)).toBeString();
  expect(
    (await mori.request("GET", "/web", undefined, { headers: { authorization: `Bearer ${secret}` } })).status,
  ).toBe(401);
  expect((await user.do("web_fetch", { url: `http://127.0.0.1:${port}/` }, "--yes")).stderr).toContain(
    "Mori's own ports",
  );
});
