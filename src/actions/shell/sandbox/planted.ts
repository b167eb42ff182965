// A mount cannot guard a file that does not exist yet, nor a link, nor a git configuration that git itself must write.
// So those are looked at before a confined command and again after it.
import { readFileSync, readlinkSync, renameSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { exists, isWithin } from "../../paths.ts";
import { attempt, type Findings } from "../findings.ts";
import { entries } from "../parse/globs.ts";
import { HARMLESS_GIT_KEY } from "../rules/git.ts";
import type { Layout } from "./layout.ts";

/** Gives a function that disarms what has been planted since, and says what that was. */
export function watchForPlanted({ access, repositories }: Layout, { places }: Findings): () => string[] {
  const isOpen = (path: string): boolean =>
    (access.get(path) ?? (dirname(path) === path ? "read" : isOpen(dirname(path)) && "write")) === "write";
  const stores = repositories.map(({ root }) => join(root, ".git")).filter(isOpen);
  const guarded = [...places.runsLater, ...places.credentials, ...stores.map((store) => join(store, "commondir"))];
  const linkAt = (path: string): string | undefined => (exists(path) ? attempt(readlinkSync, path) : undefined);
  const links = guarded
    .filter((path) => isOpen(path) && !isWithin(path, places.data))
    .map((path) => [path, linkAt(path)] as const);
  const hooksIn = (store: string): string[] =>
    entries(join(store, "hooks"))
      .filter((name) => !name.includes("."))
      .map((name) => join(store, "hooks", name));
  const hookStores = stores.filter((store) => isOpen(join(store, "hooks")));
  const hooks = new Set(hookStores.flatMap(hooksIn));
  const configs = [
    ...new Set([...stores.map((store) => join(store, "config")), ...repositories.flatMap((each) => each.configs)]),
  ]
    .filter(isOpen)
    .map((path) => [path, readText(path)] as const);

  return () => {
    const changed = links.filter(([path, was]) => linkAt(path) !== was);
    const planted = [
      ...changed.map(([path]) => path),
      ...hookStores.flatMap(hooksIn).filter((path) => !hooks.has(path)),
    ];
    const notes = planted.filter(exists).map((path) => {
      const aside = exists(`${path}.blocked`) ? `${path}.${Date.now()}.blocked` : `${path}.blocked`;
      renameSync(path, aside);
      return `${path} would run or be trusted later, so it was renamed to ${aside}`;
    });
    for (const [path, was] of changed) if (was && was !== path) symlinkSync(was, path);
    return [...notes, ...configs.flatMap(([path, was]) => cleanConfig(path, was))].map(
      (note) => `${note}; to keep it, run the command again with outside_sandbox`,
    );
  };
}

function readText(path: string): string {
  return exists(path) && statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, "utf8") : "";
}

/** Each line with the setting that it makes, or with none for a heading, a comment or a blank. */
function settings(text: string): { line: string; key?: string }[] {
  let section = "";
  return text.split("\n").map((line) => {
    const heading = /^\s*\[([\w.-]+)(?: "([^"\\]*)")?\]\s*$/.exec(line);
    if (heading) section = heading.slice(1).filter(Boolean).join(".");
    if (heading || /^\s*([#;].*)?$/.test(line)) return { line };
    // A line of any other shape, or one that goes on in the next, is not understood and so not harmless.
    const name = /^\s*([\w-]+)\s*(=.*[^\\]|=)?$/.exec(line)?.[1];
    if (!name && line.includes("[")) section = "?";
    return { line, key: name ? `${section}.${name}` : "?" };
  });
}

function cleanConfig(path: string, before: string): string[] {
  const after = readText(path);
  if (after === before) return [];
  const known = new Set(settings(before).map(({ key, line }) => `${key} ${line.trim()}`));
  const lines = settings(after);
  const risky = lines.filter(
    ({ key, line }) => key && !HARMLESS_GIT_KEY.test(key) && !known.has(`${key} ${line.trim()}`),
  );
  if (risky.length === 0) return [];
  // Moved away first, since the command may have made it a link to some other file.
  renameSync(path, `${path}.blocked`);
  const kept = lines.filter((each) => !risky.includes(each)).map(({ line }) => line);
  writeFileSync(path, before || kept.join("\n"), { flag: "wx" });
  return [`the git setting ${risky[0]?.key} could run a program later, so it was taken out of ${path}`];
}
