import type { ClientRequest } from "@modelcontextprotocol/sdk/types.js";
import type { z } from "zod";
import type { RunContext } from "../actions/action.ts";
import { abortable } from "../host/abortable.ts";
import { explain, Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import type { Catalog } from "./catalog.ts";
import type { ServerConfig, ServerEntry } from "./config.ts";
import type { Credentials } from "./credentials.ts";
import { hideKeys } from "./keys.ts";
import type { Caller, Link } from "./link.ts";
import { SessionExpired, SignInNeeded } from "./refusals.ts";

const KEPT_OUTPUT = 4000;
/** The pauses before a lost server is tried again. After the last, only a call or a reload tries. */
const RETRY_SECONDS = [0.2, 1, 5, 15, 60];
/** A server that stayed up this long has recovered, and gets all its retries again. */
const STEADY_MS = 30_000;
/** For the other requests of an expired session to be turned away too, and so be sent again. */
const EXPIRY_GRACE_MS = 2000;
const RELIST_MS = 500;

export type Status = "connecting" | "ready" | "error" | "disabled";

/** One configured server, across however many sessions it takes. */
export class Connection {
  readonly host: Host;
  readonly entry: ServerEntry;
  readonly name: string;
  status: Status;
  error?: string;
  /** It outlasts a lost session, so that a crash does not change the tools in the middle of a conversation. */
  catalog?: Catalog;
  /** Resolves once every change that the server has announced is in the catalog. */
  listed = Promise.resolve();
  credentials?: Credentials;
  readonly #onChange: () => void;
  readonly #closing = new AbortController();
  #output = "";
  #link?: Link;
  #opening?: Promise<Link>;
  #stale = false;
  #relisted = 0;
  #losses = 0;
  #since = 0;
  #retry?: ReturnType<typeof setTimeout>;
  #signingIn?: AbortController;

  constructor(host: Host, entry: ServerEntry, onChange: () => void) {
    this.host = host;
    this.entry = entry;
    this.name = entry.name;
    this.error = entry.error;
    this.status = entry.config ? (entry.config.disabled ? "disabled" : "connecting") : "error";
    this.#onChange = onChange;
    if (entry.config) hideKeys(host, entry.config);
  }

  get config(): ServerConfig {
    const { config, error } = this.entry;
    if (!config || config.disabled) throw new Failure(error ?? "It is disabled. Turn it on in Settings → Connections.");
    return config;
  }

  /** The last lines that the server printed. Masked before it is cut, or half a secret could remain. */
  get output(): string {
    return this.host.secrets.mask(this.#output).slice(-KEPT_OUTPUT).trim();
  }

  get needsSignIn(): boolean {
    return this.credentials?.challenge !== undefined;
  }

  /** Makes the first attempt, or waits for the one under way. How it went is in `status`. */
  async settle(): Promise<void> {
    if (this.status === "connecting") await this.link().catch(() => {});
    await this.listed;
  }

  /** The live session, opening one if there is none. */
  async link(): Promise<Link> {
    if (this.#link) return this.#link;
    this.#opening ??= this.#open(this.config).finally(() => {
      this.#opening = undefined;
    });
    return this.#opening;
  }

  /** Sends a request again only where the server is known not to have run it. */
  async use<T>(work: (link: Link) => Promise<T>, caller: Caller = {}): Promise<T> {
    const attempt = async (): Promise<T> => {
      const link = this.#link ?? (await abortable(this.link(), caller.signal));
      return work(link).catch(async (error) => {
        if (!(error instanceof SessionExpired)) throw error;
        if (this.#link === link) this.#link = undefined;
        setTimeout(() => link.close(), EXPIRY_GRACE_MS).unref();
        return work(await this.link());
      });
    };
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof SignInNeeded)) throw error;
      this.#onChange();
      if (!caller.permit) throw error;
      await this.signInWith(caller as RunContext);
      return attempt();
    }
  }

  request<T>(request: ClientRequest, result: z.ZodType<T>, caller?: Caller, asTask?: boolean): Promise<T> {
    return this.use((link) => link.request(request, result, caller, asTask), caller);
  }

  /** A new sign-in replaces one that was left unfinished. */
  async signIn(open: (address: string) => Promise<void>, signal?: AbortSignal): Promise<void> {
    if (!this.#link) await this.link().catch(() => {});
    if (!this.credentials) throw new Failure(this.error ?? "Only a server with a url takes a sign-in.");
    this.#signingIn?.abort(new Failure("Another sign-in was started."));
    this.#signingIn = new AbortController();
    const ended = AbortSignal.any([this.#signingIn.signal, this.#closing.signal, ...(signal ? [signal] : [])]);
    const { signIn } = await import("./oauth.ts");
    try {
      await signIn(this.host, this.config, this.credentials, open, ended);
    } catch (error) {
      // A call hears of the failure itself. Settings has long had its answer, and shows it with the server.
      if (!signal && !ended.aborted) this.#set(this.status, explain(error));
      throw error instanceof Failure || ended.aborted ? error : new Failure(`The sign-in failed: ${explain(error)}`);
    }
    this.#set(this.status);
    await this.link();
  }

  /** From within a call: the person is shown the page's address, and the browser opens only with their approval. */
  signInWith({ permit, progress, signal }: RunContext): Promise<void> {
    return this.signIn(async (address) => {
      const reason = "it opens the sign-in page in your browser";
      await permit({ summary: `Sign in to ${this.name}`, preview: address, effects: [{ kind: "consent", reason }] });
      progress({ text: `Sign in at ${address}\n` });
      await this.browse(address);
    }, signal);
  }

  /** Where no browser opens, the person can still use the address that they were shown. */
  async browse(address: string): Promise<void> {
    const { openLink } = await import("../host/opener.ts");
    await openLink(this.host, address).catch((error) => this.host.log(`Signing in to ${this.name}: ${explain(error)}`));
  }

  async close(): Promise<void> {
    clearTimeout(this.#retry);
    this.#closing.abort(new Failure("Mori closed the connection."));
    await this.#opening?.catch(() => {});
    await this.#link?.close();
  }

  async #open(config: ServerConfig): Promise<Link> {
    const { host, name } = this;
    this.#closing.signal.throwIfAborted();
    clearTimeout(this.#retry);
    this.#set("connecting");
    const [{ Link }, { readCatalog }] = await Promise.all([import("./link.ts"), import("./catalog.ts")]);
    if (config.url) this.credentials ??= new (await import("./credentials.ts")).Credentials(host, name, config.url);
    const link = new Link({
      host,
      name,
      config,
      print: (text) => {
        this.#output = (this.#output + text).slice(-4 * KEPT_OUTPUT);
      },
      changed: () => this.#relist(),
      closed: (link, why) => this.#link === link && this.#lost(why),
    });
    const budget = new AbortController();
    const late = `It did not connect within ${config.connectTimeout} seconds. Its "connectTimeout" in mcp.json sets that limit.`;
    const timer = setTimeout(() => budget.abort(new Failure(late)), config.connectTimeout * 1000);
    const stop = (): void => budget.abort(this.#closing.signal.reason);
    this.#closing.signal.addEventListener("abort", stop);
    try {
      this.#closing.signal.throwIfAborted();
      if (this.credentials) this.credentials.challenge = undefined;
      const listed = link.open(this.credentials, budget.signal).then(() => readCatalog(this, link));
      this.catalog = await abortable(listed, budget.signal);
      if (link.ended) throw new Failure(link.ended);
      this.#link = link;
      this.#since = Date.now();
      this.#set("ready");
      return link;
    } catch (thrown) {
      // The older transport hides the cause inside an error of its own.
      const error = this.needsSignIn ? new SignInNeeded(name) : thrown;
      this.#set("error", explain(error));
      await link.close();
      // A program that cannot start will not start later either, but a network may come up.
      if ((this.#losses > 0 || config.url) && !this.needsSignIn) this.#retryLater();
      throw error;
    } finally {
      clearTimeout(timer);
      this.#closing.signal.removeEventListener("abort", stop);
    }
  }

  /** Announcements that come while a listing waits its turn are all served by that one. */
  #relist(): void {
    if (this.#stale) return;
    this.#stale = true;
    this.listed = this.listed
      .then(async () => {
        const link = await (this.#opening ?? this.#link);
        // Some servers announce a change whenever they are asked for their list.
        const pause = this.#relisted + RELIST_MS - Date.now();
        if (pause > 0) await new Promise((resolve) => setTimeout(resolve, pause));
        this.#relisted = Date.now();
        this.#stale = false;
        if (link) this.catalog = await (await import("./catalog.ts")).readCatalog(this, link);
        this.#onChange();
      })
      .catch((error) => {
        this.#stale = false;
        this.host.log(`MCP server ${this.name}: its new list could not be read: ${explain(error)}`);
      });
  }

  #lost(why: string): void {
    this.#link = undefined;
    if (Date.now() - this.#since > STEADY_MS) this.#losses = 0;
    this.#set("error", why);
    this.#retryLater();
  }

  #retryLater(): void {
    const seconds = RETRY_SECONDS[this.#losses++];
    if (seconds === undefined || this.#closing.signal.aborted) return;
    this.#retry = setTimeout(() => this.link().catch(() => {}), seconds * 1000);
  }

  #set(status: Status, error?: string): void {
    if (this.#closing.signal.aborted) return;
    this.status = status;
    this.error = error && this.host.secrets.mask(error).slice(0, 2000);
    if (error) this.host.log(`MCP server ${this.name}: ${this.error}`);
    this.#onChange();
  }
}
