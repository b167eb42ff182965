// Judges an address by how it is written. Looking its name up would already tell a stranger's server that name, so
// the web and browser actions do that after the gate, and bring what they find back to it.
import type { BlockList } from "node:net";
import type { Host } from "../../host/host.ts";
import type { Scope } from "../scope.ts";
import { servesPort } from "../shell/jobs.ts";
import { ALLOW, ask, block, type Verdict } from "./verdict.ts";

export type Zone = "link-local" | "loopback" | "private" | "public";

/** The first that matches wins. Clouds that keep their metadata service outside link-local space count as in it. */
const SUBNETS: [Zone, string][] = [
  ["link-local", "169.254.0.0/16 fe80::/10 100.100.100.200/32 168.63.129.16/32 fd00:ec2::254/128"],
  ["loopback", "127.0.0.0/8 0.0.0.0/8 ::/127"],
  ["private", "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 100.64.0.0/10 224.0.0.0/3 fc00::/7 fec0::/10 ff00::/8"],
];
/** IPv6 prefixes whose last 32 bits are an IPv4 address: mapped, compatible, translated and NAT64. */
const CARRIERS = ["::ffff:", "::", "::ffff:0:", "64:ff9b::"];
const USUAL_PORTS = [4518, 4519];

function createSubnets(): [Zone, BlockList][] {
  const { BlockList } = process.getBuiltinModule("node:net");
  return SUBNETS.map(([zone, subnets]) => {
    const list = new BlockList();
    for (const [start = "", bits] of subnets.split(" ").map((subnet) => subnet.split("/"))) {
      if (start.includes(":")) list.addSubnet(start, Number(bits), "ipv6");
      else {
        list.addSubnet(start, Number(bits));
        for (const prefix of CARRIERS) list.addSubnet(prefix + start, 96 + Number(bits), "ipv6");
      }
    }
    return [zone, list];
  });
}

/** `URL` has already turned every octal, hexadecimal and short spelling into the usual one. */
export function isNumeric({ hostname }: URL): boolean {
  return /^(\[|[\d.]+$)/.test(hostname);
}

export function zoneOf(url: URL, host: Host): Zone {
  const name = url.hostname.replace(/^\[|\]$|\.+$/g, "");
  if (isNumeric(url)) {
    const family = name.includes(":") ? "ipv6" : "ipv4";
    return host.use(createSubnets).find(([, list]) => list.check(name, family))?.[0] ?? "public";
  }
  if (/^(metadata(\.google\.internal|\.goog)?|instance-data(\.ec2\.internal)?)$/.test(name)) return "link-local";
  if (/(^|\.)localhost(\.localdomain)?$|^ip6-(localhost|loopback)$/.test(name)) return "loopback";
  return /^[^.]+$|\.(local|internal|lan|home|corp|intranet|home\.arpa)$/.test(name) ? "private" : "public";
}

function portOf({ port, protocol }: URL): number {
  return Number(port) || (protocol === "https:" ? 443 : 80);
}

/** Why no action may reach the address, if none may. */
export function whyClosed(url: URL, host: Host): string | undefined {
  const zone = zoneOf(url, host);
  if (zone === "link-local") return `${url.hostname} is a link-local address, where cloud machines keep credentials`;
  const port = portOf(url);
  const own = zone === "loopback" && (USUAL_PORTS.includes(port) || host.ports.has(port));
  return own ? "Mori's own ports are closed to actions" : undefined;
}

/** On this machine each port is another program, so there the port must be named too, or be one that Mori started. */
export function isNamed(url: URL, { host, named }: Scope): boolean {
  if (zoneOf(url, host) !== "loopback") {
    const bare = url.hostname.replace(/^www\./, "");
    return named(bare) || named(process.getBuiltinModule("node:url").domainToUnicode(bare) || bare);
  }
  const port = portOf(url);
  return servesPort(host, port) || named(url.host) || named(`port ${port}`);
}

export function judgeAddress(address: string, scope: Scope): Verdict {
  // Read as HTTP whatever the scheme, since only then does `URL` normalise the host.
  const url = URL.parse(address.replace(/^(?!https?:)[a-z][\w+.-]*:\/\//i, "http://"));
  if (!url) return ask("each", `${address} cannot be read as an address`);
  const closed = whyClosed(url, scope.host);
  if (closed) return block(closed);
  if (isNamed(url, scope)) return ALLOW;

  const grant = { key: `fetch ${url.host}`, label: `Reach ${url.host}` };
  if (zoneOf(url, scope.host) !== "public")
    return ask("click", `${url.host} is a private address that you did not name`, grant);
  const { outside } = scope.evidence;
  if (outside.length === 0) return ALLOW;
  // An address copied whole from outside text tells its owner nothing new.
  const spellings = [address, url.href].map((each) => each.replace(/^https?:\/\/|\/$/gi, ""));
  if (outside.some((text) => spellings.some((each) => text.includes(each)))) return ALLOW;
  return ask("click", `after reading outside text, the model composed an address on ${url.host}`, grant);
}
