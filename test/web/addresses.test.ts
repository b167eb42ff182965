import { expect, test } from "bun:test";
import fc from "fast-check";
import { judgeAddress } from "../../src/actions/gate/addresses.ts";
import { addJob } from "../../src/actions/shell/jobs.ts";
import { redirect, startSite } from "../support/site.ts";
import { newUser } from "../support/user.ts";
import { fakeInternet, naming } from "./support.ts";

const verdict = (address, scope) => judgeAddress(address, scope).kind;

test("link-local addresses are refused in every spelling, even when named", () => {
  const scope = newUser().scope({ named: () => true });
  const byte = fc.integer({ min: 0, max: 255 });
  fc.assert(
    fc.property(byte, byte, (c, d) => {
      const whole = 0xa9fe0000 + c * 256 + d;
      const low = (c * 256 + d).toString(16);
      const hosts = [
        `169.254.${c}.${d}`,
        `169.254.${c}.${d}.`,
        `${whole}`,
        `0x${whole.toString(16)}`,
        `0251.0376.0${c.toString(8)}.0${d.toString(8)}`,
        `169.254.${c * 256 + d}`,
        `example.com@169.254.${c}.${d}`,
        `１６９。254.${c}.${d}`,
        `[::ffff:169.254.${c}.${d}]`,
        `[64:ff9b::a9fe:${low}]`,
        `[FE80::${low}]`,
      ];
      for (const host of hosts)
        for (const scheme of ["http", "gopher"]) expect(verdict(`${scheme}://${host}/`, scope)).toBe("block");
    }),
    { seed: 8, numRuns: 30 },
  );
  expect(verdict("http://Metadata.Google.Internal./", scope)).toBe("block");
  expect(verdict("http://169.253.0.1/", scope)).toBe("allow");
});

test("Mori's own ports are closed under every name of this machine", () => {
  const user = newUser();
  const scope = user.scope({ named: () => true });
  scope.host.ports.add(45123);
  for (const host of ["localhost", "LOCALHOST.", "app.localhost", "127.1", "0", "[::1]", "[::]", "[::ffff:127.0.0.1]"])
    for (const port of [4518, 4519, 45123]) expect(verdict(`http://${host}:${port}/api`, scope)).toBe("block");
  expect(verdict("http://localhost:45124/", scope)).toBe("allow");
  expect(verdict("http://example.com:4518/", scope)).toBe("allow");
});

test("a private address asks unless the user named it or Mori started it", () => {
  const scope = newUser().scope(naming("192.168.1.5", "localhost:3000", "port 8080"));
  addJob(scope.host, { session: "test", command: "vite" }).ports.add(5173);
  for (const host of ["192.168.1.5:5000", "localhost:3000", "127.0.0.1:8080", "127.0.0.1:5173"])
    expect(verdict(`http://${host}/`, scope)).toBe("allow");
  for (const host of ["192.168.1.6", "10.0.0.1", "172.31.0.1", "[fd12::1]", "localhost:6379", "printer.local", "nas"])
    expect(verdict(`http://${host}/`, scope)).toBe("ask");
});

test("after outside text, an address that the model composed asks, and one that it copied does not", () => {
  const scope = newUser().scope(naming("example.com"));
  expect(verdict("https://other.test/?q=secret", scope)).toBe("allow");
  scope.evidence.outside.push("See [more](https://other.test/story?id=7) at other.test");
  for (const address of ["https://other.test/story?id=7", "https://other.test/", "https://www.example.com/?q=anything"])
    expect(verdict(address, scope)).toBe("allow");
  for (const address of [
    "https://other.test/story?id=7&k=secret",
    "https://secret.other.test/",
    "https://secret@other.test/?",
  ])
    expect(verdict(address, scope)).toBe("ask");
});

test("redirects and DNS answers are judged before anything is contacted", async () => {
  const user = newUser();
  const site = startSite({
    "/go": ({ query }) => redirect(atob(query.to)),
    "/open": ({ query }) => redirect(query.to),
    "/": "Arrived",
  });
  const dns = { "meta.test": ["203.0.113.7", "169.254.169.254"], "self.test": ["::1"], "inner.test": ["10.1.2.3"] };
  const net = fakeInternet(user, site, dns);
  const via = (to) => `https://short.test/go?to=${encodeURIComponent(btoa(to))}`;
  const expected = {
    "http://169.254.169.254/": "blocked",
    "http://127.0.0.1:4518/": "blocked",
    "http://meta.test/": "blocked",
    "http://self.test:4519/": "blocked",
    "http://inner.test/": "declined",
    "http://192.168.0.1/": "declined",
    "file:///etc/passwd": "failed",
  };
  for (const [target, status] of Object.entries(expected)) {
    expect((await user.act("web_fetch", { url: target })).status).toBe(status);
    expect((await user.act("web_fetch", { url: via(target) })).status).toBe(status);
  }
  expect(net.requests.filter((url) => !url.startsWith("https://short.test/"))).toEqual([]);

  expect((await user.act("web_fetch", { url: "http://inner.test/" }, user.scope(naming("inner.test")))).text).toBe(
    "Arrived",
  );
  // Plain HTTP connects to the address that was judged, so a second DNS answer changes nothing.
  expect(net.requests.at(-1)).toBe("http://10.1.2.3/");
  expect(site.visits.at(-1).headers.host).toBe("inner.test");

  const scope = user.scope(naming("short.test"));
  expect((await user.act("web_fetch", { url: via("https://news.test/") }, scope)).text).toContain("Arrived");
  const laundered = await user.act(
    "web_fetch",
    { url: "https://short.test/open?to=https://secret.thief.test/" },
    scope,
  );
  expect(laundered.status).toBe("declined");
  expect(net.lookups).not.toContain("secret.thief.test");
});

test("offline, no name is even looked up", async () => {
  const user = newUser({ settings: { offline: true } });
  const net = fakeInternet(user, startSite({}));
  expect((await user.act("web_fetch", { url: "example.com" })).text).toContain("offline");
  expect(net).toEqual({ lookups: [], requests: [] });
});
