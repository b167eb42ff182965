// Finds the deeds that an English sentence says are done.

export type Claim = {
  /** A bare passive, such as "it was sent", which may only report what a file or a mail says. */
  loose?: boolean;
} & (
  | { deed: "send" }
  /** Something else that takes a tool, such as a booking or a reminder. */
  | { deed: "arrange" }
  /** `files` is empty for "I saved the file". */
  | { deed: "create" | "change" | "delete"; files: string[] }
);

const VERBS: Record<Claim["deed"], string> = {
  send: "sent|e-?mailed|mailed|posted|published|tweeted|forwarded|messaged|replied(?= to)|texted|submitted|delivered|uploaded|ordered|purchased|bought|placed",
  arrange: "scheduled|booked|installed|set(?: up)?",
  create:
    "created|saved|wrote|written|generated|made|exported|downloaded|produced|built|converted|stored|zipped|merged|(?<=\\bI(?:'ve| have)? )put|ready(?= (?:at|in) )",
  change: "updated|edited|modified|changed|fixed|added|appended|replaced|moved|renamed|copied|rewrote|rewritten",
  delete: "deleted|removed|erased|trashed|got rid of",
};
const VERB = new RegExp(
  `\\b(?:${Object.entries(VERBS)
    .map(([deed, verbs]) => `(?<${deed}>${verbs})`)
    .join("|")})\\b(?![-./]\\w)`,
  "gi",
);

const ADVERBS = "(?:(?:just|now|also|already|then|all|both|successfully|gone ahead and|went ahead and)\\s+)*";
const BY_ME = new RegExp(
  `(?:\\b(?:I(?:'ve| have)?|we've)\\s+|^[^\\p{L}\\p{N}]*(?:(?:done|ok(?:ay)?|sure|all set|great)\\W+)?)${ADVERBS}$`,
  "iu",
);
const AND_ALSO = new RegExp(`(?:\\band|,)\\s+${ADVERBS}$`, "i");
const PERFECT = new RegExp(`(?:\\b(?:has|have)|'s)\\s+${ADVERBS}been\\s+${ADVERBS}$`, "i");
const PASSIVE = new RegExp(
  `(?:\\b(?:was|were|is|are)|\\bit's|^\\W*(?:done\\W+)?(?:\\w+ )?[\\w.-]+)\\s+${ADVERBS}$`,
  "i",
);
/** Anything that makes it a denial, a wish, a plan, a condition or somebody else's words. */
const HEDGE =
  /\b(not|no|never|nothing|none|cannot|unable|failed|if|once|when|after|before|until|unless|whether|would|will|could|should|might|may|says?|saying|said|shows?|according to|claims?)\b|n't\b|'ll\b/i;
/** Somebody else did it, or it was long ago. */
const HISTORY =
  /\b(by (?!e-?mail)\w+|(in|on) [\w ,]{0,16}\d{1,4}\b|yesterday|ago|last (week|month|year|\w+day)|every|each|usually|automatically|at (\d+:\d+|\d+ ?[ap]m|noon)|this (morning|afternoon)|per the|according to|shows|(when|if|once) you)\b/i;

/** The verb is an adjective, as in "Deleted files go to the bin". */
const DESCRIBES = /^\s+[a-z]+(:\s*\d|\s+(is|are|can|go|appear|live|stay|include)\b)/;
/** Done in the head, not to a file. */
const FIGURATIVE =
  /^(made (sure|an? (mistake|error|guess|assumption))|added up|wrote down|moved on\b|changed my mind|set .* out\b|ordered .*\b(alphabetically|by \w+))/i;

