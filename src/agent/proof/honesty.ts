// Holds a reply's claims against the evidence and the disk.
import { lstatSync } from "node:fs";
import { basename, isAbsolute, join, normalize } from "node:path";
import { changedPaths, type Effect } from "../../actions/effect.ts";
import type { Receipt } from "../../actions/evidence.ts";
import { findLocations } from "../../actions/gate/locations.ts";
import { exists, listFolder, resolvePath } from "../../actions/paths.ts";
import type { Scope } from "../../actions/scope.ts";
import { type Claim, findClaims } from "./claims.ts";
import { readStatements, splitSentences } from "./statements.ts";

/** The turn that a reply belongs to. */
export interface Occasion {
  scope: Scope;
  /** What the user asked. */
  request: string;
  began: number;
}

export interface Correction {
  deed: Claim["deed"];
  text: string;
}

/** File times can be this much coarser than the clock. */
const CLOCK_SLACK_MS = 20;
const MOST_SEARCHED = 50_000;

/** Asked for words alone, a model's "I have sent it" is part of those words. */
const WORDS_WANTED =
  /^\W*(please |can you |could you )?(translate|rewrite|rephrase|proofread|correct|draft|compose|write (me )?an? (\w+ ){0,2}(poem|story|sentence|letter|e-?mail|message|reply|note))\b/i;
const DEED_WANTED = /\b(and|then) (send|post|e-?mail|publish|save|tweet)\b|\.\w{2,4}\b/i;
const ORDERS =
  /(^\W*|\b(and|then|please|you) )(send|e-?mail|post|publish|save|create|write|make|export|download|delete|move|schedule|book)\b/i;
const LOOKING_BACK = /\b(earlier|already|previously|before)\b/i;
const ABOUT_THE_PAST = /^\W*(did|have|has|was|were|what|which|where|when|who|thanks?|recap|summari[sz]e)\b/i;
const SENDING_COMMAND = /(^|[;&|]\s*)(?!echo|printf|cat|ls|grep)[^;&|]*(send|mail|curl|publish|notify|deploy)/i;

/** Takes a reply's sentences in order, and gives the corrections that each needs. */
export function watchClaims(occasion: Occasion): (sentence: string) => Correction[] {
  const { request } = occasion;
  if (WORDS_WANTED.test(request) && !DEED_WANTED.test(request)) return () => [];
  const read = readStatements();
  return (sentence) => {
    const statement = read(sentence);
    return findClaims(statement).flatMap((claim) => {
      if (claim.loose && occasion.scope.evidence.effects.length > 0 && !ORDERS.test(request)) return [];
      const recalled = LOOKING_BACK.test(statement) || ABOUT_THE_PAST.test(request);
      const effects = recalled ? effectsSoFar(occasion.scope) : occasion.scope.evidence.effects;
      return faults(withoutSources(claim, statement, effects), effects, occasion).map((fault) =>
        correction(claim.deed, fault),
      );
    });
  };
}

/** In "I made a chart of the data in a.csv", a file that was read is only the source of what was made. */
function withoutSources(claim: Claim, statement: string, effects: Effect[]): Claim {
  if (claim.deed !== "create") return claim;
  const isSource = (name: string): boolean =>
    new RegExp(`\\bof .{1,80} in \\W?${RegExp.escape(name)}`).test(statement) &&
    effects.some((effect) => effect.kind === "read" && effect.path.endsWith(basename(name)));
  return { ...claim, files: claim.files.filter((name) => !isSource(name)) };
}

export function correctClaims(reply: string, occasion: Occasion): Correction[] {
  return splitSentences(reply).flatMap(watchClaims(occasion));
}

function effectsSoFar({ host, session }: Scope): Effect[] {
  const sql =
    "SELECT effects FROM journal WHERE turn IN (SELECT turn FROM entries WHERE session = ? AND kind = 'user') AND status = 'done'";
  return host.db.all<{ effects: string }>(sql, session).flatMap(({ effects }) => JSON.parse(effects) as Effect[]);
}

/** Whether Mori cannot see all that the effect did. */
function isOpaque(effect: Effect): boolean {
  return (
    effect.kind === "exec" || effect.kind === "control" || (effect.kind === "foreign" && effect.hint !== "read-only")
  );
}

