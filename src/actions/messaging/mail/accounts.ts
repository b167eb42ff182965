import { isIP } from "node:net";
import { unescape as decode } from "node:querystring";
import type { ConnectionOptions } from "node:tls";
import { explain, Failure } from "../../../host/failure.ts";
import type { Host } from "../../../host/host.ts";
import { isLoopback, isUntrusted } from "../../../host/network.ts";

export type Protocol = "smtp" | "imap";

/** Each server is an address such as `smtps://user:password@host:465`. An account is stored whole, as one secret. */
export interface Account extends Partial<Record<Protocol, string>> {
  address: string;
  /** The sender's name. */
  name?: string;
  source: "environment" | "stored";
}

export interface MailServer {
  host: string;
  port: number;
  /** TLS from the first byte, as opposed to STARTTLS. */
  secure: boolean;
  user: string;
  pass: string;
}

const SECRET = "MAIL:";
const PORTS: Record<string, number> = { "smtp:": 587, "smtps:": 465, "imap:": 143, "imaps:": 993 };

/** The first is the default. */
export async function listAccounts({ secrets }: Host): Promise<Account[]> {
  const [smtp, imap] = [await secrets.get("SMTP_URL"), await secrets.get("IMAP_URL")];
  const accounts: Account[] = [];
  if (smtp || imap) {
    const address = smtp ? addressIn(smtp, "smtp") : addressIn(imap as string, "imap");
    accounts.push({ address, smtp, imap, source: "environment" });
  }
  for (const name of Object.keys(secrets.stored()).filter((name) => name.startsWith(SECRET))) {
    const stored = await secrets.get(name);
    if (stored) accounts.push({ ...JSON.parse(stored), source: "stored" });
  }
  return accounts;
}

export function storeAccount({ secrets }: Host, address: string, account?: Omit<Account, "source">): Promise<void> {
  return secrets.set(SECRET + address.toLowerCase(), account && JSON.stringify(account));
}

/** The accounts that have such a server: all of them, or the one that is named. */
export async function accountsFor(host: Host, protocol: Protocol, named?: string): Promise<[Account, ...Account[]]> {
  const able = (await listAccounts(host)).filter((account) => account[protocol]);
  const deed = protocol === "smtp" ? "Sending" : "Reading";
  if (able.length === 0) {
    throw new Failure(
      `${deed} email is not set up. Add an account in Settings > Messaging, or set ${protocol.toUpperCase()}_URL to ${protocol}s://USER:PASSWORD@HOST.`,
    );
  }
  const [first, ...rest] = able.filter(({ address }) => !named || address.toLowerCase() === named.toLowerCase());
  if (first) return [first, ...rest];
  throw new Failure(
    `${deed} email is not set up for ${named}, but for ${able.map(({ address }) => address).join(", ")}.`,
  );
}

function parse(address: string, protocol: Protocol): URL {
  const url = URL.parse(address.trim());
  if (
    url?.hostname &&
    url.protocol.startsWith(protocol) &&
    url.protocol in PORTS &&
    url.pathname.length < 2 &&
    !url.hash
  )
    return url;
  throw new Failure(
    `The ${protocol.toUpperCase()} address must look like ${protocol}s://USER:PASSWORD@HOST:PORT, with any / ? or # in the password percent-encoded.`,
  );
}

export function readServer(address: string | undefined, protocol: Protocol): MailServer {
  const url = parse(address ?? "", protocol);
  const port = Number(url.port || PORTS[url.protocol]);
  return {
    host: url.hostname.replace(/^\[|\]$/g, ""),
    port,
    secure: url.protocol.endsWith("s:") || port === PORTS[`${protocol}s:`],
    user: decode(url.username),
    pass: decode(url.password),
  };
}

function addressIn(address: string, protocol: Protocol): string {
  const { user, host } = readServer(address, protocol);
  // In a query a plus would stand for a space, which no address has.
  const from = parse(address, protocol).searchParams.get("from")?.replaceAll(" ", "+");
  return from || (user.includes("@") ? user : `${user || "mori"}@${isIP(host) ? "localhost" : host}`);
}

/** How a connection is protected. `required` forbids going on in clear when STARTTLS is not offered. */
export async function protection(
  { network }: Host,
  { host, secure, pass }: MailServer,
): Promise<{ required: boolean; tls: ConnectionOptions }> {
  network.assertReachable(host);
  // A bridge on this machine signs its own certificate, and could as well be spoken to in clear.
  if (!secure && isLoopback(host)) return { required: false, tls: { rejectUnauthorized: false } };
  return { required: !secure && pass !== "", tls: { ca: await network.certificates() } };
}

/** A failure to connect or sign in, with its mend. */
export function connectionFailure(error: unknown, { host, port, user }: MailServer, denied: boolean): Failure {
  const { response, responseText } = error as { response?: unknown; responseText?: string };
  const said = responseText ?? (typeof response === "string" ? response : explain(error));
  if (denied) {
    return new Failure(
      `${host} did not let ${user || "Mori"} sign in (${said}). Check the password in Settings > Messaging; most services want an app password.`,
    );
  }
  if (isUntrusted(error))
    return new Failure(
      `The certificate of ${host} is not trusted (${said}). If it is your own, set caFile in Settings.`,
    );
  if (/STARTTLS/.test(explain(error)))
    return new Failure(`${host}:${port} offers no encryption, so the password was not sent. Use its TLS port.`);
  return new Failure(`Could not talk to ${host}:${port} (${said}). Check the server in Settings > Messaging.`);
}