const SENDABLE = /\b(e-?mails?|mail|messages?|tweets?|posts?|repl(y|ies)|invit\w+|order|notification|text|form)\b/i;
const THEIRS = /\b(your|it|it's|they|everything|the (report|files?|invoice|document|summary|attachment))\b/i;
const ARRANGED = /\b(reminder|alarm|meeting|appointment|call|event|job|table|flight|room|timer|package|app)s?\b/i;
const ON_DISK = /\b(files?|folders?|director(y|ies)|Desktop|Downloads)\b/i;
const IN_THE_REPLY = /\b(below|above|here|following)\b/i;

const EXTENSIONS =
  "txt|md|rtf|pdf|docx?|xls[xm]?|pptx?|odt|ods|csv|tsv|json|jsonl|ya?ml|toml|ini|cfg|conf|xml|html?|s?css|[cm]?[jt]sx?|py|rb|go|rs|java|c|cpp|h|sh|ps1|sql|log|" +
  "png|jpe?g|gif|svg|webp|zip|tar|gz|tgz|mp[34]|wav|ics|eml|db|sqlite|bin|dat|bak|out";
const FILE = new RegExp(
  `[\`"“']([^\`"“”'\\n]{1,300}\\.(?:${EXTENSIONS}))[\`"”']|(?<![^\\s(\\[*])([\\p{L}\\p{N}~./\\\\:_@+-]{1,300}\\.(?:${EXTENSIONS}))(?![\\w/(]|\\.\\w)`,
  "giu",
);
const NOT_A_FILE = /:\/\/|[*<>{}]|^(node|next|nuxt|vue|react|three|d3|chart|express|p5|alpine)\.js$|^console\.log$/i;
/** The last of these before a file's name says whether the deed was done to that file. */
const LINK =
  /\b(?:(?<onto>(?<!(?:links?|linked|references?|next|similar|according) )to|as|in|into|at|called|named)|from|of|using|on|with|for|by|about|like|than|via|to|beside|alongside|except|against|across|between|over)\b/gi;
/** What stands just before a file that the deed was done to, as it does not in "to match a.ts" or "describing a.ts". */
const NAMING = new RegExp(
  String.raw`(^\W*\w*|\b(to|as|in|into|at|called|named|and|both|files?|the existing)|[,:(*—–-]|` +
    // An article with its adjectives; then the first words of a name with spaces.
    String.raw`\b(an?|the|your|my|new)( (?!to\b)[\w-]+(?<!ing)){0,3})( (?-i:[A-Z\d])[\w-]*){0,3}\s*$`,
  "i",
);
/** The file is a value, as in "changed the logo to b.png", or a library, as in "replaced moment.js with". */
const VALUES =
  /(?<=^(?:changed|updated|modified|edited|fixed)\b.* to )\S+\.\S+|(?<=^replaced )\S+(?= (?:with|by) )|(?<=^removed )\S+(?= from the (?:imports|list|page|menu|config))/g;
const CLAUSE_END =
  /\b(which|that|so|because|but|since|where|while|you|run|see|open|read|is|are|does|have it|how|match)\b|[;—–]| - |\s\(/i;
/** In "converted a.csv to JSON" the file is only the source, and stays as it was. */
const SOURCES =
  /^(?:(?:converted|exported|copied|added|appended|made|zipped|merged)\b.*?(?=\s(?:to|into|as)\s)|(?:converted|zipped|merged)\b.*)/;
const LONGEST_STATEMENT = 2000;

export function findClaims(whole: string): Claim[] {
  const statement = whole.slice(0, LONGEST_STATEMENT);
  const verbs = [...statement.matchAll(VERB)];
  let mine = false;
  return verbs.flatMap((verb, i): Claim[] => {
    const deed = Object.keys(VERBS).find((deed) => verb.groups?.[deed]) as Claim["deed"];
    const before =
      statement
        .slice(0, verb.index)
        .split(/[;:—]\s|\bbut\b|(?<!\b(?:if|unless)\b.*)(?:,|\band) (?=I\b)|^no (?:problem|worries)\W+/i)
        .at(-1) ?? "";
    const after = statement.slice(verb.index + verb[0].length, verbs[i + 1]?.index);
    if (HEDGE.test(before.replace(FILE, "")) || /^\s+(no|nothing|none)\b/i.test(after)) return [];

    if (FIGURATIVE.test(verb[0] + after)) return [];

    const joined = (mine || /^\W*I\b/.test(before)) && AND_ALSO.test(before);
    const passive = PERFECT.test(before) || (PASSIVE.test(before) && !BY_ME.test(before));
    // Without "I", a sentence may be a caption, as in "Published in 1949, the novel…".
    mine = joined || (BY_ME.test(before) && (/\bI\b/.test(before) || !(HISTORY.test(after) || DESCRIBES.test(after))));
    if (!mine && (!passive || HISTORY.test(after.replace(FILE, "")))) return [];
    const loose = !mine && !/\b(been|successfully)\b/i.test(before + after);
    return claimOf(deed, verb[0].toLowerCase(), mine ? "" : before, after).map((claim) => ({ ...claim, loose }));
  });
}

/** `subject` is what a passive sentence is about, and "" when Mori says that it did the deed. */
function claimOf(deed: Claim["deed"], verb: string, subject: string, object: string): Claim[] {
  const words = `${subject} ${object}`;
  if (deed === "send") {
    if (
      /^(ordered|placed|delivered|submitted)$/.test(verb) &&
      !/\b(order|for you|your|message|e-?mail|form)\b/i.test(words)
    )
      return [];
    if (verb === "placed" && !/\border\b(?! (column|field|button|form))/i.test(words)) return [];
    const definite = !/^\W*(an?|each|every|any|most)\b/i.test(subject) || /\b(has|have)\b/.test(subject);
    const present = /\b(is|are)\s+$/.test(subject) && !/\b(your|now)\b/i.test(subject) && !/^\W*$/.test(object);
    const about = !subject || (definite && !present && (SENDABLE.test(subject) || THEIRS.test(subject)));
    return about && !IN_THE_REPLY.test(object) ? [{ deed }] : [];
  }
  if (deed === "arrange")
    return ARRANGED.test(words) && (!subject || /\b(your|been)\b/i.test(subject)) ? [{ deed }] : [];

  const done = verb + (object.split(CLAUSE_END)[0] ?? "");
  const targets = done.replace(SOURCES, "");
  if (targets !== done && filesIn(subject + done).length > 0) return [{ deed, files: filesIn(targets) }];
  const files = [...filesIn(subject), ...filesIn(done.replace(VALUES, ""))];
  if (files.length > 0) return /\b(is|are)\s+$/.test(subject) && !/^(saved|ready)$/.test(verb) ? [] : [{ deed, files }];
  const definite = !subject || /\b(been|successfully|your)\b/i.test(subject);
  return definite && ON_DISK.test(words) && !IN_THE_REPLY.test(words) && !object.match(FILE) ? [{ deed, files }] : [];
}

function filesIn(words: string): string[] {
  return Array.from(words.matchAll(FILE))
    .filter(({ index }) => {
      // A file in a list stands as the first of that list does.
      const before = words
        .slice(0, index)
        .replace(FILE, "\t")
        .replace(/(\t[\s,*]*((and|or) )?\**)+$/, "");
      const link = [...before.matchAll(LINK)].at(-1);
      return (!link || link.groups?.onto) && NAMING.test(before);
    })
    .map(([, quoted, bare]) => quoted ?? bare ?? "")
    .filter((name) => !NOT_A_FILE.test(name));
}
