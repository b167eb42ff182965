// Signing in to a remote server: discovery, registration and PKCE are the SDK's, the person's part is here.
import { auth, discoverOAuthServerInfo, type OAuthClientProvider } from "@modelcontextprotocol/sdk/client/auth.js";
import type { OAuthClientInformationMixed } from "@modelcontextprotocol/sdk/shared/auth.js";
import { Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { isOwnRequest } from "../host/loopback.ts";
import { serve } from "../host/runtime/runtime.ts";
import type { ServerConfig } from "./config.ts";
import { type Credentials, signInAddress, signInFetch } from "./credentials.ts";

const WAIT_MINUTES = 10;

/** Resolves once the tokens are stored. `open` takes the person to the address where they sign in. */
export async function signIn(
  host: Host,
  { url = "", oauth = {} }: ServerConfig,
  credentials: Credentials,
  open: (address: string) => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  const serverUrl = signInAddress(host, url);
  const fetchFn = signInFetch(host);
  const { challenge = {} } = credentials;
  const discovered = await discoverOAuthServerInfo(serverUrl, { ...challenge, fetchFn });
  const { authorizationServerUrl: issuer, authorizationServerMetadata: metadata, resourceMetadata } = discovered;

  // A step up keeps what was granted before.
  const earlier = challenge.error === "insufficient_scope" ? (await credentials.load())?.scope : undefined;
  const asked =
    [oauth.scope, challenge.scope].filter(Boolean).join(" ") || resourceMetadata?.scopes_supported?.join(" ");
  const offline = asked && metadata?.scopes_supported?.includes("offline_access") && "offline_access";
  const scope = [...new Set([earlier, asked, offline].filter(Boolean).join(" ").split(" "))].join(" ") || undefined;

  const callback = listen(host, oauth.callbackPort);
  let client: OAuthClientInformationMixed | undefined = oauth.clientId
    ? { client_id: oauth.clientId, client_secret: oauth.clientSecret }
    : undefined;
  let verifier = "";
  const provider: OAuthClientProvider = {
    redirectUrl: callback.url,
    clientMetadataUrl: oauth.clientMetadataUrl,
    clientMetadata: {
      client_name: "Mori",
      redirect_uris: [callback.url],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: authMethod(metadata?.token_endpoint_auth_methods_supported),
    },
    state: () => callback.state,
    discoveryState: () => discovered,
    clientInformation: () => client,
    saveClientInformation(registered) {
      client = registered;
    },
    codeVerifier: () => verifier,
    saveCodeVerifier(made) {
      verifier = made;
    },
    redirectToAuthorization: (address) => open(signInAddress(host, address).href),
    // With a refresh token in sight the SDK would renew the old grant instead of asking for a wider one.
    tokens: () => undefined,
    async saveTokens(tokens) {
      const { client_id, client_secret } = client as OAuthClientInformationMixed;
      const method = client && "token_endpoint_auth_method" in client && client.token_endpoint_auth_method;
      const methods = method ? [method] : metadata?.token_endpoint_auth_methods_supported;
      await credentials.save({
        issuer,
        metadata: metadata && {
          token_endpoint: metadata.token_endpoint,
          token_endpoint_auth_methods_supported: methods,
        },
        resource: resourceMetadata?.resource,
        client: { client_id, client_secret },
        scope: tokens.scope ?? scope,
        accessToken: tokens.access_token,
        refreshToken: tokens.refresh_token,
      });
    },
  };

  try {
    if (metadata && !metadata.registration_endpoint && !client && !oauth.clientMetadataUrl)
      throw new Failure(`${issuer} does not register new clients. Add "oauth": {"clientId": "…"} to the config.`);
    await auth(provider, { serverUrl, scope, fetchFn });
    const answer = await callback.answer(signal);
    const authorizationCode = answer.get("code");
    if (!authorizationCode)
      throw new Failure(`The sign-in was refused: ${answer.get("error_description") ?? answer.get("error")}.`);
    const from = answer.get("iss");
    if (from !== null && from !== (metadata?.issuer ?? issuer))
      throw new Failure(`The sign-in was answered by ${from} instead of ${issuer}, so Mori did not use it.`);
    await auth(provider, { serverUrl, scope, fetchFn, authorizationCode });
    credentials.challenge = undefined;
  } finally {
    callback.close();
  }
}

/** A desktop program keeps no secret if the service allows that. */
function authMethod(supported: string[] = ["none"]): string | undefined {
  return ["none", "client_secret_basic", "client_secret_post"].find((method) => supported.includes(method));
}

interface Callback {
  url: string;
  state: string;
  answer(signal: AbortSignal): Promise<URLSearchParams>;
  close(): void;
}

/** Where the browser comes back to. It listens only while a sign-in is under way. */
function listen({ ports }: Host, wanted = 0): Callback {
  const state = crypto.randomUUID();
  const { promise, resolve, reject } = Promise.withResolvers<URLSearchParams>();
  const listener = serve(wanted, ({ url, headers }) => {
    const { searchParams } = new URL(url);
    if (!isOwnRequest(headers, listener.port) || searchParams.get("state") !== state)
      return new Response("This is not the sign-in that Mori waits for.", { status: 400 });
    // The page must be out before the listener closes.
    setTimeout(resolve, 20, searchParams);
    return new Response("You can close this tab and go back to Mori.");
  });
  ports.add(listener.port);
  return {
    url: `http://127.0.0.1:${listener.port}/callback`,
    state,
    answer(signal) {
      signal.throwIfAborted();
      const late = new Failure(`Nobody signed in within ${WAIT_MINUTES} minutes.`);
      const timer = setTimeout(reject, WAIT_MINUTES * 60_000, late);
      signal.addEventListener("abort", () => reject(signal.reason));
      return promise.finally(() => clearTimeout(timer));
    },
    close() {
      ports.delete(listener.port);
      listener.close();
    },
  };
}
