import { sha256 } from "../host/digest.ts";

/** The strictest provider's limit. */
const LONGEST_NAME = 64;
const LONGEST_SERVER = 40;
const DIGEST = 8;

/** `mcp__server__`. The server's part never holds `__` or ends in `_`, so no two servers' tools can share a name. */
export function serverPrefix(server: string): string {
  const plain = /^[a-z\d-]+(_[a-z\d-]+)*$/i.test(server) && server.length <= LONGEST_SERVER;
  return `mcp__${plain ? server : alias(server, LONGEST_SERVER / 2)}__`;
}

/** A name that every provider takes. It depends on nothing but the two names, so grants for it stay true. */
export function toolName(server: string, tool: string): string {
  const prefix = serverPrefix(server);
  const room = LONGEST_NAME - prefix.length;
  return prefix + (/^[\w-]+$/.test(tool) && tool.length <= room ? tool : alias(tool, room));
}

function alias(name: string, room: number): string {
  const readable = name.slice(0, room - DIGEST - 1).split(/[^a-z\d-]+/i);
  return [...readable.filter(Boolean), sha256(name).slice(0, DIGEST)].join("_");
}

/** Where a server's sign-in is stored. The address is part of it, so tokens never follow a name to another address. */
export function secretName(server: string, url: string): string {
  return `MCP_SIGN_IN_${sha256(`${server} ${url}`).slice(0, 16).toUpperCase()}`;
}
