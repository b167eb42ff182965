/** A piece of text on a page, which may be a PDF's or a picture's. */
export interface Word {
  text: string;
  left: number;
  right: number;
  /** Of the baseline, growing down the page. */
  y: number;
  size: number;
  /** A form field, whose text is not what is printed there. */
  field?: boolean;
}

/** Words that stand close together on a line: a line of a column, or a cell of a table. */
export interface Phrase extends Word {
  /** Its place in the order drawn. */
  order: number;
}

/** Phrases on one line, from left to right. */
export type Line = [Phrase, ...Phrase[]];

export const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
export const AMOUNT = /\d[.,]\d{2,3}\)?%?$/;
const BULLET = /^[•◦▪▫■●○‣⁃\uf0a7\uf0b7]$/;
const NUMBERING = /^\(?(\d{1,2}|[a-z]|[ivx]+)[.)]$/i;

export function toPhrases(words: Word[]): Phrase[] {
  const groups: (Phrase & { words: Word[] })[] = [];
  for (const word of words.some(({ text }) => RIGHT_TO_LEFT.test(text)) ? leftToRight(words) : words) {
    const last = groups.at(-1);
    if (last && continues(last, word)) {
      last.words.push(word);
      last.left = Math.min(last.left, word.left);
      last.right = Math.max(last.right, word.right);
      // The line is that of the text, not of a footnote's mark before it.
      if (word.text.length > last.text.length) [last.text, last.y, last.size] = [word.text, word.y, word.size];
    } else groups.push({ ...word, order: groups.length, words: [word] });
  }
  for (const group of groups) group.text = spell(group.words);
  return joinJustified(groups);
}

/** In a narrow justified column, a line of single words far apart still spans what the line before it spans. */
function joinJustified(phrases: Phrase[]): Phrase[] {
  const joined: Phrase[] = [];
  const isWord = (phrase: Phrase | undefined, y: number): boolean =>
    phrase?.y === y && /^\P{N}+$/u.test(phrase.text) && !phrase.text.includes(" ");
  for (let at = 0; at < phrases.length; at++) {
    const [above, first] = [joined.at(-1), phrases[at] as Phrase];
    let end = at;
    if (above && Math.abs(above.left - first.left) < 1) while (isWord(phrases[end], first.y)) end++;
    const right = phrases[end - 1]?.right ?? 0;
    if (above && end > at + 1 && Math.abs(above.right - right) < 1 && first.y - above.y < 1.6 * first.size) {
      joined.push({
        ...first,
        right,
        text: phrases
          .slice(at, end)
          .map(({ text }) => text)
          .join(" "),
        order: joined.length,
      });
      at = end - 1;
    } else joined.push({ ...first, order: joined.length });
  }
  return joined;
}

/** Programs draw the words of a right-to-left line in any order, so it is taken from where they stand. */
function leftToRight(words: Word[]): Word[] {
  let line = 0;
  const lines = Map.groupBy(words, ({ y, size }, at) =>
    Math.abs(y - (words[at - 1]?.y ?? y)) > size / 2 ? ++line : line,
  );
  return [...lines.values()].flatMap((each) => each.sort((a, b) => a.left - b.left));
}

function continues(phrase: Phrase & { words: Word[] }, word: Word): boolean {
  const size = Math.max(phrase.size, word.size);
  if (word.field || phrase.field || Math.abs(word.y - phrase.y) > size / 2) return false;
  const gap = Math.max(word.left - phrase.right, phrase.left - word.right);
  const marker = phrase.words.length === 1 && (BULLET.test(phrase.text) || NUMBERING.test(phrase.text));
  if (marker) return gap < size * 3;
  // Amounts in a tight table stand hardly further apart than words.
  return gap < size * (gap > size * 0.45 && AMOUNT.test(phrase.words.at(-1)?.text ?? "") ? 0 : 0.9);
}

function spell(words: Word[]): string {
  const join = (some: Word[]): string =>
    some.map(({ text }, at) => (at === 0 && BULLET.test(text) ? "-" : text)).join(" ");
  const text = join(words).replace(/(?: ?\.){6,}/g, " …");
  if (!RIGHT_TO_LEFT.test(text)) return text.replace(/[\ufb00-\ufb06]/g, (ligature) => ligature.normalize("NFKC"));

  const runs: { backward: boolean; words: Word[] }[] = [];
  for (const word of words) {
    const backward = RIGHT_TO_LEFT.test(word.text) || !/\p{L}/u.test(word.text);
    const run = runs.at(-1);
    if (run?.backward !== backward) runs.push({ backward, words: [word] });
    else if (backward) run.words.unshift(word);
    else run.words.push(word);
  }
  if (words.filter((word) => RIGHT_TO_LEFT.test(word.text)).length * 3 >= words.length) runs.reverse();
  const line = join(runs.flatMap((run) => run.words))
    .replace(/ (?=\p{Mn})/gu, "")
    .normalize("NFKC");
  // Some programs store a bracket by its meaning and others by its shape, so it may come mirrored.
  return /^[^(]*\)[^ ].*[^ ]\(/.test(line) ? line.replace(/[()]/g, (bracket) => (bracket === "(" ? ")" : "(")) : line;
}

export function toLines(phrases: Phrase[]): Line[] {
  const lines: Line[] = [];
  for (const phrase of phrases.toSorted((a, b) => a.y - b.y)) {
    const line = lines.at(-1);
    const reach = line?.[0].field || phrase.field ? 8 : Math.min(phrase.size, line?.[0].size ?? 0) * 0.6;
    if (line && phrase.y - line[0].y <= reach) line.push(phrase);
    else lines.push([phrase]);
  }
  for (const line of lines) line.sort((a, b) => a.left - b.left);
  return lines;
}

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)] ?? 0;
}
