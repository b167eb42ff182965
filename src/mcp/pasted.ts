// Servers that the person is about to add: pasted as READMEs print them, or read from Claude Desktop.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { stripComments } from "jsonc-parser";
import { parseConfig, readConfig } from "../host/config.ts";
import { Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { isRecord, readEntry, type ServerEntry, serversIn, WRAPPERS } from "./config.ts";

const SOURCE = "The config";

/** Takes a whole file, one server with or without its name, or an address alone. */
export function pastedServers(text: string, name = ""): ServerEntry[] {
  const servers = unwrap(parse(text));
  if (servers.length === 0) throw new Failure('The config names no server. A server has a "command" or a "url".');
  return servers.map(([own, raw]) => {
    const chosen = (servers.length === 1 && name) || own;
    if (!chosen) throw new Failure("Give the server a short name.");
    return readEntry(chosen, raw);
  });
}

function parse(text: string): unknown {
  if (/^https?:\S+$/.test(text.trim())) return { url: text.trim() };
  const fragment = stripComments(text).trim().startsWith('"');
  return parseConfig(fragment ? `{${text.replace(/^\uFEFF/, "")}\n}` : text, SOURCE);
}

function unwrap(value: unknown): [name: string, raw: unknown][] {
  if (!isRecord(value) || WRAPPERS.some((wrapper) => wrapper in value)) return serversIn(value, SOURCE);
  // VS Code's settings hold the wrapper under "mcp".
  if (isRecord(value.mcp) && "servers" in value.mcp) return unwrap(value.mcp);
  return Object.values(value).every(isRecord) ? Object.entries(value) : [["", value]];
}

export function claudeDesktopPath({ userHome, env }: Host): string {
  const folder =
    process.platform === "darwin"
      ? join(userHome, "Library", "Application Support")
      : process.platform === "win32"
        ? env.APPDATA || join(userHome, "AppData", "Roaming")
        : env.XDG_CONFIG_HOME || join(userHome, ".config");
  return join(folder, "Claude", "claude_desktop_config.json");
}

export function claudeDesktopServers(host: Host): ServerEntry[] {
  const path = claudeDesktopPath(host);
  if (!existsSync(path)) throw new Failure(`Claude Desktop has no config at ${path}.`);
  const servers = serversIn(readConfig(path), path);
  if (servers.length === 0) throw new Failure(`${path} names no server.`);
  return servers.map(([name, raw]) => readEntry(name, raw));
}
