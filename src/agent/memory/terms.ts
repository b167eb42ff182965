const STOP_WORDS = new Set(
  `a about again all also am an and any are as at be been but by can could did do does for from had has have he her here
  him his how i if in into is it its just me my no not of on or our please s she should so some t than that the their
  them then there these they this those to too up us user was we were what when where which who whom why will with
  would you your`.split(/\s+/),
);

const UNSPACED = "\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}\\p{Script=Hangul}\\p{Script=Thai}ー";
const WORD = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{N}])+`, "gu");
/** Han characters that carry grammar rather than meaning. */
const PARTICLES = /[的了是在我你他她它们吗呢什么和有这那个一不]/;

/** What text is indexed and searched by. Scripts without spaces give overlapping pairs, and single Han characters. */
export function termsOf(text: string): string[] {
  // Marks go, since the index would split a word at each.
  const plain = text.normalize("NFKC").toLowerCase().replace(/\p{M}/gu, "");
  const terms = Array.from(plain.matchAll(WORD)).flatMap(([word, run]) => {
    if (!run) return STOP_WORDS.has(word) ? [] : [word];
    const characters = [...run];
    const pairs = characters.slice(1).map((character, i) => characters[i] + character);
    return [
      ...pairs,
      ...characters.filter((one) => run === one || (/\p{Script=Han}/u.test(one) && !PARTICLES.test(one))),
    ];
  });
  return [...new Set(terms)];
}
