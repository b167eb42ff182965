const ME = "(?:i|(?:the )?user)";
const ATTRIBUTE =
  "name|address|e-?mail|number|birthday|time ?zone|city|employer|port|deadline|budget|language|currency|age|title|version|size|color|date|url|region";

/** Things that have one value at a time, with the topic's name where the pattern does not capture it. */
const TOPICS: [RegExp, string?][] = [
  [new RegExp(`^${ME} (?:now |currently |have |has |just )?(?:lives? in|moved to|(?:am|is) based in) `), "home"],
  [new RegExp(`^${ME} (?:now |currently )?works? (?:at|for) `), "employer"],
  [/^call me /, "name"],
  [/^((?:favorite|preferred|default|current) [\w ]{1,30}?) (?:is|are) /],
  [new RegExp(`^((?:[\\w']+ ){0,4}(?:${ATTRIBUTE})) is `)],
];
const NAMED_ROLE =
  /^(?:[Mm]y|[Tt]he user's|User's) (manager|boss|doctor|dentist|accountant|landlord|editor|bank) is (?:now )?\p{Lu}/u;

/**
 * What a fact is about, where a second fact about the same must contradict it. "My dog is old" and "my dog is brown"
 * are both true, so most facts have no topic, and only a model can say that they are replaced.
 */
export function topicOf(fact: string): string | undefined {
  // A fact that says two things is not replaced by one that says only the first.
  if (/[.;]\s+\S|\b(and|but)\b/.test(fact)) return undefined;
  const plain = fact
    .toLowerCase()
    .replaceAll("’", "'")
    .replace(/^(my|(the )?user's|our) (new )?|^the (?!user)/, "")
    .replace(/(fav|col)our/g, "$1or");
  const [pattern, name] = TOPICS.find(([pattern]) => pattern.test(plain)) ?? [];
  return name ?? pattern?.exec(plain)?.[1] ?? NAMED_ROLE.exec(fact)?.[1];
}
