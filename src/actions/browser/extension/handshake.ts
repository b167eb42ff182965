// How Mori and its extension prove to each other that they hold the same key, which neither ever sends. The
// extension must be as sure of Mori as Mori of it: whoever it takes for Mori can work the user's Chrome.

/** What both sides know of one connection. */
export interface Meeting {
  port: number;
  moriNonce: string;
  extensionNonce: string;
}

/** "extension" and "mori" are the two proofs. "secret" is the key that replaces a pairing code. */
export async function sign(key: string, purpose: "extension" | "mori" | "secret", meeting: Meeting): Promise<string> {
  const bytes = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);
  const hmac = await crypto.subtle.importKey("raw", bytes(key), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const signed = bytes(JSON.stringify([purpose, meeting.port, meeting.moriNonce, meeting.extensionNonce]));
  return btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.sign("HMAC", hmac, signed))));
}

/** A pairing code as typed or pasted: the port, then sixteen letters and digits. */
export function readCode(text: string): { port: number; key: string } | undefined {
  const [, port, key] = /^(\d{5})([A-Z2-9]{16})$/.exec(text.toUpperCase().replace(/[^A-Z\d]/g, "")) ?? [];
  return key ? { port: Number(port), key } : undefined;
}
