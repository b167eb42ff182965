import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { Busy } from "../agent/running.ts";
import { explain, Failure, NotFound } from "../host/failure.ts";
import { isOwnRequest } from "../host/loopback.ts";
import { validate } from "../host/validate.ts";
import { servePage } from "./page.ts";
import type { Route, Server } from "./route.ts";
import { routes } from "./routes/index.ts";

const JSON_MEGABYTES = 8;
const UPLOAD_MEGABYTES = 100;

/** The API and the page, behind the Host, Origin and token checks. */
export function createApi(server: Server): Hono {
  const app = new Hono();
  const { access } = server;
  const { host } = server.agent;

  app.use(async (c, next) =>
    isOwnRequest(c.req.raw.headers, server.port)
      ? next()
      : c.json({ error: "Mori answers only its own address and page." }, 403),
  );
  app.get("/api/health", (c) => c.json({ ok: true }));
  app.use("/api/*", async (c, next) =>
    access.allows(c.req.header("authorization"))
      ? next()
      : c.json({ error: "Send the API token as Authorization: Bearer TOKEN." }, 401),
  );
  for (const route of routes) {
    const path = `/api${route.path.replace(/\{(\w+)\}/g, ":$1")}`;
    app.on(route.method, path, limitTo(route.upload ? UPLOAD_MEGABYTES : JSON_MEGABYTES), (c) =>
      answer(c, route, server),
    );
  }
  app.use(limitTo(1));
  servePage(app, server);

  app.notFound((c) => c.json({ error: `There is no ${c.req.method} ${c.req.path}. See /api/openapi.json.` }, 404));
  app.onError((error, c) => {
    if (!(error instanceof Failure)) host.log(`${c.req.method} ${c.req.path}: ${(error as Error).stack}`);
    const status = error instanceof NotFound ? 404 : error instanceof Busy ? 409 : error instanceof Failure ? 400 : 500;
    return c.json({ error: host.secrets.mask(explain(error)) }, status);
  });
  return app;
}

function limitTo(megabytes: number): ReturnType<typeof bodyLimit> {
  return bodyLimit({
    maxSize: megabytes * 2 ** 20,
    onError: (c) => c.json({ error: `The request is over the limit of ${megabytes} MB.` }, 413),
  });
}

async function answer(c: Context, route: Route, server: Server): Promise<Response> {
  const body = route.body && validate(route.body, await readJson(c), "Wrong request body");
  const query = route.query && validate(route.query, c.req.query(), "Wrong query");
  const result = await route.handle({ ...server, params: c.req.param(), body, query, request: c.req.raw });
  return result instanceof Response
    ? result
    : Response.json(result ?? { ok: true }, { headers: { "cache-control": "no-store" } });
}

async function readJson(c: Context): Promise<unknown> {
  const text = await c.req.text();
  try {
    return JSON.parse(text.trim() || "{}");
  } catch {
    throw new Failure("The request body is not valid JSON.");
  }
}
