// What is checked between the gate and the connection, for fetches and the browser alike.
import { lookup } from "node:dns/promises";
import { unescape as decode } from "node:querystring";
import type { Host } from "../../host/host.ts";
import type { RunContext } from "../action.ts";
import { isNamed, isNumeric, whyClosed, zoneOf } from "../gate/addresses.ts";
import type { Scope } from "../scope.ts";

const REMEMBER_MS = 30_000;

export interface Resolver {
  lookup(hostname: string): Promise<string[]>;
  known: Map<string, { at: number; addresses: Promise<string[]> }>;
}

export function createResolver(): Resolver {
  return {
    lookup: async (hostname) => (await lookup(hostname, { all: true })).map(({ address }) => address),
    known: new Map(),
  };
}

/** The address with each IP that its name stands for. None where the name is unknown here, as behind a proxy. */
export async function resolve(url: URL, host: Host): Promise<URL[]> {
  if (isNumeric(url) || zoneOf(url, host) === "loopback") return [];
  const { lookup, known } = host.use(createResolver);
  for (const [name, { at }] of known) {
    if (Date.now() - at < REMEMBER_MS) break;
    known.delete(name);
  }
  const entry = known.get(url.hostname) ?? { at: Date.now(), addresses: lookup(url.hostname).catch(() => []) };
  known.set(url.hostname, entry);
  return (await entry.addresses).map((address) => {
    const numeric = new URL(url);
    numeric.hostname = address.includes(":") ? `[${address.replace(/%.*/, "")}]` : address;
    return numeric;
  });
}

/**
 * Brings to the gate what it could not know from the address that it allowed (`allowed`): where a redirect leads,
 * and what a name resolves to. Returns the resolved addresses.
 */
export async function approach(
  url: URL,
  allowed: URL | undefined,
  scope: Scope,
  { permit }: Pick<RunContext, "permit">,
): Promise<URL[]> {
  const { host } = scope;
  const gate = (target: URL, summary: string): Promise<void> =>
    permit({ summary, preview: url.href, effects: [{ kind: "fetch", url: target.href }] });
  const isPublic = zoneOf(url, host) === "public";
  // A site's own redirect is not the model's doing, unless the model wrote the target into the first address.
  const steered =
    allowed &&
    decode(allowed.pathname + allowed.search)
      .toLowerCase()
      .includes(url.hostname);
  if (url.host !== allowed?.host && (!isPublic || steered)) await gate(url, `Go on to ${url.host}`);

  host.network.assertReachable(url.hostname);
  const addresses = await resolve(url, host);
  const hidden =
    addresses.find((each) => whyClosed(each, host)) ??
    addresses.find((each) => isPublic && zoneOf(each, host) !== "public" && !isNamed(url, scope));
  if (hidden) await gate(hidden, `Reach ${url.host}, which is ${hidden.hostname}`);
  return addresses;
}
