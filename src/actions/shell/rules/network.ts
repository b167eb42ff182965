// Programs that fetch from an address, or send to one.
import { basename } from "node:path";
import { isLoopback } from "../../../host/network.ts";
import { type Findings, parseAddress } from "../findings.ts";
import { servesPort } from "../jobs.ts";
import { CONTENT, fillGaps, isKnown, table, UNKNOWN } from "../parse/values.ts";
import { type Call, pathsOf, type Rule, readOptions } from "./call.ts";
import { destinations, makeFolders, write } from "./files.ts";

export const UPLOADS = "it sends data to another machine";

export const NETWORK_PROGRAMS: Map<string, Rule> = table<Rule>([
  ["curl", curl],
  ["wget wget2", wget],
  ["http https xh xhs", httpie],
  [
    "aria2c lynx w3m links yt-dlp",
    (call) =>
      reach(
        call,
        call.args.filter((arg) => /:\/\/|^\0/.test(arg)),
        false,
      ),
  ],
  ["ping ping6 dig host nslookup traceroute whois", lookUp],
  ["nc ncat netcat", netcat],
  ["ssh mosh autossh", ssh],
  ["scp rsync", transfer],
  ["npm pnpm yarn pip cargo gem brew", lookUpPackage],
]);

type Payload = "files" | "text" | false;

function isOwnServer({ scope }: Findings, address: string): boolean {
  return isLocal(address) && servesPort(scope.host, Number(parseAddress(address)?.port));
}

function isLocal(address: string): boolean {
  return isLoopback(parseAddress(address)?.hostname.replace("0.0.0.0", "localhost") ?? "");
}

/**
 * Trying out a server on this machine is no upload: with typed data until outside text may have suggested it,
 * and with files when a background command is that server.
 */
function reach({ found, args }: Call, addresses: string[], sends: Payload, diverted = false): void {
  const remote = addresses.filter((address) => !address.startsWith("file:"));
  for (const address of diverted ? [...remote, UNKNOWN] : remote) found.fetch(address);
  const payload = args.some((arg) => arg.includes(CONTENT)) ? "files" : sends;
  const casual = payload === "text" && found.scope.evidence.outside.length === 0;
  const isTrial = (address: string): boolean => isOwnServer(found, address) || (casual && isLocal(address));
  if (payload && (diverted || remote.length === 0 || !remote.every(isTrial))) found.ask(UPLOADS);
}

function download(call: Call, files: string[]): void {
  const named = files.filter((file) => file && file !== "-");
  write(call, named, true);
  for (const path of pathsOf(call, named)) call.found.contents.set(path, UNKNOWN);
}

