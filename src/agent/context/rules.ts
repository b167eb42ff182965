import { splitSentences } from "../proof/statements.ts";

const LASTING =
  /\b(always|never|from now on|going forward|in future|every time|whenever|under no circumstances|at all times|rules?)\b/i;
const COMMAND =
  /^\W*(please |and |but |also,? |important:? )*(do not|don['’]t|avoid|only|stop|make sure|keep|no )|\b(must|mustn['’]t|should not|shouldn['’]t)\b/i;
/** In a long message, much may be pasted, so only a sentence that opens as an order counts. */
const OPENS_AS_ORDER = /^\W*(please |and |but |also,? |important:? )*(always|never|from now on|do not|don['’]t)\b/i;
const LONGEST_TYPED = 2000;
const LONGEST_RULE = 500;
const MOST_CHARACTERS = 4000;

/**
 * The user's standing rules, word for word, since summaries lose them. `named` are those that a model pointed out,
 * in any language; they count only if the user really wrote them.
 */
export function keepRules(kept: string[], said: string[], named: string[]): string[] {
  const spotted = said.flatMap((text) => {
    const signs = text.length > LONGEST_TYPED ? [OPENS_AS_ORDER] : [LASTING, COMMAND];
    return splitSentences(text)
      .map((sentence) => sentence.trim())
      .filter((sentence) => sentence.length <= LONGEST_RULE && !sentence.endsWith("?"))
      .filter((sentence) => signs.some((sign) => sign.test(sentence)));
  });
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
  const weight = (rule: string): number => Number(LASTING.test(rule)) + Number(OPENS_AS_ORDER.test(rule));
  const ranked = rules.toReversed().sort((a, b) => weight(b) - weight(a));
  const fitting = new Set<string>();
  for (const rule of ranked) {
    room -= rule.length;
    if (room >= 0) fitting.add(rule);
  }
  return rules.filter((rule) => fitting.has(rule));
}
