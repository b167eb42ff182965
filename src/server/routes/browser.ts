import * as z from "zod";
import type { Extension } from "../../actions/browser/extension/extension.ts";
import { extensionFolder } from "../../actions/browser/extension/places.ts";
import { findBrowser, hasDisplay } from "../../actions/browser/installed.ts";
import { type Engine, searchEngine } from "../../actions/web/engine.ts";
import { NotFound } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import type { Secrets } from "../../host/secrets.ts";
import { type Route, route } from "../route.ts";

const KEYS = { brave: "BRAVE_API_KEY", tavily: "TAVILY_API_KEY" };

export interface WebStatus {
  /** The engine that a search would use now. */
  engine: Engine;
  keys: Record<keyof typeof KEYS, ReturnType<Secrets["source"]>>;
  browser?: string;
  headless: boolean;
  extension: { state: "unpaired" | "waiting" | "connected"; folder: string };
}

async function extensionOf(host: Host): Promise<Extension> {
  return host.use((await import("../../actions/browser/extension/extension.ts")).createExtension);
}

export const browserRoutes: Route[] = [
  route({
    method: "GET",
    path: "/web",
    summary: "The search engine, the browser and the Chrome extension, as they stand",
    async handle({ agent: { host } }): Promise<WebStatus> {
      const extension = await extensionOf(host);
      const state = extension.isConnected() ? "connected" : extension.isPaired() ? "waiting" : "unpaired";
      return {
        engine: searchEngine(host),
        keys: { brave: host.secrets.source(KEYS.brave), tavily: host.secrets.source(KEYS.tavily) },
        browser: findBrowser(host),
        headless: !hasDisplay(host),
        extension: { state, folder: extensionFolder(host) },
      };
    },
  }),
  route({
    method: "PUT",
    path: "/web/keys/{engine}",
    summary: "Store the key for brave or tavily; an empty one removes it",
    body: z.strictObject({
      key: z
        .string()
        .trim()
        .regex(/^[!-~]*$/, "a key has no spaces or special letters"),
    }),
    async handle({ agent: { host }, params: { engine }, body }) {
      if (engine !== "brave" && engine !== "tavily") throw new NotFound("Only brave and tavily take a key.");
      await host.secrets.set(KEYS[engine], body.key || undefined);
      host.changes.emit("settings");
    },
  }),
  route({
    method: "POST",
    path: "/web/extension",
    summary: "Write the Chrome extension out, and get the one-time code that pairs it",
    handle: async ({ agent: { host } }) => ({
      code: (await extensionOf(host)).newCode(),
      folder: extensionFolder(host),
    }),
  }),
  route({
    method: "DELETE",
    path: "/web/extension",
    summary: "Unpair the Chrome extension",
    handle: async ({ agent }) => (await extensionOf(agent.host)).unpair(),
  }),
];
