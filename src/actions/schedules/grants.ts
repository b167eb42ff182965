// A job's standing grants, and the short names that people and models give them.
import { Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { addGrant, revokeGrant, type StoredGrant, sendGrant } from "../gate/grants.ts";
import type { Grant } from "../gate/verdict.ts";

const USUAL: Record<string, Grant> = {
  telegram: sendGrant("telegram", "me"),
  discord: sendGrant("discord", "default"),
};

const ADDRESS = /^[^\s\p{C}@<>"*]+@[^\s\p{C}@<>"*]+$/u;

export function readGrants(given: string | string[]): Grant[] {
  const names = [given].flat().flatMap((list) => list.replace(/"[^"]*"/g, "").split(/[,;\n]/));
  const grants = names.flatMap((name) => (name.trim() ? [readGrant(name.trim())] : []));
  return [...new Map(grants.map((grant) => [grant.key, grant])).values()];
}

function readGrant(name: string): Grant {
  const usual = Object.entries(USUAL).find(([via]) => via === name.toLowerCase());
  if (usual) return usual[1];
  const channel = /^discord: ?(\d+)$/i.exec(name)?.[1];
  if (channel) return sendGrant("discord", channel);
  const address = /^[^<@]*<(.*)>$/.exec(name)?.[1] ?? name;
  if (ADDRESS.test(address)) return sendGrant("email", address);
  throw new Failure(`"${name}" is no recipient. Give one mail address, "telegram", "discord" or "discord:CHANNEL_ID".`);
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