const remoteName = (address: string): string =>
  basename(address.replace(/[?#].*/s, "").replace(/^(\w+:\/\/)?[^/]*/, ""));
const changes = (methods: string[]): boolean => methods.some((method) => !/^(GET|HEAD|OPTIONS)$/i.test(method));

const CURL_SENDS = "d F T data data-raw data-binary data-ascii data-urlencode json form form-string upload-file";
const CURL_DIVERTS = "x K proxy config connect-to resolve unix-socket socks5 preproxy";
const CURL_VALUED = `${CURL_SENDS} ${CURL_DIVERTS} o X H A u e b c D m w r C E y Y z url output output-dir request header
  user-agent user referer cookie cookie-jar dump-header max-time connect-timeout write-out range retry retry-delay
  retry-max-time cacert cert key limit-rate max-redirs max-filesize continue-at noproxy proto oauth2-bearer url-query`;

function curl(call: Call): void {
  const { operands, has, values } = readOptions(call.args, CURL_VALUED);
  const addresses = [...operands, ...values("url")];
  const fromFile = values(`${CURL_SENDS} H header url-query`).some(
    (value) => /^([\w.-]*@|[\w.[\]-]+=[@<])/.test(value) && !/^[\w-]+:/.test(value),
  );
  const sends = changes(values("X request")) || (has(CURL_SENDS) && !has("G get"));
  reach(call, addresses, fromFile || has("T upload-file") ? "files" : sends && "text", has(CURL_DIVERTS));
  if (has("unix-socket abstract-unix-socket"))
    call.found.ask("it talks to a service of this machine through its socket");
  const [folder] = call.args.includes("--output-dir") ? values("output-dir").slice(-1) : [];
  const files = [...values("o output"), ...(has("O remote-name") ? addresses.map(remoteName) : [])];
  download(
    call,
    files.map((file) => (folder ? `${folder}/${file}` : file)),
  );
  write(
    call,
    values("c D").filter((file) => file !== "-"),
    true,
  );
}

function wget(call: Call): void {
  const sending = "post-data post-file body-data body-file";
  const valued = `${sending} O o P i e t T U w l A R output-document output-file directory-prefix input-file method header
    user-agent tries timeout user password`;
  const { operands, has, values } = readOptions(
    call.args.filter((arg) => !/^-n[a-zA-Z]{1,2}$/.test(arg)),
    valued,
  );
  const sends = has("post-file body-file") ? "files" : (has(sending) || changes(values("method"))) && "text";
  reach(call, operands, sends, has("i input-file e execute"));
  const [folder = "."] = values("P directory-prefix");
  const named = operands.map(remoteName).filter(Boolean);
  if (has("O output-document")) download(call, values("O output-document"));
  else if (!has("spider"))
    download(
      call,
      named.map((name) => `${folder}/${name}`),
    );
  makeFolders(call, values("P directory-prefix"));
}

function httpie(call: Call): void {
  const { operands, values, has } = readOptions(call.args, "a o auth output session print p raw");
  const method = /^(GET|HEAD|OPTIONS|POST|PUT|PATCH|DELETE)$/i.test(operands[0] ?? "") ? operands.splice(0, 1) : [];
  const [address = "", ...fields] = operands;
  const files = call.stdin !== undefined || fields.some((field) => /^[^:=@]*:?=?@/.test(field));
  const text = has("raw") || changes(method) || fields.some((field) => /^[^:=@]+(:=|=(?!=))/.test(field));
  if (address) reach(call, [address.replace(/^:/, "localhost:")], files ? "files" : text && "text");
  download(call, values("o output"));
}

/** A name that is looked up carries data as well as any address does. */
function lookUp(call: Call): void {
  const hosts = call.args.filter((arg) =>
    /^@?[\w\0-]+(\.[\w\0-]+)*\.[a-z\0]+$|^\0|^\d+(\.\d+){3}$/i.test(fillGaps(arg, UNKNOWN)),
  );
  reach(
    call,
    hosts.map((host) => host.replace(/^@/, "")),
    false,
  );
}

/** A package's description is written by a stranger. */
function lookUpPackage({ args, found }: Call): void {
  if (/^(view|info|search)$/.test(args[0] ?? "")) found.sources.add("a package registry");
}

function netcat(call: Call): void {
  const { operands, has } = readOptions(call.args, "w p s i q e c x X");
  const [host = UNKNOWN, port = ""] = operands;
  if (has("e c l U exec sh-exec listen")) call.found.ask("it opens a raw network connection");
  else reach(call, [/^\d+$/.test(port) ? `${host}:${port}` : host], !has("z") && "files", has("x"));
}

function ssh({ args, found }: Call): void {
  if (readOptions(args, "b c D E e F I i J L l m O o p R S W w", true).operands.length === 0) return;
  found.sources.add("another machine");
  found.ask("it runs commands on another machine, and can send data there");
}

function transfer(call: Call): void {
  const { found, name } = call;
  const valued =
    name === "scp" ? "P i o F J l c S" : "e f rsh exclude include filter exclude-from files-from port chmod";
  const options = readOptions(call.args, valued);
  const { operands, has } = options;
  const isRemote = (word: string): boolean => /^[^/]+:/.test(word) || word.startsWith(UNKNOWN);
  if (name === "rsync" && has("n dry-run")) return;
  if (has("delete delete-before delete-during delete-after delete-delay delete-excluded remove-source-files")) {
    found.ask("it deletes files that are not known before it runs, so undo cannot restore them", true);
    const targets = pathsOf(call, operands.slice(-1)).filter((path) => found.isProtected(path));
    if (has("delete") && operands.at(-2)?.endsWith("/")) for (const path of targets) found.delete(path, true);
  }
  if (operands.length > 1 && isRemote(operands.at(-1) ?? "")) found.ask(UPLOADS);
  else if (operands.some(isRemote)) found.ask("it signs in to another machine with the user's keys");
  else {
    const words = operands.map((word, at) => (at < operands.length - 1 && word.endsWith("/") ? `${word}.` : word));
    const plain = readOptions(["--", ...words]);
    for (const [, to] of destinations(call, plain)) if (isKnown(to)) found.write(to);
  }
}
