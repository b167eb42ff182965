import type { Action } from "../actions/action.ts";
import type { Source } from "../actions/registry.ts";
import { explain, Failure, NotFound } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { loginPath } from "../host/processes.ts";
import { readServers } from "./config.ts";
import { Connection } from "./connection.ts";
import { errorText } from "./foreign.ts";
import { serverPrefix } from "./names.ts";
import { makeOffer, type Offer } from "./offer.ts";
import type { Prompt } from "./prompts.ts";

/** For `host.use`. */
export function openConnections(host: Host): Connections {
  return new Connections(host);
}

/** The configured servers, as a source of actions. None is started until it is needed or `connectAll` is called. */
export class Connections implements Source {
  readonly #host: Host;
  #known?: Map<string, Connection>;
  #error?: string;
  #offer?: Offer;
  #editing = Promise.resolve();

  constructor(host: Host) {
    this.#host = host;
  }

  /** What is wrong with mcp.json as a whole. */
  get error(): string | undefined {
    return this.#servers && this.#error;
  }

  /** By name. */
  list(): Connection[] {
    return [...this.#servers.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  get(name: string): Connection {
    const connection = this.#servers.get(name);
    if (connection) return connection;
    const names = [...this.#servers.keys()].join(", ") || "none";
    throw new NotFound(`There is no MCP server named "${name}". The servers are: ${names}.`);
  }

  /** Resolves when each server is ready, has failed or has used up its budget. */
  async connectAll(): Promise<void> {
    await Promise.all(this.list().map((connection) => connection.settle()));
  }

  /** Reads mcp.json again, and reconnects the named servers, or all. Resolves once the old sessions are gone. */
  async reload(names?: string[]): Promise<void> {
    const dropped = this.#read(names);
    this.#changed();
    if (!names && this.list().some(({ entry }) => entry.config?.command)) void loginPath(this.#host, true);
    // A server may hold a port or a lock that its successor needs.
    this.#editing = Promise.all([this.#editing, ...dropped.map((connection) => connection.close())]).then(() => {});
    await this.#editing;
    void this.connectAll();
  }

  prompts(): Prompt[] {
    return this.list().flatMap(({ catalog }) => catalog?.prompts ?? []);
  }

  advertised(): Action[] {
    return this.#offered.advertised;
  }

  async all(): Promise<Action[]> {
    await this.connectAll();
    return [...this.list().flatMap(({ catalog }) => catalog?.tools ?? []), ...this.#offered.helpers];
  }

  async find(name: string): Promise<Action | undefined> {
    if (!name.startsWith("mcp__")) return this.#offered.helpers.find((action) => action.name === name);
    const owners = [...this.#servers.values()].filter(
      (connection) => name.startsWith(`mcp__${connection.name}__`) || name.startsWith(serverPrefix(connection.name)),
    );
    if (owners.length === 0 && this.error) throw new Failure(`error: ${this.error}`);
    for (const owner of owners) {
      try {
        if (!owner.catalog) await owner.link();
        await owner.listed;
      } catch (error) {
        if (owner === owners.at(-1)) throw new Failure(errorText(owner, error));
      }
      const action = owner.catalog?.byName.get(name);
      if (action) return action;
    }
    throw new Failure(`error: no MCP server has a tool named ${name}. Look for one with find_tools.`);
  }

  async close(): Promise<void> {
    await Promise.all([this.#editing, ...Array.from(this.#known?.values() ?? [], (connection) => connection.close())]);
  }

  /** mcp.json is first read here, so that its length adds nothing to Mori's start. */
  get #servers(): Map<string, Connection> {
    if (!this.#known) {
      this.#known = new Map();
      this.#read();
    }
    return this.#known;
  }

  get #offered(): Offer {
    this.#offer ??= makeOffer(
      this.list().filter(({ entry }) => entry.config?.disabled === false),
      (name) => this.get(name),
    );
    return this.#offer;
  }

  /** Returns the connections that it replaced or removed. While the file is broken, all stay as they are. */
  #read(names?: string[]): Connection[] {
    const touched = ({ name }: { name: string }): boolean => names?.includes(name) ?? true;
    const dropped = this.list().filter(touched);
    try {
      const entries = readServers(this.#host).filter(touched);
      for (const { name } of dropped) this.#servers.delete(name);
      for (const entry of entries) this.#servers.set(entry.name, new Connection(this.#host, entry, this.#changed));
      this.#error = undefined;
      return dropped;
    } catch (error) {
      this.#error = explain(error);
      return [];
    }
  }

  readonly #changed = (): void => {
    this.#offer = undefined;
    this.#host.changes.emit("connections");
  };
}
