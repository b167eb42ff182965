import { splitSentences } from "../proof/statements.ts";

const LASTING =
  /\b(always|never|from now on|going forward|in future|every time|whenever|under no circumstances|at all times|rules?)\b/i;
const COMMAND =
  /^\W*(please |and |but |also,? |important:? )*(do not|don['’]t|avoid|only|stop|make sure|keep|no )|\b(must|mustn['’]t|should not|shouldn['’]t)\b/i;
const LONGEST_RULE = 500;
const MOST_CHARACTERS = 4000;

/**
 * The user's standing rules, word for word, since summaries lose them. `named` are those that a model pointed out,
 * in any language; they count only if the user really wrote them.
 */
export function keepRules(kept: string[], said: string[], named: string[]): string[] {
  const spotted = said
    .flatMap(splitSentences)
    .map((sentence) => sentence.trim())
    .filter(
      (sentence) =>
        sentence.length <= LONGEST_RULE &&
        !sentence.endsWith("?") &&
        (LASTING.test(sentence) || COMMAND.test(sentence)),
    );
  const quoted = named
    .map((rule) => rule.replace(/^["“]|["”]$/g, ""))
    .filter(
      (rule) =>
        rule.length > 3 &&
        said.some((text) => text.includes(rule)) &&
        !spotted.some((sentence) => sentence.includes(rule)),
    );

  // Past the limit, passing orders go before lasting ones, and the oldest first.
  const rules = [...new Set([...kept, ...spotted, ...quoted])];
  let room = MOST_CHARACTERS;
  const ranked = rules.toReversed().sort((a, b) => Number(LASTING.test(b)) - Number(LASTING.test(a)));
  const fitting = new Set<string>();
  for (const rule of ranked) {
    room -= rule.length;
    if (room >= 0) fitting.add(rule);
  }
  return rules.filter((rule) => fitting.has(rule));
}
