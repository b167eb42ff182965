// The protocol's own suite. It needs Node 22 or Bun, and runs here under Bun.
import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { MORI, newUser } from "../support/user.ts";
import { BUN, listen, ON_LOOPBACK, peer, stubBrowser } from "./support.ts";

/** A command that does nothing passes some scenarios, so at least one check must have succeeded. */
async function expectPass(user, args, env = {}) {
  const results = join(user.root, "results");
  const suite = Bun.spawn([...ON_LOOPBACK, peer("conformance"), ...args, "-o", results], {
    cwd: user.root,
    env: { ...user.env, ...env },
    stderr: "pipe",
  });
  const [code, ...printed] = await Promise.all([suite.exited, suite.stdout.text(), suite.stderr.text()]);
  expect(code, printed.join("\n")).toBe(0);
  const file = readdirSync(results, { recursive: true }).find((name) => name.endsWith("checks.json"));
  const checks = JSON.parse(readFileSync(join(results, file), "utf8"));
  expect(checks.filter(({ status }) => status === "FAILURE" || status === "WARNING")).toEqual([]);
  expect(checks.some(({ status }) => status === "SUCCESS")).toBe(true);
}

test("Mori's server passes the scenarios that apply to a fixed set of tools", async () => {
  const mori = await newUser().serve();
  const { url } = await mori.api("PATCH", "/mcp-server", { enabled: true, port: 0 });
  const { token } = await mori.api("GET", "/mcp-server/token");
  // The suite cannot send a token. This adds it, and rewrites nothing but its own address.
  const proxy = listen(async (request) => {
    const headers = new Headers(request.headers);
    headers.set("authorization", `Bearer ${token}`);
    for (const name of ["host", "origin"].filter((name) => headers.has(name)))
      headers.set(name, headers.get(name).replace(proxy.url.host, new URL(url).host));
    return fetch(url, { method: request.method, headers, body: (await request.text()) || undefined });
  });
  for (const scenario of ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"])
    await expectPass(newUser(), ["server", "--url", `${proxy.url}mcp`, "--scenario", scenario]);
});

const SIGN_INS = `metadata-default metadata-var1 metadata-var2 metadata-var3 basic-cimd scope-from-www-authenticate
  scope-from-scopes-supported scope-omitted-when-undefined scope-step-up scope-retry-limit token-endpoint-auth-basic
  token-endpoint-auth-post token-endpoint-auth-none pre-registration 2025-03-26-oauth-metadata-backcompat
  2025-03-26-oauth-endpoint-fallback resource-mismatch offline-access-scope offline-access-not-supported`.split(/\s+/);

const LIST = ["list_mcp_tools", { server: "suite" }];
const CALLS = {
  initialize: [LIST],
  tools_call: [["mcp__suite__add_numbers", { a: 2, b: 3 }]],
  "sse-retry": [["mcp__suite__test_reconnection", {}]],
  "elicitation-sep1034-client-defaults": [["mcp__suite__test_client_elicitation_defaults", {}]],
  ...Object.fromEntries(SIGN_INS.map((name) => [`auth/${name}`, [LIST, ["mcp__suite__test-tool", {}]]])),
};

for (const [scenario, calls] of Object.entries(CALLS)) {
  // That scenario wants a reconnect within 200 ms of the time that it names, which a busy machine can miss.
  const retry = scenario === "sse-retry" ? 3 : 0;
  test(
    `Mori's client passes ${scenario}`,
    async () => {
      const user = newUser();
      stubBrowser(user);
      const oauth = { clientMetadataUrl: "https://conformance-test.local/client-metadata.json" };
      const CONFORMANCE_PLAN = JSON.stringify({ command: MORI, data: user.data, calls, oauth });
      const command = `"${BUN}" "${join(import.meta.dirname, "conformance-client.ts")}"`;
      await expectPass(user, ["client", "--command", command, "--scenario", scenario], { CONFORMANCE_PLAN });
    },
    { retry },
  );
}
