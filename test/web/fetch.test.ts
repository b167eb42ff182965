import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import iconv from "iconv-lite";
import { verify } from "../../src/actions/verify.ts";
import { pageToMarkdown } from "../../src/actions/web/content.ts";
import { file, redirect, startSite } from "../support/site.ts";
import { newUser } from "../support/user.ts";

const everything = { named: () => true };
const ARTICLE = `<title>Tides</title><header><a href="/">Home</a> <a href="/shop">Shop</a></header>
  <div class="cookie-banner">We value your privacy</div><nav>Sections</nav>
  <div><h1>Tides</h1><p>The moon pulls the sea twice a day, as <a href="../moon">explained here</a>.</p>
  <table><tr><th>Port<th>Range<tr><td>Brest<td>7 m</table><div class="comments">Guest: lovely piece</div></div>
  <ul class="sidebar"><li><a href="/a">Ten other things</a></ul><footer>Copyright</footer>`;

test("a page comes as its main content, with links that can be followed", async () => {
  const site = startSite({ "/old": redirect("/sea/tides"), "/sea/tides": ARTICLE });
  const user = newUser();
  const { stdout, code } = await user.do("web_fetch", { url: `${site.host}/old` }, "--yes");
  expect(code).toBe(0);
  for (const kept of ["# Tides", `[explained here](${site.url}/moon)`, "Brest", "lovely piece", "Redirected to"])
    expect(stdout).toContain(kept);
  expect(stdout).not.toMatch(/Shop|privacy|Sections|Ten other|Copyright/);
  const whole = await user.act("web_fetch", { url: `${site.url}/sea/tides`, whole_page: true }, user.scope(everything));
  expect(whole.text).toContain("Copyright");
  expect(whole.outside).toBe(site.host);
});

test("content that only looks like a frame is kept", () => {
  const read = (html) => pageToMarkdown(html, new URL("https://example.com/"));
  expect(read('<div class="menu"><h2>Soups</h2>Leek, 5 euros</div><p>Open daily, except on Mondays</p>')).toContain(
    "Leek",
  );
  expect(read('<nav><a href="/1">Chapter one</a><a href="/2">Chapter two</a></nav>')).toContain("Chapter two");
  expect(read("<main></main><p>The story is outside the main element.</p>")).toContain("The story");
  expect(read("<article><header><h1>Headline</h1></header>Body<footer>Sources</footer></article>")).toMatch(
    /Headline.*Sources/s,
  );
  expect(read('<div id="app"></div><script src="app.js"></script>')).toContain("browser_open");
  expect(() => read("<div>".repeat(5000))).toThrow("1000 deep");
});

test("declared encodings, plain text and linked documents are read", async () => {
  const { PDFDocument } = await import("pdf-lib");
  const pdf = await PDFDocument.create();
  pdf.addPage().drawText("Quarterly figures are up");
  const site = startSite({
    "/ru": file(iconv.encode("<p>Привет</p>", "koi8-r"), "text/html; charset=koi8-r"),
    "/ja": file(iconv.encode('<meta charset="shift_jis"><p>東京</p>', "shift_jis"), "text/html"),
    "/data": Response.json({ a: "<b>" }),
    "/get": file(await pdf.save(), "application/octet-stream"),
  });
  const user = newUser();
  const read = async (path) => (await user.act("web_fetch", { url: site.url + path }, user.scope(everything))).text;
  expect([await read("/ru"), await read("/ja"), await read("/data")]).toEqual(["Привет", "東京", '{"a":"<b>"}']);
  expect(await read("/get")).toContain("Quarterly figures are up");
});

test("failures name their cause", async () => {
  const site = startSite({
    "/loop": redirect("/loop"),
    "/consent": ({ headers }) =>
      headers.cookie === "ok=1" ? "In" : redirect("/consent", 302, { "set-cookie": "ok=1; Path=/" }),
  });
  const user = newUser();
  const read = (url) => user.act("web_fetch", { url }, user.scope(everything));
  expect(await read(`${site.url}/none`)).toMatchObject({ status: "failed", text: expect.stringContaining("404") });
  expect((await read(`${site.url}/loop`)).text).toContain("redirects over 10 times");
  expect((await read(`${site.url}/consent`)).text).toBe("In");
  expect((await read("~/notes.txt")).text).toContain("read_file");
  expect((await read("not an address")).text).toContain("not a web address");
});

test("anything but GET is sending, even in Full Auto", async () => {
  const other = startSite({ "/": "Elsewhere" });
  const site = startSite({ "/api": ({ body }) => Response.json({ got: body }), "/away": redirect(other.url, 307) });
  const user = newUser({ settings: { level: "auto" } });
  const post = { url: `${site.url}/api`, method: "post", body: { name: "Zoë" } };
  expect((await user.do("http_request", post)).code).toBe(3);
  expect(site.visits).toEqual([]);
  expect((await user.do("http_request", { url: post.url })).stdout).toStartWith("HTTP 200");
  expect((await user.do("http_request", post, "--yes")).stdout).toContain("Zoë");
  expect(site.visits.at(-1)).toMatchObject({ method: "POST", headers: { "content-type": "application/json" } });

  const scope = user.scope({ ...everything, answer: { approved: true } });
  await user.act(
    "http_request",
    { ...post, url: `${site.url}/away`, headers: { Authorization: "Bearer mine" } },
    scope,
  );
  expect(scope.asked.map(({ reason }) => reason)).toEqual([`it sends to ${site.host}`, `it sends to ${other.host}`]);
  expect(other.visits[0].headers.authorization).toBeUndefined();
});

test("a download is saved whole, under a safe and free name, and checked by content", async () => {
  const site = startSite({
    "/a": file("first", "text/plain", "../../.Rechnung März.txt"),
    "/big.bin": file(new Uint8Array(3e6).fill(7), "x/y"),
  });
  const user = newUser();
  const scope = user.scope(everything);
  await Promise.all([1, 2].map(() => user.act("download_file", { url: `${site.url}/a` }, scope)));
  expect(readdirSync(join(user.home, "Downloads")).sort()).toEqual(["Rechnung März (1).txt", "Rechnung März.txt"]);
  user.write("../Downloads/Rechnung März.txt", "other");
  expect((await verify(scope.evidence)).map(({ state }) => state).sort()).toEqual(["confirmed", "failed"]);

  expect((await user.do("download_file", { url: `${site.url}/big.bin`, path: "in/" })).code).toBe(0);
  expect(readFileSync(user.path("in/big.bin")).length).toBe(3e6);
  expect((await user.act("download_file", { url: `${site.url}/a`, path: `${user.data}/` }, scope)).status).toBe(
    "blocked",
  );
});

test("a broken download or a login page leaves the old file as it was", async () => {
  const site = startSite({ "/login": "<!DOCTYPE html><p>Sign in" });
  const cut = Bun.listen({
    hostname: "127.0.0.1",
    port: 0,
    socket: { data: (socket) => void socket.end("HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n%PDF-half") },
  });
  const user = newUser();
  user.write("bill.pdf", "old");
  for (const url of [`${site.url}/login`, `${site.url}/none`, `http://127.0.0.1:${cut.port}/`])
    expect((await user.act("download_file", { url, path: "bill.pdf" }, user.scope(everything))).status).toBe("failed");
  cut.stop(true);
  expect([readdirSync(user.cwd), user.read("bill.pdf")]).toEqual([["bill.pdf"], "old"]);
});
