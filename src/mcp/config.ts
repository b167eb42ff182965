// mcp.json, in the shape that Claude Desktop uses.
import { join } from "node:path";
import * as z from "zod";
import { editConfig, readConfig } from "../host/config.ts";
import { explain, Failure, NotFound } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { validate } from "../host/validate.ts";

export const WRAPPERS = ["mcpServers", "servers"];

// People leave the quotes off a port or a flag.
const text = z.union([z.string(), z.number(), z.boolean()], "expected text").transform(String);
/** Some agents count `timeout` in seconds, and others in milliseconds. */
const seconds = z
  .number()
  .positive()
  .transform((given) => Math.min(given > 3600 ? given / 1000 : given, 86_400));

/** Keys that only other agents know, such as `type`, are left alone, so that any published config works as it is. */
const ServerConfig = z.lazy(() =>
  z
    .object({
      command: z.string().trim().min(1).optional(),
      args: z.array(text).default([]),
      env: z.record(z.string(), text).default({}),
      cwd: z.string().optional(),
      url: z.url({ protocol: /^https?$/, error: "expected an http or https address" }).optional(),
      headers: z.record(z.string(), text).default({}),
      disabled: z.boolean().default(false),
      connectTimeout: seconds.default(15),
      timeout: seconds.default(60),
      oauth: z
        .object({
          clientId: z.string().optional(),
          clientSecret: z.string().optional(),
          clientMetadataUrl: z.string().optional(),
          scope: z.string().optional(),
          callbackPort: z.int().min(1).max(65535).optional(),
        })
        .optional(),
    })
    .refine(({ command, url }) => !command !== !url, 'give either "command" or "url"'),
);
export type ServerConfig = z.infer<typeof ServerConfig>;

/** One server's part of a config. A wrong one fails alone. */
export type ServerEntry = { name: string; raw: unknown } & (
  | { config: ServerConfig; error?: undefined }
  | { config?: undefined; error: string }
);

export function configPath({ home }: Host): string {
  return join(home, "mcp.json");
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function readServers(host: Host): ServerEntry[] {
  const path = configPath(host);
  const file = readConfig(path);
  const servers = serversIn(file, path);
  const stray = ([, raw]: [string, unknown]): boolean => isRecord(raw) && ("command" in raw || "url" in raw);
  if (stray(["", file]) || Object.entries(file as object).some((entry) => !WRAPPERS.includes(entry[0]) && stray(entry)))
    throw new Failure(`${path} has a server outside "mcpServers". Write {"mcpServers": {"NAME": {…}}}.`);
  return servers.map(([name, raw]) => readEntry(name, raw));
}

export function serversIn(file: unknown, source: string): [name: string, raw: unknown][] {
  const wrapped = isRecord(file) ? WRAPPERS.map((wrapper) => file[wrapper] ?? {}) : [file];
  if (!wrapped.every(isRecord)) throw new Failure(`${source} must have the form {"mcpServers": {"NAME": {…}}}.`);
  return [...new Map(wrapped.flatMap(Object.entries))];
}

export function readEntry(name: string, raw: unknown): ServerEntry {
  try {
    return { name, raw, config: validate(ServerConfig, raw, `The config of "${name}" is wrong`) };
  } catch (error) {
    return { name, raw, error: explain(error) };
  }
}

/** Adds or replaces servers, or with `undefined` removes them. The rest of the file stays as it was typed. */
export function saveServers(host: Host, servers: { name: string; raw: unknown }[]): void {
  editConfig(
    configPath(host),
    servers.map(({ name, raw }) => [[wrapperOf(host, name) ?? "mcpServers", name], raw]),
  );
}

export function setDisabled(host: Host, name: string, disabled: boolean): void {
  const wrapper = wrapperOf(host, name);
  if (!wrapper) throw new NotFound(`There is no MCP server named "${name}".`);
  editConfig(configPath(host), [[[wrapper, name, "disabled"], disabled || undefined]]);
}

function wrapperOf(host: Host, name: string): string | undefined {
  const file = readConfig(configPath(host)) as Record<string, object | undefined>;
  return WRAPPERS.findLast((wrapper) => Object.hasOwn(file[wrapper] ?? {}, name));
}
