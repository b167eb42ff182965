import { expect, test } from "bun:test";
import { hash } from "node:crypto";
import { until } from "../support/cleanup.ts";
import { DENO, newUser } from "../support/user.ts";
import { configure, listen, local, remote, serverWhen, stubBrowser } from "./support.ts";

const SIGN_IN = ["sign_in_mcp", { server: "far" }, "--yes"];

/** A server behind an authorization service. `service` holds what a test may change or look at. */
function guarded({ metadata = {}, rotates = false, ...options } = {}) {
  const service = { valid: new Set(), refreshes: 0, answer: {}, headers: [] };
  let challenge;
  let refresh = "refresh-0123456789";
  const issuer = listen(async (request) => {
    const { pathname, searchParams: asked, origin } = new URL(request.url);
    service.headers.push(...request.headers.keys());
    if (pathname === "/register") return Response.json({ ...(await request.json()), client_id: "mori" });
    if (pathname === "/authorize") {
      challenge = asked.get("code_challenge");
      const answer = new URLSearchParams({ code: "code", state: asked.get("state"), ...service.answer });
      return Response.redirect(`${asked.get("redirect_uri")}?${answer}`);
    }
    if (pathname === "/token") {
      if (service.down) return new Response("Down", { status: 503 });
      const form = new URLSearchParams(await request.text());
      const first = form.get("grant_type") === "authorization_code";
      const proof = first
        ? hash("sha256", form.get("code_verifier"), "base64url") === challenge
        : form.get("refresh_token") === refresh;
      if (!proof || service.revoked) return Response.json({ error: "invalid_grant" }, { status: 400 });
      if (!first) service.refreshes++;
      if (rotates) refresh = crypto.randomUUID();
      const access_token = `access-${crypto.randomUUID()}`;
      service.valid.add(access_token);
      return Response.json({
        access_token,
        token_type: "Bearer",
        refresh_token: first || rotates ? refresh : undefined,
      });
    }
    const endpoints = { authorization_endpoint: `${origin}/authorize`, token_endpoint: `${origin}/token` };
    const usual = { issuer: origin, registration_endpoint: `${origin}/register`, response_types_supported: ["code"] };
    return Response.json({ ...usual, ...endpoints, ...metadata });
  }).url.origin;
  const { url } = remote({
    guard(request) {
      if (request.url.includes(".well-known")) return Response.json({ resource: url, authorization_servers: [issuer] });
      if (!service.valid.has(request.headers.get("authorization")?.slice(7)))
        return new Response(null, { status: 401 });
    },
  });
  const user = newUser(options);
  configure(user, { far: { url, headers: { "X-Team": "private" } } });
  return { user, service, opened: stubBrowser(user) };
}

test("the browser opens only with approval, and the sign-in lasts, hidden, past that process", async () => {
  const { user, service, opened } = guarded();
  expect((await user.do("mcp__far__echo")).stderr).toContain("needs a sign-in");
  expect((await user.do(...SIGN_IN.slice(0, 2))).code).toBe(3);
  expect(opened()).toEqual([]);
  expect((await user.do(...SIGN_IN)).code).toBe(0);

  const [token] = service.valid;
  expect((await user.do("mcp__far__echo", { token })).stdout).toContain('{"token":"[hidden secret');
  expect(user.read(`${user.data}/mcp.json`)).not.toContain(token);
  expect(service.headers).not.toContain("x-team");
});

test("signing in works under Deno", async () => {
  const { user } = guarded({ command: DENO });
  expect((await user.do(...SIGN_IN)).code).toBe(0);
  expect((await user.do("mcp__far__echo")).code).toBe(0);
});

test("the refresh token is kept when a refresh omits it, and through an outage", async () => {
  const { user, service, opened } = guarded();
  await user.do(...SIGN_IN);
  for (const down of [false, true, false]) {
    service.valid.clear();
    service.down = down;
    expect((await user.do("mcp__far__echo")).code).toBe(Number(down));
  }
  expect([service.refreshes, opened().length]).toEqual([2, 1]);
});

test("calls that find the token expired together share one refresh", async () => {
  const { user, service } = guarded({ rotates: true });
  await user.act(...SIGN_IN.slice(0, 2), user.scope({ answer: { approved: true } }));
  service.valid.clear();
  const results = await Promise.all([1, 2, 3].map(() => user.act("mcp__far__echo")));
  expect(results.map(({ status }) => status)).toEqual(["done", "done", "done"]);
  expect(service.refreshes).toBe(1);
});

test("Settings signs in and out, and a revoked sign-in is asked for again", async () => {
  const { user, service } = guarded();
  const mori = await user.serve();
  for (const end of [
    () => mori.api("DELETE", "/connections/far/sign-in"),
    () => {
      service.valid.clear();
      service.revoked = true;
      return mori.api("POST", "/connections/reload");
    },
  ]) {
    await serverWhen(mori, "far", ({ signIn }) => signIn === "needed");
    expect((await mori.api("POST", "/connections/far/sign-in")).url).toContain("/authorize?");
    expect((await serverWhen(mori, "far")).signIn).toBe("done");
    await end();
  }
  await serverWhen(mori, "far", ({ signIn }) => signIn === "needed");
});

test("an answer from another issuer, or a refusal, stores nothing", async () => {
  const { user, service } = guarded();
  service.answer = { iss: "https://other.invalid" };
  expect((await user.do(...SIGN_IN)).stderr).toContain("answered by https://other.invalid");
  service.answer = { code: "", error: "access_denied" };
  expect((await user.do(...SIGN_IN)).stderr).toContain("refused: access_denied");
  expect(service.valid.size).toBe(0);
});

test("an answer with another state is turned away", async () => {
  const { user, service, opened } = guarded();
  service.answer = { state: "forged" };
  const mori = await user.serve();
  await mori.api("POST", "/connections/far/sign-in");
  const [address] = await until(() => opened().length > 0 && opened());
  expect((await fetch(address)).status).toBe(400);
  service.answer = { code: "", error: "access_denied" };
  await mori.api("POST", "/connections/far/sign-in");
  expect((await serverWhen(mori, "far", ({ error }) => error)).error).toContain("access_denied");
  expect(service.valid.size).toBe(0);
});

const UNSAFE = [
  "file:///etc/hostname",
  "javascript:1",
  "ms-msdt:/id",
  "a:$(marker)",
  "--new-window",
  "http://sign-in.invalid/",
];

test("a sign-in page that is not on https or on this machine launches nothing", async () => {
  for (const authorization_endpoint of UNSAFE) {
    const { user, opened } = guarded({ metadata: { authorization_endpoint } });
    const scope = user.scope({ answer: { approved: true } });
    expect((await user.act(...SIGN_IN.slice(0, 2), scope)).status).toBe("failed");
    expect([scope.asked, opened()]).toEqual([[], []]);
  }
});

test("a page that a tool wants opened is held to the same rule", async () => {
  const user = newUser();
  const opened = stubBrowser(user);
  configure(user, { one: local(user) });
  const scope = user.scope({ answer: { approved: true } });
  const page = listen(() => new Response("Pay here")).url.href;
  for (const url of [...UNSAFE, page])
    await user.act("mcp__one__echo", { form: { mode: "url", message: "Pay", elicitationId: "1", url } }, scope);
  expect(scope.asked.map(({ detail }) => detail)).toEqual([page]);
  expect(await until(() => opened().length > 0 && opened())).toEqual([page]);
});
