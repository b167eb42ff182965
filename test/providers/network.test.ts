import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { afterTest } from "../support/cleanup.ts";
import { KEY, startProvider, userWith } from "../support/provider.ts";
import { DENO, MORI, newUser } from "../support/user.ts";

/** A name that only the test's own proxy can reach. */
const FAR = "models.invalid";

/** Sends every tunnel to one port on loopback, refuses all else, and keeps what it was asked for. */
async function startProxy(port) {
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    response.writeHead(502).end();
  }).on("connect", ({ url, headers }, socket) => {
    asked.push(`${url} ${atob(headers["proxy-authorization"]?.slice(6) ?? "")}`.trim());
    const far = connect(port, "127.0.0.1", () => {
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket.pipe(far).pipe(socket);
    });
    for (const end of [socket, far]) end.on("error", () => {});
    afterTest(() => far.destroy());
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  afterTest(() => void server.close());
  return { asked, address: `127.0.0.1:${server.address().port}` };
}

/** A user whose provider has a certificate from a private authority, which is in `ca.pem` and `ca.cer`. */
async function company(command) {
  const user = newUser({ command, env: { ANTHROPIC_API_KEY: KEY } });
  const make = ["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"];
  const leaf = [
    "-CA",
    "ca.pem",
    "-CAkey",
    "ca.key",
    "-addext",
    "basicConstraints=CA:FALSE",
    "-addext",
    `subjectAltName=DNS:${FAR},IP:127.0.0.1`,
  ];
  const openssl = (...args) => Bun.$`openssl ${args}`.cwd(user.home).quiet();
  await openssl(...make, "-subj", "/CN=Company", "-keyout", "ca.key", "-out", "ca.pem");
  await openssl(...make, ...leaf, "-subj", "/CN=Models", "-keyout", "key", "-out", "cert");
  await openssl("x509", "-in", "ca.pem", "-outform", "DER", "-out", "ca.cer");
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(`${user.home}/${name}`));
  const provider = startProvider(() => "Hello.", { tls: { key, cert } });
  user.env.ANTHROPIC_BASE_URL = provider.url;
  return { user, provider, run: () => user.mori("run", "Hi") };
}

const answered = { code: 0, stdout: expect.stringContaining("Hello.") };

describe.each([
  ["Bun", MORI],
  ["Deno", DENO],
])("under %s", (_, command) => {
  test("a private authority is refused until caFile names it", async () => {
    const { user, provider, run } = await company(command);
    expect(await run()).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/certificate of .* is not trusted.*"caFile"/),
    });
    expect(provider.requests).toEqual([]);
    for (const caFile of [`${user.home}/ca.pem`, "~/ca.cer"]) {
      user.configure({ caFile });
      expect(await run()).toMatchObject(answered);
    }
  });

  test("an authority in the system's store is trusted", async () => {
    const { user, run } = await company(command);
    user.env.SSL_CERT_FILE = `${user.home}/ca.pem`;
    expect(await run()).toMatchObject(answered);
  });

  test("requests go through the proxy of the variable, or of the setting, but not to this machine", async () => {
    const { user, provider, run } = await company(command);
    const { asked, address } = await startProxy(Number(new URL(provider.url).port));
    Object.assign(user.env, { HTTPS_PROXY: `http://name:p%40ss@${address}`, HTTP_PROXY: `http://${address}` });
    user.configure({ caFile: "~/ca.pem" });
    expect(await run()).toMatchObject(answered);
    expect(asked).toEqual([]);

    user.env.ANTHROPIC_BASE_URL = `https://${FAR}`;
    expect(await run()).toMatchObject(answered);
    user.configure({ caFile: "~/ca.pem", proxy: `http://${address}` });
    expect(await run()).toMatchObject(answered);
    expect([...new Set(asked)]).toEqual([`${FAR}:443 name:p@ss`, `${FAR}:443`]);
  });

  test("offline, a request stays on this machine, redirected or not", async () => {
    const { asked, address } = await startProxy(0);
    const redirect = { status: 307, headers: { location: `http://${FAR}/v1/messages` } };
    const user = userWith([redirect], { command, settings: { offline: true, proxy: `http://${address}` } });
    const refused = { code: 1, stderr: expect.stringContaining(`Mori is offline, so it did not contact ${FAR}`) };
    expect(await user.mori("run", "Hi")).toMatchObject(refused);
    user.env.ANTHROPIC_BASE_URL = `http://${FAR}`;
    expect(await user.mori("run", "Hi")).toMatchObject(refused);
    expect(user.provider.requests).toHaveLength(1);
    expect(asked).toEqual([]);
  });
});

test.each([
  ["https://api.corp.invalid", false],
  ["https://corp.invalid", false],
  ["https://notcorp.invalid", true],
  ["https://one.invalid:8443", false],
  ["https://one.invalid", true],
  ["http://localhost:1", false],
])("with NO_PROXY, whether %s is proxied is %p", (url, proxied) => {
  const { network } = newUser({
    env: { https_proxy: "proxy.invalid:3128", NO_PROXY: ".CORP.invalid, one.invalid:8443" },
  }).engine().host;
  expect(network.proxyFor(new URL(url))).toBe(proxied ? "http://proxy.invalid:3128" : undefined);
});

test("a key does not follow a redirect to another server", async () => {
  const other = startProvider(() => "Hello.");
  const user = userWith(() => ({ status: 307, headers: { location: `${other.url}/v1/messages` } }));
  expect(await user.mori("run", "Hi")).toMatchObject(answered);
  expect(other.requests[0].headers.authorization).toBeUndefined();
});

test.each([
  ["~/missing.pem", "no such file"],
  ["ca.pem", "not a full path"],
  ["~/notes.txt", "not a certificate"],
])("the caFile %s is refused with the cause", async (caFile, cause) => {
  const user = newUser({ settings: { caFile } });
  user.write("../notes.txt", "Not this one.");
  await expect(user.engine().host.network.certificates()).rejects.toThrow(cause);
});
