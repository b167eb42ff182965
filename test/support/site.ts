import { afterTest } from "./cleanup.ts";

/**
 * A web site on loopback. `pages` maps paths to HTML, a `Response`, or a function of the visit that gives either.
 * Every request is kept in `visits` as `{ method, path, query, headers, body }`.
 */
export function startSite(pages) {
  const visits = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(request) {
      const { pathname: path, searchParams } = new URL(request.url);
      const [query, headers] = [searchParams, request.headers].map((pairs) => Object.fromEntries(pairs));
      const visit = { method: request.method, path, query, headers, body: await request.text() };
      if (path !== "/favicon.ico") visits.push(visit);
      const page = typeof pages[path] === "function" ? await pages[path](visit) : pages[path];
      if (page instanceof Response) return page.clone();
      const type = { "content-type": "text/html; charset=utf-8" };
      return new Response(page ?? "Not found", { status: page === undefined ? 404 : 200, headers: type });
    },
  });
  afterTest(() => void server.stop(true));
  return {
    url: server.url.origin,
    host: server.url.host,
    port: server.port,
    visits,
    at: (path) => visits.filter((visit) => visit.path === path),
  };
}

export function redirect(location, status = 302, headers = {}) {
  return new Response(null, { status, headers: { location, ...headers } });
}

export function file(bytes, type, name) {
  const disposition = name && { "content-disposition": `attachment; filename*=UTF-8''${encodeURIComponent(name)}` };
  return new Response(bytes, { headers: { "content-type": type, ...disposition } });
}
