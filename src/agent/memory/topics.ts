const ME = "(?:i|(?:the )?user)";
const ATTRIBUTE =
  "name|address|e-?mail|number|birthday|time ?zone|city|employer|port|deadline|budget|language|currency|age|title|version|size|date|url|region|" +
  "manager|boss|doctor|dentist|accountant|landlord|editor|bank";

/** A name or a figure, so that "I work at night" and "my name is hard to spell" replace nothing. */
const NAME = /^(?:\p{Lu}[^\s,]*,? ?)+(?:now)?\.?$/u;
const NAME_OR_FIGURE = /^(?:now |on )?(?:\p{Lu}|\S*[\d@])/u;

/** Things that have one value at a time, with the topic's name where the pattern does not capture it. */
const TOPICS: [lead: RegExp, value: RegExp, name?: string][] = [
  [new RegExp(`^${ME} (?:now |currently )?(?:lives? in|(?:am|is) based in) `, "i"), NAME, "home"],
  [new RegExp(`^${ME} (?:now |currently )?works? (?:at|for) `, "i"), NAME, "employer"],
  [/^call me /i, NAME, "name"],
  [/^((?:favorite|preferred|default) [\w ]{1,30}?) (?:is|are) /i, /./],
  [new RegExp(`^((?:[\\w']+ ){0,4}(?:${ATTRIBUTE})) is `, "i"), NAME_OR_FIGURE],
];
/** "3000 for staging" and "4000 for production" are both true. */
const QUALIFIED = /\S (?:for|in|on|at|when|during|if) /;

/**
 * What a fact is about, where a second fact about the same must contradict it. "My dog is old" and "my dog is brown"
 * are both true, so most facts have no topic, and only a model can say that they are replaced.
 */
export function topicOf(fact: string): string | undefined {
  // A fact that says two things is not replaced by one that says only the first.
  if (/[.;]\s+\S|\b(and|but|also|too)\b/.test(fact)) return undefined;
  const plain = fact
    .replaceAll("’", "'")
    .replace(/^(my|(the )?user's) (new )?|^the (?!user)/i, "")
    .replace(/(fav|col)our/gi, "$1or");
  for (const [lead, shape, name] of TOPICS) {
    const [said, subject] = lead.exec(plain) ?? [];
    const value = said && plain.slice(said.length);
    if (value && shape.test(value) && !QUALIFIED.test(value)) return name ?? subject?.toLowerCase();
  }
  return undefined;
}
