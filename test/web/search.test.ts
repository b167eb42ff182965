import { expect, test } from "bun:test";
import { startSite } from "../support/site.ts";
import { newUser } from "../support/user.ts";
import { fakeInternet } from "./support.ts";

const query = "tides & moons";
const HIT = "Tides\nhttps://sea.test/a?b=1\nThe moon pulls";

async function search(pages, options) {
  const user = newUser(options);
  const site = startSite(pages);
  const net = fakeInternet(user, site);
  return { ...(await user.act("web_search", { query })), visit: site.visits[0], asked: net.requests[0] };
}

test("with no key, DuckDuckGo is searched and its adverts are left out", async () => {
  const { text, outside, visit, asked } = await search({
    "/html/": `<div id="links"><div class="result result--ad web-result"><h2><a href="https://ad.test">Buy</a></h2></div>
      <div class="result web-result"><h2><a href="//duckduckgo.com/l/?uddg=https%3A%2F%2Fsea.test%2Fa%3Fb%3D1">Tides</a></h2>
      <a class="result__snippet">The <b>moon</b>\n pulls</a></div></div>`,
  });
  expect([text, outside, asked]).toEqual([HIT, "DuckDuckGo", "https://html.duckduckgo.com/html/"]);
  expect(new URLSearchParams(visit.body).get("q")).toBe(query);
});

test("a blocked search says so, and only an empty one says that it found nothing", async () => {
  const blocks = [
    new Response('<form id="challenge-form"></form>', { status: 202 }),
    ...[403, 429].map((status) => new Response("", { status })),
  ];
  for (const answer of blocks)
    expect(await search({ "/html/": answer })).toMatchObject({
      status: "failed",
      text: expect.stringContaining("blocked"),
    });
  expect((await search({ "/html/": "<h1>Hotel Wi-Fi</h1>" })).status).toBe("failed");
  expect(await search({ "/html/": '<div id="links"></div>' })).toMatchObject({
    status: "done",
    text: expect.stringContaining("nothing"),
  });
});

test("Brave and Tavily are used when they have a key", async () => {
  const hit = { title: "Tides", url: "https://sea.test/a?b=1" };
  const brave = await search(
    {
      "/res/v1/web/search": Response.json({
        web: { results: [{ ...hit, description: "The <strong>moon</strong> pulls" }] },
      }),
    },
    { env: { BRAVE_API_KEY: "brave-key-123" } },
  );
  expect(brave).toMatchObject({
    text: HIT,
    visit: { query: { q: query }, headers: { "x-subscription-token": "brave-key-123" } },
  });
  const tavily = await search(
    { "/search": Response.json({ results: [{ ...hit, content: "The moon pulls" }] }) },
    { env: { TAVILY_API_KEY: "tavily-key-123" } },
  );
  expect(tavily).toMatchObject({
    text: HIT,
    visit: { method: "POST", headers: { authorization: "Bearer tavily-key-123" } },
  });
  expect((await search({}, { settings: { searchEngine: "brave" } })).text).toContain("BRAVE_API_KEY");
});

test("SearXNG answers through the command, and its refusals name the mend", async () => {
  const answers = [
    Response.json({ results: [{ title: "Tides", url: "https://sea.test/a?b=1", content: "The moon pulls" }] }),
    new Response("", { status: 403 }),
    Response.json({ results: [], unresponsive_engines: [["google", "CAPTCHA"]] }),
  ];
  const site = startSite({ "/search": () => answers.shift() });
  const user = newUser({ settings: { searxngUrl: `${site.url}/` } });
  expect((await user.do("web_search", { query })).stdout).toBe(`${HIT}\n`);
  expect((await user.do("web_search", { query })).stderr).toContain("search.formats");
  expect((await user.do("web_search", { query })).stderr).toMatch(/blocked.*CAPTCHA/);
});
