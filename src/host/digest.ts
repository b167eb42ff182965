import type { BinaryToTextEncoding, Hash } from "node:crypto";

/** `node:crypto` brings Node's streams with it, which would be a tenth of every start. So it loads on first use. */
export function startSha256(): Hash {
  return process.getBuiltinModule("node:crypto").createHash("sha256");
}

export function sha256(data: string | Uint8Array, encoding: BinaryToTextEncoding = "hex"): string {
  return startSha256().update(data).digest(encoding);
}
