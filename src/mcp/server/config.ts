// mcp-server.json: whether Mori serves MCP, where, and to whom.
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import * as z from "zod";
import { editConfig, readConfig } from "../../host/config.ts";
import type { Host } from "../../host/host.ts";
import { validate } from "../../host/validate.ts";

const Serving = z.strictObject({
  enabled: z.boolean().default(false),
  token: z.string().default(""),
  port: z.int().min(0).max(65535).default(4519),
});
export type Serving = z.infer<typeof Serving>;

function servingPath({ home }: Host): string {
  return join(home, "mcp-server.json");
}

export function readServing(host: Host): Serving {
  return validate(Serving, readConfig(servingPath(host)), `Correct ${servingPath(host)}`);
}

/** The first write also makes the token, which stays the same from then on. */
export function saveServing(host: Host, patch: Partial<Serving>): Serving {
  const { enabled, token } = readServing(host);
  const values = Object.entries({ enabled, token: token || newToken(), ...patch });
  editConfig(
    servingPath(host),
    values.map(([key, value]) => [[key], value]),
  );
  return readServing(host);
}

export function newToken(): string {
  return randomBytes(32).toString("hex");
}
