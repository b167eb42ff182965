// What every one of Mori's listeners checks before it does anything.
import { hash, timingSafeEqual } from "node:crypto";

/** Whether a request is addressed to this listener and, if a page made it, comes from the listener's own page. */
export function isOwnRequest(headers: Headers, port: number): boolean {
  const own = [`127.0.0.1:${port}`, `localhost:${port}`];
  const origin = headers.get("origin");
  return (
    own.includes(headers.get("host")?.toLowerCase() ?? "") &&
    (origin === null || own.some((host) => origin === `http://${host}`))
  );
}

/** Compares an Authorization header with a bearer token in constant time. */
export function sameToken(authorization: string | null | undefined, token: string): boolean {
  const given = /^Bearer (.+)$/i.exec(authorization ?? "")?.[1] ?? "";
  return token !== "" && timingSafeEqual(hash("sha256", given, "buffer"), hash("sha256", token, "buffer"));
}
