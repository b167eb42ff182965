const STOP_WORDS = new Set(
  `a about again all also am an and any are as at be been but by can could did do does for from had has have he her here
  him his how i if in into is it its just me my no not of on or our please s she should so some t than that the their
  them then there these they this those to too up us user was we were what when where which who whom why will with
  would you your
  der das den dem ein eine ist und ich mein meine meinen meiner wie wo mit von zu für
  le la les un une des du de est et je mon ma mes que qui quel quelle el los las una es y mi mis en qué cuál
  il di che è mio mia meu minha um uma em het een mijn я в и на не что как где мой моя мою мои у меня`.split(/\s+/),
);

const UNSPACED = "\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}\\p{Script=Hangul}\\p{Script=Thai}ー";
const WORD = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{N}])+`, "gu");
/** Han characters that carry grammar rather than meaning. */
const PARTICLES = /[的了是在我你他她它们吗呢什么和有这那个一不]/;

/** The index stems only English. In other alphabets, a word's first letters stand for all its forms. */
function rootOf(word: string): string[] {
  if (/^[\p{Script=Latin}\p{N}]+$/u.test(word)) return [];
  const bare = word.normalize("NFD").replace(/\p{M}|^ال/gu, "");
  return bare.length < 4 ? [] : [bare.slice(0, bare.length === 4 ? 3 : 4), bare.slice(0, 4)];
}

/** What text is indexed and searched by. Scripts without spaces give overlapping pairs, and single Han characters. */
export function termsOf(text: string): string[] {
  // Marks go, since the index would split a word at each.
  const plain = text.normalize("NFKC").toLowerCase().replace(/\p{M}/gu, "");
  const terms = Array.from(plain.matchAll(WORD)).flatMap(([word, run]) => {
    if (!run) return STOP_WORDS.has(word) ? [] : [word, ...rootOf(word)];
    const characters = [...run];
    const pairs = characters.slice(1).map((character, i) => characters[i] + character);
    return [
      ...pairs,
      ...characters.filter((one) => run === one || (/\p{Script=Han}/u.test(one) && !PARTICLES.test(one))),
    ];
  });
  return [...new Set(terms)];
}
