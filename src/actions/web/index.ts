import * as z from "zod";
import { Failure } from "../../host/failure.ts";
import { type Action, defineAction } from "../action.ts";
import type { Effect } from "../effect.ts";
import { carrying, readAddress } from "./address.ts";
import { readDestination } from "./destination.ts";

const webFetch = defineAction({
  name: "web_fetch",
  description: "Read a web page's main content, or a linked document, as Markdown.",
  input: z.strictObject({ url: z.string(), whole_page: z.boolean().optional() }),
  plan(input, scope) {
    const url = readAddress(input.url);
    return {
      summary: `Fetch ${url.href}`,
      effects: [{ kind: "fetch", url: url.href }],
      run: async (context) => (await import("./fetch.ts")).fetchPage(url, input.whole_page ?? false, scope, context),
    };
  },
});

const webSearch = defineAction({
  name: "web_search",
  description: "Search the web.",
  input: z.strictObject({ query: z.string().trim().min(1).max(400) }),
  // The user chose the engine, so its address is not the gate's to judge.
  plan: ({ query }, { host }) => ({
    summary: `Search the web for "${query}"`,
    effects: [],
    run: async ({ signal }) => (await import("./search.ts")).search(query, host, signal),
  }),
});

export const webActions: Action[] = [webFetch, webSearch];

const httpRequest = defineAction({
  name: "http_request",
  keywords: "curl",
  description:
    "Call an HTTP API (REST, JSON, webhook) and see its status, headers and body. Any method but GET asks the user.",
  input: z.strictObject({
    url: z.string(),
    method: z
      .string()
      .toUpperCase()
      .pipe(z.enum(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]))
      .optional(),
    headers: z.record(z.string(), z.string()).optional(),
    body: z
      .union([z.string(), z.looseObject({}), z.array(z.unknown())])
      .optional()
      .describe("Text, or JSON"),
  }),
  plan(input, scope) {
    const url = readAddress(input.url);
    const { method = input.body === undefined ? "GET" : "POST" } = input;
    const isJson = typeof input.body === "object";
    const body = isJson ? JSON.stringify(input.body) : (input.body as string | undefined);
    if (body !== undefined && (method === "GET" || method === "HEAD"))
      throw new Failure(`A ${method} cannot have a body.`);
    const headers = {
      ...(isJson && { "content-type": "application/json" }),
      ...Object.fromEntries(new Headers(input.headers)),
    };
    if ("host" in headers) throw new Failure("The Host header comes from the address. Leave it out.");
    const lines = Object.entries(headers).map((pair) => pair.join(": "));
    const effects: Effect[] = [{ kind: "fetch", url: url.href }];
    const overridden = lines.some((line) => /^x-(http-)?method(-override)?:/.test(line));
    if (method !== "GET" || overridden) effects.push({ kind: "send", via: "http", to: [url.host] });
    else if (lines.length > 0) effects.push(carrying(url, lines.join()));
    return {
      summary: `${method} ${url.href}`,
      preview: [`${method} ${url.href}`, ...lines, "", body].join("\n").trimEnd(),
      effects,
      run: async (context) => (await import("./fetch.ts")).callAddress(url, { method, headers, body }, scope, context),
    };
  },
});

const downloadFile = defineAction({
  name: "download_file",
  description: "Download a web address (URL) and save it to disk.",
  input: z.strictObject({
    url: z.string(),
    path: z.string().min(1).optional().describe("A file, or a folder ending in /. Downloads by default"),
  }),
  plan(input, scope) {
    const url = readAddress(input.url);
    const to = readDestination(input.path, scope);
    const effects: Effect[] = [{ kind: "fetch", url: url.href }];
    if ("file" in to) effects.push({ kind: "write", path: to.file });
    return {
      summary: `Download ${url.href}`,
      effects,
      run: async (context) => (await import("./download.ts")).download(url, to, scope, context),
    };
  },
});

export const moreWebActions: Action[] = [httpRequest, downloadFile];
