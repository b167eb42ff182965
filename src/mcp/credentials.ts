// What a sign-in leaves in the secret store, and the requests that use it.
import { extractWWWAuthenticateParams, refreshAuthorization } from "@modelcontextprotocol/sdk/client/auth.js";
import { InvalidClientError, InvalidGrantError } from "@modelcontextprotocol/sdk/server/auth/errors.js";
import type {
  AuthorizationServerMetadata,
  OAuthClientInformationMixed,
} from "@modelcontextprotocol/sdk/shared/auth.js";
import { explain, Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { type Fetch, isLoopback } from "../host/network.ts";
import { secretName } from "./names.ts";
import { SignInNeeded } from "./refusals.ts";

/** The secret store masks the fields whose names end in "token" or "secret". */
export interface SignedIn {
  issuer: string;
  /** Only what a refresh needs of it, since keychains limit a secret's size. */
  metadata?: Pick<AuthorizationServerMetadata, "token_endpoint" | "token_endpoint_auth_methods_supported">;
  resource?: string;
  client: OAuthClientInformationMixed;
  scope?: string;
  accessToken: string;
  refreshToken?: string;
}

export type Challenge = ReturnType<typeof extractWWWAuthenticateParams>;

const AUTH_MS = 30_000;

/** A server chooses these addresses, so any that is not plainly a protected web address is refused. */
export function signInAddress({ ports }: Host, address: string | URL): URL {
  const url = URL.parse(address);
  const local = url && isLoopback(url.hostname);
  if (url && (url.protocol === "https:" || (url.protocol === "http:" && local)) && !(local && ports.has(+url.port)))
    return url;
  const shown = String(address).split("?")[0]?.slice(0, 200);
  throw new Failure(`Mori will not use "${shown}" for this: it takes only https addresses, and http on this machine.`);
}

/** For the authorization server, which gets none of the MCP server's headers. */
export function signInFetch(host: Host): Fetch {
  return async (input, init) =>
    host.network.fetch(signInAddress(host, String(input)), { ...init, signal: AbortSignal.timeout(AUTH_MS) });
}

/** One remote server's tokens. */
export class Credentials {
  /** What the server demanded when it last turned a request away for want of a sign-in. */
  challenge?: Challenge;
  readonly #host: Host;
  readonly #server: string;
  readonly #secret: string;
  #current?: Promise<SignedIn | undefined>;

  constructor(host: Host, server: string, url: string) {
    this.#host = host;
    this.#server = server;
    this.#secret = secretName(server, url);
  }

  async load(): Promise<SignedIn | undefined> {
    const stored = await this.#host.secrets.get(this.#secret);
    return stored ? JSON.parse(stored) : undefined;
  }

  async save(signedIn: SignedIn): Promise<SignedIn> {
    await this.#host.secrets.set(this.#secret, JSON.stringify(signedIn));
    this.#current = Promise.resolve(signedIn);
    return signedIn;
  }

  /** Sends a request with the access token, and once more with a fresh one if that has expired. */
  async send(request: (token?: string) => Promise<Response>): Promise<Response> {
    this.#current ??= this.load();
    const used = this.#current;
    const signedIn = await this.#settled(used);
    let response = await request(signedIn?.accessToken);
    if (response.status === 401 && signedIn) {
      // Requests that fail together share one refresh, since a refresh token may work only once.
      if (this.#current === used) this.#current = this.#refresh(signedIn);
      const fresh = await this.#settled(this.#current ?? this.load());
      if (fresh) {
        await response.body?.cancel();
        response = await request(fresh.accessToken);
      }
    }
    const demand = extractWWWAuthenticateParams(response);
    if (response.status === 401 || (response.status === 403 && demand.error === "insufficient_scope")) {
      this.challenge = demand;
      // The next request reads the store again, where a sign-in by any Mori will have put new tokens.
      this.#current = undefined;
      await response.body?.cancel();
      throw new SignInNeeded(this.#server);
    }
    return response;
  }

  async #settled(current: Promise<SignedIn | undefined>): Promise<SignedIn | undefined> {
    try {
      return await current;
    } catch (error) {
      this.#current = undefined;
      throw error;
    }
  }

  async #refresh(expired: SignedIn): Promise<SignedIn | undefined> {
    const stored = await this.load();
    if (stored?.accessToken !== expired.accessToken) return stored;
    if (!stored.refreshToken) return undefined;
    try {
      const tokens = await refreshAuthorization(stored.issuer, {
        metadata: stored.metadata as AuthorizationServerMetadata | undefined,
        clientInformation: stored.client,
        refreshToken: stored.refreshToken,
        resource: stored.resource,
        fetchFn: signInFetch(this.#host),
      });
      return await this.save({
        ...stored,
        accessToken: tokens.access_token,
        refreshToken: tokens.refresh_token || stored.refreshToken,
      });
    } catch (error) {
      // The tokens stay either way: an outage of the sign-in service must not sign the user out.
      if (error instanceof InvalidGrantError || error instanceof InvalidClientError) return undefined;
      throw new Failure(`The sign-in could not be renewed: ${explain(error)}`);
    }
  }
}
