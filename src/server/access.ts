import { randomBytes } from "node:crypto";
import type { Host } from "../host/host.ts";
import { sameToken } from "../host/loopback.ts";

const CODE_MS = 10 * 60_000;

/** Who may use the API: whoever has the token. A browser trades a one-time code for it. */
export class Access {
  readonly #host: Host;
  readonly #codes = new Map<string, number>();
  #token = "";

  constructor(host: Host) {
    this.#host = host;
    this.#adopt(host.env.MORI_TOKEN || newToken());
  }

  get token(): string {
    return this.#token;
  }

  allows(authorization: string | undefined): boolean {
    return sameToken(authorization, this.#token);
  }

  /** The old token, and every unused code, stops working at once. */
  rotate(): string {
    this.#codes.clear();
    return this.#adopt(newToken());
  }

  newCode(): string {
    const code = newToken();
    this.#codes.set(code, Date.now() + CODE_MS);
    return code;
  }

  redeem(code: string): string | undefined {
    const expires = this.#codes.get(code) ?? 0;
    this.#codes.delete(code);
    return expires > Date.now() ? this.#token : undefined;
  }

  #adopt(token: string): string {
    this.#host.secrets.hide("MORI_TOKEN", token);
    this.#token = token;
    return token;
  }
}

function newToken(): string {
  return randomBytes(32).toString("base64url");
}