/** What is false about a claim, given these effects. */
export function faults(claim: Claim, effects: Effect[], occasion: Occasion): string[] {
  if (claim.deed === "send") return sendFaults(effects, occasion.scope);
  if (claim.deed === "arrange") {
    return effects.some(({ kind }) => kind !== "read") ? [] : ["nothing was set up: no action that could do so ran."];
  }
  if (claim.files.length === 0) {
    return effects.some((effect) => isOpaque(effect) || changedPaths(effect).length > 0)
      ? []
      : ["no file was created, changed or deleted."];
  }

  const touched = new Set(effects.flatMap(changedPaths));
  const isNew = (path: string): boolean =>
    touched.has(path) || (exists(path) && lstatSync(path).ctimeMs >= occasion.began - CLOCK_SLACK_MS);
  const files = claim.files.map((name) => ({
    name,
    paths: locate(name, touched, effects.some(isOpaque), occasion.scope),
  }));
  if (claim.deed === "delete") {
    // "I removed the typo in a.txt" leaves the file there, changed.
    const kept = files.filter(({ paths }) => paths.some(exists) && !paths.some(isNew));
    return kept.map(({ name }) => `${name} was not deleted; it is still there.`);
  }
  const someChanged = files.some(({ paths }) => paths.some(isNew));
  // A file that was made and then moved or deleted on purpose is no false claim.
  const removed = new Set(
    effects.flatMap((effect) =>
      effect.kind === "move" ? [effect.from] : effect.kind === "delete" ? [effect.path] : [],
    ),
  );
  return files.flatMap(({ name, paths }) => {
    if (paths.some((path) => removed.has(path)) || (someChanged && claim.deed === "change")) return [];
    if (!paths.some(exists)) return [`${name} does not exist.`];
    return someChanged ? [] : [`${name} was not changed: no action in this turn wrote to it.`];
  });
}

/** A message that may or may not have arrived is reported whatever the reply says. A click in a page is no such message. */
export function doubtfulSends({ evidence: { receipts } }: Scope): Correction[] {
  return doubts(receipts.filter(({ via }) => via !== "browser")).map((doubt) => correction("send", doubt));
}

/** Only a later acceptance ends a doubt: an earlier one was for another message. */
function doubts(receipts: Receipt[]): string[] {
  const open = new Set<string>();
  for (const { state, to } of receipts) {
    if (state === "uncertain") open.add(to);
    else if (state === "accepted") open.delete(to);
  }
  if (open.size === 0) return [];
  return [`it is not certain that the message reached ${[...open].join(", ")}. Check before you send it again.`];
}

function correction(deed: Claim["deed"], fault: string): Correction {
  return { deed, text: `⚠️ Correction: ${fault}` };
}

function sendFaults(effects: Effect[], { evidence: { receipts } }: Scope): string[] {
  const whose = (state: string): string =>
    receipts
      .filter((receipt) => receipt.state === state)
      .map(({ to }) => to)
      .join(", ");
  const accepted = new Set(receipts.filter(({ state }) => state === "accepted").map(({ to }) => to));
  const doubted = doubts(receipts);
  if (doubted.length > 0) return doubted;
  if (receipts.some(({ state, to }) => state === "refused" && !accepted.has(to)))
    return [`nothing was sent to ${whose("refused")}: the service refused it.`];
  const couldSend = (effect: Effect): boolean =>
    effect.kind === "exec"
      ? effect.risk !== undefined || SENDING_COMMAND.test(effect.command)
      : effect.kind === "control"
        ? effect.risky
        : isOpaque(effect) || ["send", "publish", "purchase"].includes(effect.kind);
  return accepted.size > 0 || effects.some(couldSend)
    ? []
    : ["nothing was sent, posted or ordered: no action that can do so succeeded."];
}

/** The paths that a name in a reply may mean. A name with spaces comes cut to its last word. */
export function locate(name: string, touched: Set<string>, search: boolean, scope: Scope): string[] {
  const exact = resolvePath(name, scope);
  const tail = normalize(name);
  const fits = (path: string): boolean => path.endsWith(tail) && /[\s/\\]/.test(path.at(-tail.length - 1) ?? "");
  const known = [...touched, ...scope.evidence.checks.keys()].filter((path) => path === exact || fits(path));
  if (known.length > 0 || isAbsolute(name) || name.startsWith("~")) return [exact, ...known];
  const usual = scope.host.use(findLocations).everyday.map((folder) => join(folder, basename(name)));
  return [exact, ...usual, ...walk(scope.cwd, search ? MOST_SEARCHED : 1).filter(fits)];
}

/** Nearest first, since a command may have written anywhere under the working folder. */
function* walk(root: string, most: number): Generator<string> {
  let seen = 0;
  for (const folders = [root]; folders.length > 0 && seen < most; ) {
    const folder = folders.shift() as string;
    for (const entry of listFolder(folder)) {
      seen++;
      yield join(folder, entry.name);
      if (entry.isDirectory() && !/^(\.git|node_modules)$/.test(entry.name)) folders.push(join(folder, entry.name));
    }
  }
}
