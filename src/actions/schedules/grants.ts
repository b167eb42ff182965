// A job's standing grants, and the short names that people and models give them.
import { Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { addGrant, revokeGrant, type StoredGrant, sendGrant } from "../gate/grants.ts";
import type { Grant } from "../gate/verdict.ts";

const USUAL: Record<string, Grant> = {
  telegram: sendGrant("telegram", "me"),
  discord: sendGrant("discord", "default"),
};

/** Splits at commas, but not at one in a quoted name. */
const ITEM = /(?:"[^"]*"|[^,;\n])+/g;

export async function readGrants(given: string | string[]): Promise<Grant[]> {
  const names = [given].flat().flatMap((list) => list.match(ITEM) ?? []);
  const grants = await Promise.all(names.flatMap((name) => (name.trim() ? [readGrant(name.trim())] : [])));
  return [...new Map(grants.flat().map((grant) => [grant.key, grant])).values()];
}

async function readGrant(name: string): Promise<Grant[]> {
  const usual = Object.entries(USUAL).find(([via]) => via === name.toLowerCase());
  if (usual) return [usual[1]];
  const channel = /^discord: ?(\d+)$/i.exec(name)?.[1];
  if (channel) return [sendGrant("discord", channel)];
  if (!name.includes("@") || name.includes("*"))
    throw new Failure(`"${name}" is no recipient. Give a mail address, "telegram", "discord" or "discord:CHANNEL_ID".`);
  // Read as a send reads it, or the grant would not match.
  const { readPeople } = await import("../messaging/mail/compose.ts");
  return readPeople([name]).map(({ address }) => sendGrant("email", address));
}

/** The name that `readGrants` reads as this grant. */
export function nameOf({ key }: Grant): string {
  const [, via, to = ""] = key.split(" ");
  return Object.keys(USUAL).find((name) => USUAL[name]?.key === key) ?? (via === "email" ? to : `${via}:${to}`);
}

export function grantsOf({ db }: Host, job: number): StoredGrant[] {
  return db.all("SELECT * FROM grants WHERE job = ? ORDER BY id", String(job));
}

/** Leaves the job with exactly these. */
export function setGrants(host: Host, job: number, grants: Grant[]): void {
  for (const { id, key } of grantsOf(host, job)) if (!grants.some((kept) => kept.key === key)) revokeGrant(host, id);
  for (const grant of grants) addGrant(host, grant, String(job));
}
