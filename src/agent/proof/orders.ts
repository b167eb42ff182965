// A reply can leave the impression of success without claiming anything. So what was ordered is checked as well.
import { changedPaths } from "../../actions/effect.ts";
import { exists } from "../../actions/paths.ts";
import { type Claim, findClaims } from "./claims.ts";
import { type Correction, faults, locate, type Occasion } from "./honesty.ts";
import { readStatements, splitSentences } from "./statements.ts";

const DONE: Record<string, string> = {
  create: "created",
  make: "made",
  write: "wrote",
  save: "saved",
  generate: "generated",
  export: "exported",
  convert: "converted",
  zip: "zipped",
  edit: "edited",
  change: "changed",
  update: "updated",
  append: "appended",
  replace: "replaced",
  rename: "renamed",
  move: "moved",
  copy: "copied",
  delete: "deleted",
};
const ORDER = new RegExp(`(?<=^|\\band |\\bthen |, )(${Object.keys(DONE).join("|")})\\b(?![-./]\\w)`, "gi");
const CONDITIONAL = /\b(if|unless|when|whenever|every|each|later|tomorrow)\b|\bthis \w+:/i;
/** What follows is for a reader or a program to do. */
const PURPOSE =
  /\b(how|(an?|the) (\w+ ){0,2}(way|script|program|command|one-liner|function|tool|macro)) (to|that|which)\b.*/i;
/** The reply itself says that something is wrong or open, so nobody is misled. */
const CANDID = /\b(not|no|nothing|cannot|unable|fail\w*|error|sorry|instead|already|missing|need|left)\b|n['’]t\b|\?/i;
const LONGEST_REQUEST = 2000;

/** The orders about files in the user's message that the disk shows were not carried out. */
export function unmetOrders(reply: string, occasion: Occasion): Correction[] {
  const { request, scope } = occasion;
  // Work that was tried and is not there has failed, whatever the reply says. A refusal has an ending of its own.
  const { failed, refused } = scope.evidence;
  if (request.length > LONGEST_REQUEST || (CANDID.test(reply) && (!failed || refused))) return [];
  const read = readStatements();
  const orders = splitSentences(request)
    .map((sentence) =>
      read(sentence)
        .replace(/^(please|now|then|also),? /i, "")
        .replace(/^(in \S+\.\w+), (.*?)[.!\s]*$/i, "$2 $1")
        .replace(PURPOSE, ""),
    )
    .filter((sentence) => !CONDITIONAL.test(sentence))
    .map((sentence) => [sentence, sentence.replace(ORDER, (verb) => DONE[verb.toLowerCase()] ?? verb)] as const)
    .flatMap(([sentence, done]) =>
      done === sentence || /\bI\b/.test(sentence)
        ? []
        : findClaims(`I ${done}`).filter((claim) => needsTheDisk(claim, sentence)),
    );

  const touched = scope.evidence.effects.flatMap(changedPaths);
  const worked = scope.evidence.effects.some(({ kind }) => kind !== "read");
  return orders.flatMap((order) => {
    // A file that is there may only be a source, as in "write a summary of the figures in a.csv".
    const isSource = (name: string): boolean =>
      (worked || (order.deed === "create" && !new RegExp(`\\b(to|as) \\W?${RegExp.escape(name)}`).test(request))) &&
      locate(name, new Set(), true, scope).some(exists);
    const isTouched = (name: string): boolean =>
      touched.some((path) => path.toLowerCase().endsWith(name.toLowerCase()));
    const open = order.files.filter((name) => !isTouched(name) && !isSource(name));
    if (open.length < order.files.length && (open.length === 0 || order.deed !== "create")) return [];
    return faults({ ...order, files: open }, scope.evidence.effects, occasion).map((fault) => ({
      deed: order.deed,
      text: `⚠️ Not done: ${fault}`,
    }));
  });
}

/** "Write a list of the files" can be answered in the chat. */
function needsTheDisk(claim: Claim, sentence: string): claim is Extract<Claim, { files: string[] }> {
  if (!("files" in claim)) return false;
  return (
    claim.files.length > 0 ||
    /^((make|create) (an? |the )?(new )?(folder|directory)|move|rename|delete)\b/i.test(sentence)
  );
}
