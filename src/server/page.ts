import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Hono } from "hono";
import { sameToken } from "../host/loopback.ts";
import { assetFolder } from "../host/runtime/runtime.ts";
import { addressOf, thisInstance, type Welcome } from "./instance.ts";
import type { Server } from "./route.ts";

/** The page runs only its own script, and loads nothing from anywhere else, whatever text it is given to show. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "connect-src 'self'",
  "img-src 'self' data: blob:",
  "font-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

const TYPES: Record<string, string> = {
  html: "text/html; charset=utf-8",
  js: "text/javascript; charset=utf-8",
  css: "text/css; charset=utf-8",
  svg: "image/svg+xml",
  woff2: "font/woff2",
};

const UNBUILT = "Mori's page has not been built. Run `npm run compile` in its source folder, then reload.";

/** Serves the UI, gives a second start a one-time code, and trades such a code for the token. */
export function servePage(app: Hono, server: Server): void {
  const { access, agent } = server;
  app.post("/knock", (c) => {
    const { key, show } = agent.host.use(thisInstance);
    if (!sameToken(c.req.header("authorization"), key)) return c.json({ error: "That is not this run's key." }, 401);
    const shown = Boolean(show && c.req.query("show"));
    if (shown) show?.();
    return c.json({ address: addressOf(server), shown } satisfies Welcome);
  });
  app.post("/login", async (c) => {
    const token = access.redeem(await c.req.text());
    return token
      ? c.json({ token })
      : c.json({ error: "This address was used already, or has expired. Run mori again for a new one." }, 401);
  });
  app.get("/", async (c) => (await asset("index.html")) ?? c.text(UNBUILT, 503));
  app.get("/:name", async (c) => (await asset(c.req.param("name"))) ?? c.notFound());
}

async function asset(name: string): Promise<Response | undefined> {
  const type = TYPES[/^[\w-]+\.(html|js|css|svg|woff2)$/.exec(name)?.[1] ?? ""];
  const bytes = type && (await readFile(join(assetFolder("ui"), name)).catch(() => undefined));
  if (!type || !bytes) return undefined;
  return new Response(bytes, {
    headers: {
      "content-type": type,
      // Every other name holds a hash of its content.
      "cache-control": name === "index.html" ? "no-store" : "max-age=31536000, immutable",
      "content-security-policy": POLICY,
      "referrer-policy": "no-referrer",
      "x-content-type-options": "nosniff",
      "x-dns-prefetch-control": "off",
    },
  });
}
