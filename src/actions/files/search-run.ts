import { spawn } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { createInterface } from "node:readline";
import { fdir } from "fdir";
import picomatch from "picomatch";
import { explain, Failure } from "../../host/failure.ts";
import { findRipgrep } from "../../host/runtime/ripgrep.ts";
import { readableUnder } from "../gate/files.ts";
import { realPath } from "../paths.ts";
import type { Scope } from "../scope.ts";
import type { Search } from "./search.ts";

const MOST_MATCHES = 2000;
const SKIPPED = [".git", "node_modules"];

export async function runSearch(path: string, search: Search, scope: Scope, signal: AbortSignal): Promise<string> {
  const found = await (search.content ? byContent : byName)(realPath(path), search, scope, signal);
  if (found.length === 0) return `Nothing under ${path} matches.`;
  const note = found.length > MOST_MATCHES ? `\n[Only ${MOST_MATCHES} matches are shown. Narrow the search.]` : "";
  return found.slice(0, MOST_MATCHES).join("\n") + note;
}

function nameMatcher(root: string, name = ""): (path: string) => boolean {
  const part = name.toLowerCase().normalize();
  const glob = /[*?[{]/.test(name) ? picomatch(name, { nocase: true, dot: true, windows: sep === "\\" }) : undefined;
  return (path) => {
    const subject = name.includes("/") ? relative(root, path) : basename(path);
    return subject.toLowerCase().normalize().includes(part) || Boolean(glob?.(subject));
  };
}

async function byName(root: string, { name }: Search, scope: Scope, signal: AbortSignal): Promise<string[]> {
  const matches = nameMatcher(root, name);
  const visible = readableUnder(root, scope);
  const paths = await new fdir({ includeDirs: Boolean(name), signal, maxFiles: MOST_MATCHES + 1 })
    .withFullPaths()
    .exclude((folder) => SKIPPED.includes(folder))
    .filter((path) => path !== root + sep && matches(path) && visible(path))
    .crawl(root)
    .withPromise();
  signal.throwIfAborted();
  return paths.sort();
}

async function byContent(root: string, search: Search, scope: Scope, signal: AbortSignal): Promise<string[]> {
  const ripgrep = await scope.host.use(findRipgrep);
  const matches = nameMatcher(root, search.name);
  const visible = readableUnder(root, scope);
  const [cwd, target] = statSync(root).isDirectory() ? [root, "."] : [dirname(root), basename(root)];
  const flags = "--no-config --no-ignore --hidden --no-messages --smart-case --line-number --with-filename --null";
  // A long line is left out whole: cut short, it could end in half a secret, which masking would miss.
  const options = [...flags.split(" "), "--max-columns=2000", ...SKIPPED.map((name) => `--glob=!${name}`)];
  const pattern = [...(search.regex ? [] : ["--fixed-strings"]), "--regexp", search.content ?? ""];
  const child = spawn(ripgrep, [...options, ...pattern, "--", target], {
    cwd,
    env: {},
    windowsHide: true,
    signal,
    stdio: ["ignore", "pipe", "pipe"],
  });
  await once(child, "spawn").catch((error) => {
    signal.throwIfAborted();
    throw new Failure(`Nothing was searched, since ripgrep did not start: ${explain(error)}`);
  });
  const closed = once(child, "close").catch(() => {});
  let complaint = "";
  child.stderr.on("data", (data) => (complaint += data));

  const found: [path: string, line: string][] = [];
  for await (const line of createInterface({ input: child.stdout, signal })) {
    const [file = "", rest] = line.split("\0", 2);
    const path = join(cwd, file);
    if (rest === undefined || !matches(path) || !visible(path)) continue;
    if (found.push([path, `${path}:${rest}`]) > MOST_MATCHES) break;
  }
  const hasEnough = found.length > MOST_MATCHES;
  if (hasEnough) child.kill();
  await closed;
  signal.throwIfAborted();
  if (child.signalCode && !hasEnough)
    throw new Failure(`The search was cut short: ripgrep ended on ${child.signalCode}.`);
  if (complaint) throw new Failure(`The search pattern does not work: ${complaint.trim()}`);
  return found.sort(([a], [b]) => (a < b ? -1 : Number(a > b))).map(([, line]) => line);
}
