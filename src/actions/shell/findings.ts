import { basename, dirname } from "node:path";
import { changedPaths, type Effect, type Risk } from "../effect.ts";
import { whyClosed, zoneOf } from "../gate/addresses.ts";
import { isProtectedRoot } from "../gate/files.ts";
import { findLocations, type Locations } from "../gate/locations.ts";
import { entryPath, isWithin, realPath } from "../paths.ts";
import type { Scope } from "../scope.ts";
import { servesPort } from "./jobs.ts";
import { fillGaps, isKnown, UNKNOWN, UNSET } from "./parse/values.ts";
import { isEverything } from "./parse/words.ts";

const HARMLESS_DEVICE =
  /^\/dev\/(null|zero|full|u?random|std(in|out|err)|tty|fd\/.*|shm\/.*)$|^\/proc\/self\/fd\/[0-2]$/;
const DISK = /^\/dev\/((sd|hd|vd|xvd)[a-z\0*?[]|nvme|mmcblk|r?disk|md|dm-|loop|mapper\/|block\/|nbd|mtd|root$|k?mem$)/;
const SOCKET = /^\/dev\/(tcp|udp)\//;
/** Beside the folders that the gate protects for every action: the system's second level, and anybody's home. */
const VITAL = /^\/(usr\/(s?bin|lib\w*|local|share)|var\/lib|System\/\w+|(home|Users)\/[^/]+)$/;
const MOST_REASONS = 3;
const LONGEST_PATH = 4096;
const GAP_NAME = "not-known-yet";

/** What the parse of one command shows. The paths that it takes are absolute, and may have gaps. */
export class Findings {
  readonly scope: Scope;
  readonly places: Locations;
  /** A sandbox will hold the command, unless it is approved. */
  readonly confined: boolean;
  /** What the command itself puts into files, in case it then runs them. */
  readonly contents = new Map<string, string>();
  /** Folders that it makes or enters. */
  readonly folders = new Set<string>();
  /** Files that it only writes into, without replacing them. */
  readonly inPlace = new Set<string>();
  /** Where its output may come from, when it reaches the network. */
  readonly sources = new Set<string>();
  /** It runs a git command that records something harmless in the repository's configuration. */
  configuresGit = false;
  readonly #risks = new Map<string, Risk>();
  readonly #effects = new Map<string, Effect>();
  readonly #read = new Set<string>();

  constructor(scope: Scope, confined: boolean) {
    this.scope = scope;
    this.confined = confined;
    this.places = scope.host.use(findLocations);
  }

  get effects(): Effect[] {
    return [...this.#effects.values()];
  }

  get risk(): Risk | undefined {
    const risks = [...this.#risks.values()];
    const worst = risks.find(({ verdict }) => verdict === "block");
    if (worst || risks.length === 0) return worst;
    risks.sort((a, b) => Number(b.irreversible) - Number(a.irreversible));
    const reasons = risks.slice(0, MOST_REASONS).map(({ reason }) => reason);
    return { verdict: "ask", reason: reasons.join("; "), irreversible: risks[0]?.irreversible };
  }

  ask(reason: string, irreversible = false): void {
    this.#risks.set(reason, { verdict: "ask", reason: fillGaps(reason, "…"), irreversible });
  }

  block(reason: string): void {
    this.#risks.set(reason, { verdict: "block", reason: fillGaps(reason, "…") });
  }

  note(risk: Risk | undefined): void {
    if (risk) this.#risks.set(risk.reason, { irreversible: false, ...risk });
  }

  /** For what a sandbox would have made safe. */
  askIfUnconfined(reason: string): void {
    if (!this.confined) this.ask(`${reason}, and there is no sandbox`);
  }

  isProtected(path: string): boolean {
    return isKnown(path) && (VITAL.test(path) || isProtectedRoot(path, this.scope));
  }

  /** Only reads that the gate may refuse become effects. `deep` reads all that is inside a folder. */
  read(path: string, deep = false): void {
    if (SOCKET.test(path)) this.ask("it opens a raw network connection");
    if (this.#read.has(`${deep}${path}`) || path.startsWith(UNKNOWN) || HARMLESS_DEVICE.test(path)) return;
    this.#read.add(`${deep}${path}`);
    const { places } = this;
    const named = fillGaps(path, "_");
    const real = attempt(realPath, named);
    if (places.isClosed(real, "read") || places.isCredential(real)) this.#add({ kind: "read", path: real });
    else if (deep && [...places.closed, ...places.credentials].some((inner) => isWithin(inner, real))) {
      this.askIfUnconfined(`it reads all of ${path}, with the keys that are kept there`);
    }
  }

  write(path: string, { inPlace = false, kind = "write" as "write" | "mkdir" } = {}): void {
    if (this.#isDevice(path)) return;
    if (kind === "mkdir") this.folders.add(path);
    if (inPlace) this.inPlace.add(path);
    if (isKnown(path)) this.#add({ kind, path });
    else this.#changeUnknown(path);
  }

  move(from: string, to: string): void {
    if (to === "/dev/null") this.delete(from, true);
    if (this.#isDevice(to)) return;
    if (isEverything(from) && this.isProtected(dirname(from))) this.block(`it empties ${dirname(from)}`);
    if (isKnown(from + to)) this.#add({ kind: "move", from, to });
    else for (const path of [from, to]) this.write(path);
  }

  delete(path: string, recursive: boolean): void {
    // With an unset variable, `rm -rf "$BUILD/"*` is `rm -rf /*`.
    const likely = path.replaceAll(UNSET, "").replace(/(?<=[^/])\/+$/, "");
    let whole = likely;
    while (whole.length < LONGEST_PATH && isEverything(whole)) whole = dirname(whole);
    if (recursive && whole.startsWith("/") && [whole, attempt(entryPath, whole)].some((at) => this.isProtected(at))) {
      const why = path.includes(UNSET) ? ", since a variable in it is not set" : "";
      this.block(`it would delete all of ${whole}${why}`);
    } else if (isKnown(path)) this.#add({ kind: "delete", path });
    else {
      this.ask("it deletes files that are not known before it runs, so undo cannot restore them", true);
      this.#changeUnknown(path);
    }
  }

  /** An address as a program takes it: perhaps without a scheme, perhaps with gaps. */
  fetch(address: string): void {
    const { host, evidence } = this.scope;
    const url = parseAddress(address);
    const wary = evidence.outside.length > 0;
    if (!url || url.host.includes(GAP_NAME)) {
      this.sources.add("the network");
      if (wary) this.ask("after reading outside text, it reaches an address that is not known before it runs");
      return;
    }
    const zone = zoneOf(url, host);
    if (zone === "loopback" && servesPort(host, Number(url.port))) return;
    this.sources.add(url.host);
    // Trying out a server nearby is everyday work in a shell, until outside text may have suggested it.
    if (wary || zone === "public" || whyClosed(url, host)) this.#add({ kind: "fetch", url: url.href });
  }

  #add(effect: Effect): void {
    if (changedPaths(effect).some(({ length }) => length > LONGEST_PATH)) this.ask("a path in it is too long to check");
    else this.#effects.set(JSON.stringify(effect), effect);
  }

  /** What is known of a path may already show that it lies in a guarded place. */
  #changeUnknown(path: string): void {
    const { places } = this;
    const guess = path.startsWith(UNKNOWN) ? "/" : attempt(realPath, fillGaps(path, "_"));
    if (places.isClosed(guess, "write") || places.isCredential(guess) || places.isRunLater(guess)) {
      this.#add({ kind: "write", path: guess });
    } else if (!places.isTemp(guess) && (basename(path).startsWith(UNKNOWN) || path.startsWith(UNKNOWN))) {
      this.askIfUnconfined("it changes a file that is not known before it runs");
    }
  }

  #isDevice(path: string): boolean {
    if (HARMLESS_DEVICE.test(path)) return true;
    const real = isKnown(path) && !path.startsWith("/dev/") ? attempt(realPath, path) : path;
    if (DISK.test(real)) this.block(`it writes straight to the disk ${real}`);
    else if (SOCKET.test(real)) this.ask("it sends data over a raw network connection");
    else if (real.startsWith("/dev/") && !HARMLESS_DEVICE.test(real)) this.ask(`it writes to the device ${real}`, true);
    return real.startsWith("/dev/");
  }
}

/** Read as HTTP whatever its scheme, since only then is the host normalised. */
export function parseAddress(address: string): URL | null {
  const filled = fillGaps(address.replace(/:\0[^/]?(?=\/|$)/, ""), GAP_NAME);
  return URL.parse(/^https:/i.test(filled) ? filled : `http://${filled.replace(/^[a-z][\w+.-]*:\/\//i, "")}`);
}

/** Most words are no paths at all, and the system may refuse to look them up. */
export function attempt(follow: (path: string) => string, path: string): string {
  try {
    return path.length > LONGEST_PATH ? path : follow(path);
  } catch {
    return path;
  }
}
