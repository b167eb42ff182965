import type { Element } from "domhandler";
import { findAll, findOne, textContent } from "domutils";
import { parseDocument } from "htmlparser2";
import * as z from "zod";
import { Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import type { Outcome } from "../action.ts";
import { type Engine, searchEngine } from "./engine.ts";
import { exchange, readAll, type Sending } from "./request.ts";

const RESULTS = 8;
const SNIPPET = 400;
const ELSEWHERE = "Try later, or choose another search engine in Settings.";

interface Hit {
  title: string;
  url: string;
  snippet: string;
}

interface Service {
  name: string;
  request(query: string, host: Host): Promise<[url: string, sending: Sending]>;
  read(body: string): Hit[];
  /** What a 401 or 403 means. */
  refusal: string;
}

const Results = z
  .array(
    z.object({
      title: z.string().nullish(),
      url: z.string(),
      description: z.string().nullish(),
      content: z.string().nullish(),
    }),
  )
  .transform((list) =>
    list.map(({ title, url, description, content }) => ({
      title: title ?? url,
      url,
      snippet: description ?? content ?? "",
    })),
  );

const SERVICES: Record<Engine, Service> = {
  duckduckgo: {
    name: "DuckDuckGo",
    request: async (q) => [
      "https://html.duckduckgo.com/html/",
      {
        method: "POST",
        headers: { "content-type": "application/x-www-form-urlencoded", referer: "https://html.duckduckgo.com/" },
        body: String(new URLSearchParams({ q, b: "" })),
      },
    ],
    read: readDuckDuckGo,
    refusal: `DuckDuckGo blocked the search. ${ELSEWHERE}`,
  },
  brave: {
    name: "Brave",
    request: async (q, host) => [
      `https://api.search.brave.com/res/v1/web/search?${new URLSearchParams({ q, count: String(RESULTS) })}`,
      { headers: { accept: "application/json", "x-subscription-token": await key(host, "BRAVE_API_KEY") } },
    ],
    read: (body) =>
      (z.object({ web: z.object({ results: Results }).optional() }).parse(JSON.parse(body)).web?.results ?? []).map(
        // Brave marks the matching words with tags.
        (hit) => ({ ...hit, snippet: textContent(parseDocument(hit.snippet)) }),
      ),
    refusal: "Brave refused the key. Check BRAVE_API_KEY in Settings.",
  },
  tavily: {
    name: "Tavily",
    request: async (query, host) => [
      "https://api.tavily.com/search",
      {
        method: "POST",
        headers: { "content-type": "application/json", authorization: `Bearer ${await key(host, "TAVILY_API_KEY")}` },
        body: JSON.stringify({ query, max_results: RESULTS }),
      },
    ],
    read: (body) => z.object({ results: Results }).parse(JSON.parse(body)).results,
    refusal: "Tavily refused the key. Check TAVILY_API_KEY in Settings.",
  },
  searxng: {
    name: "SearXNG",
    async request(q, { settings }) {
      const base = settings.get().searxngUrl?.replace(/(\/search)?\/*$/, "");
      if (!base) throw new Failure("SearXNG is chosen, but has no address. Give it one in Settings.");
      return [`${base}/search?${new URLSearchParams({ q, format: "json" })}`, {}];
    },
    read(body) {
      const Answer = z.object({ results: Results, unresponsive_engines: z.array(z.array(z.unknown())).default([]) });
      const { results, unresponsive_engines: failed } = Answer.parse(JSON.parse(body));
      if (results.length > 0 || failed.length === 0) return results;
      throw new Failure(
        `The search was blocked or failed at SearXNG's engines (${failed.map((each) => each.join(": ")).join(", ")}).`,
      );
    },
    refusal: "SearXNG blocked the search. Add json to search.formats in its settings.yml.",
  },
};

export async function search(query: string, host: Host, signal: AbortSignal): Promise<Outcome> {
  const { name, request, read, refusal } = SERVICES[searchEngine(host)];
  const [url, sending] = await request(query, host);
  const reply = await exchange(host, new URL(url), sending, signal);
  const body = (await readAll(reply)).toString();
  if (reply.status === 401 || reply.status === 403) throw new Failure(refusal);
  if (reply.status === 429) throw new Failure(`${name} blocked the search: too many requests. ${ELSEWHERE}`);
  if (!reply.ok) throw new Failure(`${name} answered ${reply.status}, so nothing was searched. ${ELSEWHERE}`);
  let hits: Hit[];
  try {
    hits = read(body);
  } catch (error) {
    throw error instanceof Failure ? error : new Failure(`${name} did not answer with search results. ${ELSEWHERE}`);
  }
  if (hits.length === 0) return { text: `${name} found nothing. Try other words.` };
  const line = (text: string): string => text.replace(/\s+/g, " ").trim().slice(0, SNIPPET).toWellFormed();
  const shown = hits
    .slice(0, RESULTS)
    .map(({ title, url, snippet }) => `${line(title)}\n${url}\n${line(snippet)}`.trim());
  return { outside: name, text: shown.join("\n\n") };
}

async function key({ secrets }: Host, name: string): Promise<string> {
  const value = await secrets.get(name);
  if (!value) throw new Failure(`The chosen search engine needs ${name}. Enter it in Settings, or choose another.`);
  return value;
}

function readDuckDuckGo(body: string): Hit[] {
  const { children } = parseDocument(body);
  const withId = (id: string): Element | null => findOne(({ attribs }) => attribs.id === id, children);
  const has = (name: string) => (element: Element) => element.attribs.class?.split(/\s+/).includes(name) ?? false;
  if (withId("challenge-form")) throw new Failure(`DuckDuckGo blocked the search with a captcha. ${ELSEWHERE}`);
  const list = withId("links");
  if (!list) throw new Error("no list of results");
  return findAll(has("web-result"), list.children).flatMap((result) => {
    const heading = findOne(({ name }) => name === "h2", result.children);
    const link = heading && findOne(({ name }) => name === "a", heading.children);
    const href = link?.attribs.href && URL.parse(link.attribs.href, "https://duckduckgo.com");
    if (!link || !href || has("result--ad")(result)) return [];
    const snippet = textContent(findOne(has("result__snippet"), result.children) ?? []);
    // Some links go by way of DuckDuckGo, with the real address as a parameter.
    return { title: textContent(link), url: href.searchParams.get("uddg") ?? href.href, snippet };
  });
}
