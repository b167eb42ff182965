import { expect, test } from "bun:test";
import { join } from "node:path";
import { showWindow } from "../../src/webview/launcher.ts";
import { afterTest, until } from "../support/cleanup.ts";
import { stubDesktop } from "../support/ui.ts";
import { DENO, MORI, newUser } from "../support/user.ts";

async function signsIn(address) {
  const { origin, hash } = new URL(address);
  return (await fetch(`${origin}/login`, { method: "POST", body: hash.replace("#code=", "") })).ok;
}

test("a second headless start prints a fresh address of the running one, and a crash leaves nothing in the way", async () => {
  const user = newUser();
  const first = await user.serve();
  const { code, stdout } = await user.mori("--headless", "--port", new URL(first.url).port);
  const [address] = /http\S+/.exec(stdout);
  expect([code, address.startsWith(first.url), address === first.address]).toEqual([0, true, false]);
  expect([await signsIn(address), await signsIn(address)]).toEqual([true, false]);
  expect((await fetch(`${first.url}/knock`, { method: "POST" })).status).toBe(401);

  first.child.kill("SIGKILL");
  await first.done;
  const next = user.start(["--headless", "--port", new URL(first.url).port]);
  await until(() => next.output.stdout.includes("Mori is running. Open"));
});

test("another program on the port gets a clear line, and hears nothing", async () => {
  let heard = 0;
  const other = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response(String(++heard)) });
  afterTest(() => void other.stop(true));
  const { code, stderr } = await newUser().mori("--headless", "--port", String(other.port));
  expect([code, heard]).toEqual([1, 0]);
  expect(stderr).toMatch(/^mori: Port \d+ is in use by another program\. .*--port.*\n$/);
});

test.each([
  ["with no display", MORI],
  ["under Deno", DENO],
])("%s the default browser opens in place of the window, for a second start too", async (_, command) => {
  const user = newUser({ command });
  const desktop = stubDesktop(user);
  const { child, done } = user.start(["--port", "0"]);
  const address = await until(() => desktop.opened()[0]);
  expect(await signsIn(address)).toBe(true);
  expect((await user.mori("--port", new URL(address).port)).code).toBe(0);
  expect(await signsIn(desktop.opened()[1])).toBe(true);
  child.kill();
  expect((await done).code).toBe(0);
});

test("a broken settings file is named, and left as it is", async () => {
  const user = newUser();
  const path = user.write(join(user.data, "settings.json"), '{ "theme": ');
  const { code, stderr } = await user.mori("--port", "0");
  expect([code, user.read(path)]).toEqual([1, '{ "theme": ']);
  expect(stderr).toContain(`${path} is not valid JSON (line 1`);
});

// A script stands in for the webview, since no graphics driver here fails on request.
test.each([
  ["never paints", "", 3000],
  [
    "reports a graphics buffer error",
    'console.log("painted"); console.error("Failed to create GBM buffer of size 9x9")',
    50_000,
  ],
  ["crashes", "process.exit(1)", 50_000],
])("a window that %s is tried again with software rendering", async (_, failure, paintMs) => {
  const mended = new AbortController();
  const script = `if (process.env.WEBKIT_DISABLE_DMABUF_RENDERER) console.log("painted"); else { ${failure} }`;
  await showWindow({ ...standIn(script), paintMs, signal: mended.signal, onMended: () => mended.abort() });
  expect(mended.signal.aborted).toBe(true);
});

test("a window that stays blank even then gives way to the browser", async () => {
  expect(await showWindow({ ...standIn(""), paintMs: 100 })).toBe("none");
});

function standIn(script) {
  const { signal } = new AbortController();
  return {
    env: {},
    content: () => ({ html: "" }),
    software: false,
    signal,
    command: [process.execPath, "-e", `${script}; await Bun.sleep(60_000)`],
  };
}
