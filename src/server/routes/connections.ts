import { existsSync } from "node:fs";
import * as z from "zod";
import { listGrants, revokeGrant } from "../../actions/gate/grants.ts";
import { Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { configPath, readServers, type ServerEntry, saveServers, setDisabled } from "../../mcp/config.ts";
import type { Connection, Status } from "../../mcp/connection.ts";
import { openConnections } from "../../mcp/connections.ts";
import { describeTarget } from "../../mcp/keys.ts";
import { secretName, serverPrefix } from "../../mcp/names.ts";
import { claudeDesktopPath, claudeDesktopServers, pastedServers } from "../../mcp/pasted.ts";
import { SignInNeeded } from "../../mcp/refusals.ts";
import { newToken, readServing, saveServing } from "../../mcp/server/config.ts";
import { type EndpointState, openEndpoint } from "../../mcp/server/endpoint.ts";
import { sharedFolders } from "../../mcp/server/folders.ts";
import { type Route, route } from "../route.ts";

export interface ConnectionView {
  name: string;
  status: Status;
  /** The whole command or address, with secrets masked. */
  target?: string;
  tools: string[];
  prompts: string[];
  /** What was left out or set aside. */
  notes: string[];
  error?: string;
  /** The last that the server printed. */
  output: string;
  signIn?: "needed" | "done";
}

export interface ConnectionsView {
  file: string;
  /** What is wrong with that file. */
  error?: string;
  canImport: boolean;
  servers: ConnectionView[];
}

/** A server as it would be added. */
export interface Proposal {
  name: string;
  target?: string;
  error?: string;
  /** A server of that name is configured already. */
  exists: boolean;
}

export interface EndpointView extends EndpointState {
  folders: string[];
}

const Addition = z.strictObject({
  config: z.string().optional(),
  name: z.string().trim().max(100).optional(),
  from: z.literal("claude-desktop").optional(),
});

export const connectionRoutes: Route[] = [
  route({
    method: "GET",
    path: "/connections",
    summary: "The MCP servers that Mori connects to, with their status and tools",
    handle: ({ agent }) => viewAll(agent.host),
  }),
  route({
    method: "POST",
    path: "/connections/preview",
    summary: "What a pasted `config`, or an import `from` Claude Desktop, would run; nothing is saved or started",
    body: Addition,
    handle({ agent: { host }, body }): Proposal[] {
      const taken = new Set(readServers(host).map(({ name }) => name));
      return proposed(host, body).map(({ name, config, error }) => ({
        name,
        error,
        // Pasted text comes back unmasked, or calling a part of a command a key would hide that part.
        target: config && describeTarget(config, body.from !== undefined),
        exists: taken.has(name),
      }));
    },
  }),
  route({
    method: "POST",
    path: "/connections",
    summary: "Add and start those servers, or `only` some of them; one that exists needs `replace`",
    body: Addition.extend({ only: z.array(z.string()).optional(), replace: z.boolean().optional() }),
    async handle({ agent: { host }, body }) {
      const entries = proposed(host, body).filter(({ name }) => body.only?.includes(name) ?? true);
      const taken = new Map(readServers(host).map((entry) => [entry.name, entry]));
      for (const { name, error } of entries) {
        if (error) throw new Failure(error);
        if (taken.has(name) && !body.replace)
          throw new Failure(`A server named "${name}" exists. Choose another name.`);
      }
      saveServers(host, entries);
      const moved = entries.filter(({ name, config }) => origin(taken.get(name)?.config) !== origin(config));
      for (const { name } of moved) await forget(host, name, taken.get(name)?.config?.url);
      return reload(host, ...entries.map(({ name }) => name));
    },
  }),
  route({
    method: "POST",
    path: "/connections/reload",
    summary: "Close every connection, read mcp.json and the PATH again, and reconnect",
    async handle({ agent: { host } }) {
      host.use(openEndpoint).apply();
      await host.use(openConnections).reload();
      return viewAll(host);
    },
  }),
  route({
    method: "PATCH",
    path: "/connections/{name}",
    summary: "Disable or enable a server; an empty body only reconnects it",
    body: z.strictObject({ disabled: z.boolean().optional() }),
    handle({ agent: { host }, params, body }) {
      const { name } = host.use(openConnections).get(params.name);
      if (body.disabled !== undefined) setDisabled(host, name, body.disabled);
      return reload(host, name);
    },
  }),
  route({
    method: "DELETE",
    path: "/connections/{name}",
    summary: "Remove a server, with its sign-in and the grants for its tools",
    async handle({ agent: { host }, params }) {
      const { name, entry } = host.use(openConnections).get(params.name);
      saveServers(host, [{ name, raw: undefined }]);
      await forget(host, name, entry.config?.url);
      return reload(host, name);
    },
  }),
  route({
    method: "POST",
    path: "/connections/{name}/sign-in",
    summary: "Open the server's sign-in page in the browser, and answer with its `url`",
    handle({ agent: { host }, params }) {
      const connection = host.use(openConnections).get(params.name);
      return new Promise((resolve, reject) => {
        const open = (url: string): Promise<void> => {
          resolve({ url });
          return connection.browse(url);
        };
        connection.signIn(open).catch(reject);
      });
    },
  }),
  route({
    method: "DELETE",
    path: "/connections/{name}/sign-in",
    summary: "Forget the server's tokens",
    async handle({ agent: { host }, params }) {
      const { name, config } = host.use(openConnections).get(params.name);
      await host.secrets.set(secretName(name, config.url ?? ""), undefined);
      return reload(host, name);
    },
  }),
  route({
    method: "GET",
    path: "/mcp-server",
    summary: "Whether and where Mori serves MCP",
    handle: ({ agent }) => viewEndpoint(agent.host),
  }),
  route({
    method: "PATCH",
    path: "/mcp-server",
    summary: "Turn Mori's MCP server on or off, or move it",
    body: z.strictObject({ enabled: z.boolean().optional(), port: z.int().min(0).max(65535).optional() }),
    handle({ agent: { host }, body }) {
      saveServing(host, body);
      host.changes.emit("connections");
      return viewEndpoint(host);
    },
  }),
  route({
    method: "GET",
    path: "/mcp-server/token",
    summary: "The token of Mori's MCP server",
    handle: ({ agent }) => ({ token: readServing(agent.host).token }),
  }),
  route({
    method: "POST",
    path: "/mcp-server/token",
    summary: "Replace that token; the old one stops working at once",
    handle: ({ agent }) => ({ token: saveServing(agent.host, { token: newToken() }).token }),
  }),
];

function proposed(host: Host, { config, name, from }: z.infer<typeof Addition>): ServerEntry[] {
  if (from ? config !== undefined : !config?.trim()) throw new Failure("Paste the server's config.");
  return from ? claudeDesktopServers(host) : pastedServers(config ?? "", name);
}

async function reload(host: Host, ...names: string[]): Promise<ConnectionsView> {
  await host.use(openConnections).reload(names);
  return viewAll(host);
}

function origin(config: ServerEntry["config"]): string {
  return JSON.stringify([config?.command, config?.args, config?.url]);
}

/** Another server that takes the name later must not inherit the trust that this one was given. */
async function forget(host: Host, name: string, url: string | undefined): Promise<void> {
  for (const { id, key } of listGrants(host)) if (key.startsWith(`tool ${serverPrefix(name)}`)) revokeGrant(host, id);
  if (url && host.secrets.source(secretName(name, url))) await host.secrets.set(secretName(name, url), undefined);
}

function viewAll(host: Host): ConnectionsView {
  const connections = host.use(openConnections);
  return {
    file: configPath(host),
    error: connections.error,
    canImport: existsSync(claudeDesktopPath(host)),
    servers: connections.list().map(view),
  };
}

function view({
  host,
  name,
  status,
  entry: { config },
  catalog,
  error,
  output,
  needsSignIn,
}: Connection): ConnectionView {
  const signedIn = config?.url && host.secrets.source(secretName(name, config.url));
  return {
    name,
    status,
    target: config && describeTarget(config),
    tools: catalog?.tools.map(({ own }) => own) ?? [],
    prompts: catalog?.prompts.map(({ name }) => `/${name}`) ?? [],
    notes: catalog?.notes() ?? [],
    // The screen has a button where this error names an action.
    error: error === new SignInNeeded(name).message ? undefined : error,
    output,
    signIn: needsSignIn ? "needed" : signedIn ? "done" : undefined,
  };
}

function viewEndpoint(host: Host): EndpointView {
  return { ...host.use(openEndpoint).apply(), folders: sharedFolders(host) };
}
