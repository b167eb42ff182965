// Finds the file that loose words mean, such as "the report you just made" or a name without its folder.
import { statSync } from "node:fs";
import { basename, extname } from "node:path";
import { Failure } from "../../host/failure.ts";
import { readableUnder } from "../gate/files.ts";
import { findLocations } from "../gate/locations.ts";
import { existingPath, exists, realPath, resolvePath } from "../paths.ts";
import type { Scope } from "../scope.ts";

const DEPTH = 4;
const MOST_LISTED = 10;
const MADE = /^(you|made|created|wrote|written|generated|saved|built|produced|exported|downloaded|edited)$/;
const RECENT = /^(just|latest|last|newest)$/;
const FILLER = /^(the|an?|my|our|your|that|this|it|i|we|ve|have|of|for|from|in|on|about|file|earlier|now|me)$/;
const KINDS: [words: RegExp, extensions: RegExp][] = [
  [/^(spreadsheet|workbook|excel|sheet)$/, /^\.(xlsx?|xlsm|ods|csv)$/],
  [/^(deck|slides|presentation|powerpoint)$/, /^\.(pptx?|odp|key)$/],
  [/^(document|doc|word)$/, /^\.(docx?|odt|pdf|md|txt)$/],
  [/^(picture|image|photo|screenshot)$/, /^\.(png|jpe?g|gif|webp|heic)$/],
  [/^archive$/, /^\.(zip|gz|tar)$/],
];

/** `guessed` says that the file was picked out of the usual folders, not named or made here. */
export async function findFile(given: string, scope: Scope): Promise<{ path: string; guessed: boolean }> {
  if (/[\\/]/.test(given)) return { path: existingPath(given, scope), guessed: false };
  const made = madeHere(scope);
  const isNamed = (path: string): boolean => plain(basename(path)) === plain(given.trim());
  const here = resolvePath(given, scope);
  const own = [...made.keys()].filter(isNamed);
  if (isFile(here)) return { path: only(own.includes(here) ? [here] : [here, ...own], given), guessed: false };
  if (own.length > 0) return { path: only(own, given), guessed: false };

  const words = wordsOf(given);
  const telling = words.filter((word) => ![MADE, RECENT, FILLER].some((kind) => kind.test(word)));
  const fitsAll = (wanted: string[]) => (path: string) => wanted.every((word) => fits(word, path));
  // A whole name means that name, and never one like it.
  const whole = /\.[a-z]\w{0,4}$/i.test(given) && !/^(the|my|that|this) /i.test(given);
  if (!whole) {
    let matches = [...made.keys()].filter(fitsAll(telling));
    // "The report you made" may be called anything, but "the PDF you made" is a PDF.
    if (
      matches.length === 0 &&
      words.some((word) => MADE.test(word)) &&
      telling.every((word) => /^(report|summary|result|output)$/.test(word))
    )
      matches = [...made.keys()];
    if (words.some((word) => RECENT.test(word)))
      matches = matches.filter((path, _, [newest = ""]) => made.get(path) === made.get(newest));
    if (matches.length > 0) return { path: only(matches, given), guessed: false };
  }

  const files = await usualFiles(scope);
  const named = files.filter(isNamed);
  const alike = telling.length > 0 ? files.filter(fitsAll(telling)) : [];
  const matches = named.length > 0 || whole ? named : alike;
  if (matches.length > 0) return { path: only(matches, given), guessed: true };
  const hint = alike.length > 0 ? `These are alike:\n${list(alike)}` : "Find it with search_files, and give its path.";
  throw new Failure(`No file matches "${given}" in this conversation or the usual folders. ${hint}`);
}

function only(paths: string[], given: string): string {
  if (paths.length === 1) return paths[0] as string;
  throw new Failure(
    `"${given}" could mean ${paths.length} files. Ask the user which, and give its path:\n${list(paths)}`,
  );
}

function list(paths: string[]): string {
  const more = paths.length > MOST_LISTED ? [`and ${paths.length - MOST_LISTED} more`] : [];
  return [...paths.slice(0, MOST_LISTED), ...more].join("\n");
}

function plain(name: string): string {
  return name.normalize("NFKC").toLowerCase();
}

function wordsOf(text: string): string[] {
  const spaced = plain(text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2"));
  return spaced.match(/\p{Script=Han}|[\p{L}\p{M}]+|\p{N}+/gu) ?? [];
}

function fits(word: string, path: string): boolean {
  const singular = (each: string): string => each.replace(/(?<=...)s$/, "");
  if (KINDS.some(([words, extensions]) => words.test(word) && extensions.test(plain(extname(path))))) return true;
  return wordsOf(basename(path)).some((each) => singular(each) === singular(word));
}

function isFile(path: string): boolean {
  return exists(path) && statSync(path, { throwIfNoEntry: false })?.isFile() === true;
}

/** The files that this conversation wrote or moved, the newest first, each with the turn that last did. */
function madeHere({ host, session }: Scope): Map<string, string> {
  const rows = host.db.all<{ path: string; turn: string }>(
    `SELECT coalesce(value ->> 'to', value ->> 'path') AS path, turn, max(journal.id) AS latest
     FROM journal, json_each(effects) WHERE session = ? AND status = 'done' AND value ->> 'kind' IN ('write', 'move')
     GROUP BY 1 ORDER BY latest DESC`,
    session,
  );
  return new Map(rows.filter(({ path }) => isFile(path)).map(({ path, turn }) => [path, turn]));
}

async function usualFiles(scope: Scope): Promise<string[]> {
  const { fdir } = await import("fdir");
  const roots = new Set([realPath(scope.cwd), ...scope.host.use(findLocations).everyday]);
  const found = await Promise.all(
    [...roots].map((root) => {
      const readable = readableUnder(root, scope);
      return new fdir({ excludeSymlinks: true })
        .withFullPaths()
        .withMaxDepth(DEPTH)
        .exclude((name, path) => /^(\.|node_modules$)/.test(name) || !readable(path))
        .filter((path) => !/^(\.|~\$)/.test(basename(path)))
        .crawl(root)
        .withPromise();
    }),
  );
  return [...new Set(found.flat())].sort();
}
