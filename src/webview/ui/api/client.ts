// The page talks to its own origin and to nothing else: no address is ever taken from a link.
import { createSignal } from "solid-js";

const TOKEN = "mori.token";

export class ApiError extends Error {
  /** 0 when the engine could not be reached. */
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

const [signedOut, setSignedOut] = createSignal(false);

export { signedOut };

/** Trades the one-time code in the address for the token, which then lasts as long as the tab. */
async function signIn(): Promise<void> {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (!code) return;
  history.replaceState(null, "", `/${location.search}`);
  const response = await fetch("/login", { method: "POST", body: code }).catch(() => undefined);
  if (response?.ok) sessionStorage.setItem(TOKEN, (await response.json()).token);
}

const signingIn = signIn();

/** A request under `/api`. Throws an `ApiError` that holds the engine's own words. */
export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  await signingIn;
  const headers = { ...init.headers, authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` };
  const response = await fetch(`/api${path}`, { ...init, headers, cache: "no-store" }).catch(() => {
    throw new ApiError(0, "Mori is not answering. Check that it is still running.");
  });
  if (response.ok) return response;
  if (response.status === 401) setSignedOut(true);
  const body: { error?: string } = await response.json().catch(() => ({}));
  throw new ApiError(response.status, body.error ?? `Mori answered ${response.status}.`);
}

export async function api<T = unknown>(
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE",
  path: string,
  body?: unknown,
): Promise<T> {
  return (await request(path, { method, body: body instanceof Blob ? body : JSON.stringify(body) })).json();
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
