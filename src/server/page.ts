import type { Hono } from "hono";
import type { Access } from "./access.ts";

/** Serves the UI, and trades a one-time code for the token. */
export function servePage(app: Hono, access: Access): void {
  app.post("/login", async (c) => {
    const token = access.redeem(await c.req.text());
    return token
      ? c.json({ token })
      : c.json({ error: "This address was used already, or has expired. Run mori again for a new one." }, 401);
  });
}
