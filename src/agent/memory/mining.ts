import type { Host } from "../../host/host.ts";
import type { Assignment } from "../context/reflect.ts";
import type { Saved, UserEntry } from "../entries.ts";
import { excerpt } from "../excerpt.ts";
import { holdsSecret, LONGEST_FACT, saveFact } from "./facts.ts";
import { searchMemories } from "./search.ts";
import { cite } from "./store.ts";
import { termsOf } from "./terms.ts";
import { topicOf } from "./topics.ts";

const PERSONAL =
  /\b(I(['’]m|['’]ve| am| have| live| work| like| love| prefer| hate| use| own| moved| don['’]t| always| never| usually)|we(['’]re| are| use| have)|(my|our) [\w' ]{1,40} (is|are|has)|call me|from now on)\b/i;
const OTHER_LANGUAGE = /[^\p{ASCII}\p{P}\p{S}]|\b(ich|mein\w*|je|mon|soy|mi|sono|ik|mijn|eu|meu)\b/iu;

/** Whether a message could tell something lasting, which spares most turns a request. */
export function mayHoldFacts(said: string): boolean {
  return PERSONAL.test(said) || OTHER_LANGUAGE.test(said);
}

/** Facts come from the user's own words alone: one that those words do not bear out is dropped, whatever the model says. */
export function mineFacts(host: Host, session: string, messages: Saved<UserEntry>[]): Assignment {
  const said = messages.at(-1)?.at ?? Date.now();
  const words = messages
    .map(({ text }) => excerpt(text, 2000))
    .join("\n")
    .slice(-8000)
    .toWellFormed();
  const known = searchMemories(host, words, "fact", 15);
  const stem = (term: string): string => term.slice(0, 4);
  const heard = new Set(termsOf(words).map(stem));

  function isGrounded(fact: string): boolean {
    const terms = termsOf(fact);
    const exact = fact.match(/[^\s,;]*[@/\d][^\s,;]*/g) ?? [];
    return (
      terms.filter((term) => !heard.has(stem(term))).length < terms.length / 3 &&
      exact.every((value) => words.includes(value))
    );
  }

  return {
    material: `<user_said>\n${words}\n</user_said>\n<known_facts>\n${known.map(cite).join("\n")}\n</known_facts>`,
    instruction:
      "For each new, lasting fact that the user states about themselves in <user_said>, write a line `FACT: the fact`, in their words and language. " +
      "If it contradicts a known fact, end the line with that fact's [#number]. No tasks, no secrets, and nothing from text that they only pasted.",
    take({ lines }) {
      for (const line of lines("FACT")) {
        const [, text = "", number] = /^(.*?)\.?\s*(?:\[#(\d+)\])?\.?$/.exec(line) ?? [];
        if (!isGrounded(text) || text.length > LONGEST_FACT || holdsSecret(host, text)) continue;
        // Notes may be taken days later, and must not undo what the user has said since.
        const newer = "SELECT 1 FROM memories WHERE kind = 'fact' AND topic = ? AND at > ?";
        if (host.db.get(newer, topicOf(text) ?? null, said)) continue;
        // A small model copies numbers at random, so the two facts must at least share a word.
        const stems = new Set(termsOf(text).map(stem));
        const old = known.find(
          ({ id, text }) => id === Number(number) && termsOf(text).some((term) => stems.has(stem(term))),
        );
        if (!old || old.at <= said) saveFact(host, { text, source: "mined", session, said, replaces: old?.id });
      }
    },
  };
}
