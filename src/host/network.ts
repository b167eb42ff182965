import { Failure } from "./failure.ts";
import type { SettingsStore } from "./settings.ts";

export type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>;

export interface Network {
  /** Every HTTP request that Mori makes itself goes through here. */
  fetch: Fetch;
  /** Throws when the offline switch forbids reaching this host. For connections that are not HTTP. */
  assertReachable(hostname: string): void;
}

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[?::1\]?)$/i.test(hostname);
}

export function createNetwork(settings: SettingsStore, _env: NodeJS.ProcessEnv): Network {
  function assertReachable(hostname: string): void {
    if (settings.get().offline && !isLoopback(hostname)) {
      throw new Failure(`Mori is offline, so it did not contact ${hostname}. Turn off "offline" in Settings.`);
    }
  }
  return {
    assertReachable,
    async fetch(input, init) {
      assertReachable(new URL(input instanceof Request ? input.url : input).hostname);
      return fetch(input, init);
    },
  };
}
