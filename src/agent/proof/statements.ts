// Tells what a reply asserts from what it merely shows: code, quotations, drafts and questions assert nothing.

const SENTENCE_END = /\n|(?<=[。！？])(?=[\p{L}\p{N}])|[.!?。！？]["'”’)*_]* +(?=\S)/gu;
const FENCE = /^\s*(```|~~~)/;
const RULE = /^\s*(-{3,}|\*{3,}|_{3,})\s*$/;
const LIST_ITEM = /^\s*([-*•]|\d+[.)])\s+/;
const DRAFT_FOLLOWS =
  /\b(draft|template|example|suggest\w*|could (say|write|send|use)|says|said|reads|wrote|here(?:'s| is) (?:an?|the|your|my) [\w -]{0,30}(e-?mail|message|reply|tweet|post|letter|note|poem|story|text|version|translation))\b[^:]*:$/i;
const LETTER_BEGINS = /^((hi|hello|hey|dear)\b[^.!?]{0,40},|subject:.*)$/i;
const QUOTATION = /["“][^"”]*(["”]|$)|(?<!\w)'[^']{12,}'(?!\w)/g;
const QUOTED_FILE = /\.\w{1,5}["”']$/;

/** Cuts text into sentences and lines that join up to the text again. The last may be unfinished. */
export function splitSentences(text: string): string[] {
  const ends = Array.from(text.matchAll(SENTENCE_END), (match) => match.index + match[0].length);
  return [0, ...ends].map((start, i) => text.slice(start, ends[i]));
}

/** Takes a reply's sentences in order, and gives for each what it asserts, in plain words; "" when nothing. */
export function readStatements(): (sentence: string) => string {
  let inCode = false;
  let inQuote = false;
  let openQuotation = false;
  let draft: "none" | "announced" | "open" = "none";
  let listLead = "";
  let lineStart = true;

  return (sentence) => {
    const first = lineStart;
    lineStart = sentence.endsWith("\n");
    if (first) [inQuote, openQuotation] = [/^\s*>/.test(sentence), false];
    if (first && FENCE.test(sentence)) {
      inCode = !inCode;
      if (draft === "announced") draft = "none";
      return "";
    }
    const plain = sentence
      .replace(/\*\*|__/g, "")
      .replaceAll("’", "'")
      .trim();
    if (inCode || plain === "") return "";
    // A draft that is set off as a quotation, or between rules, ends with them. Any other runs to the end.
    if (inQuote && draft === "announced") draft = "none";
    if (RULE.test(plain)) draft = draft === "announced" ? "open" : "none";
    else if (draft === "announced" || LETTER_BEGINS.test(plain)) draft = "open";
    if (inQuote || draft === "open") return "";
    if (DRAFT_FOLLOWS.test(plain.slice(-500)) && !/\bI (have )?wrote\b/.test(plain)) draft = "announced";

    const quoted = (openQuotation ? '"' : "") + plain;
    openQuotation = (quoted.match(/["“”]/g)?.length ?? 0) % 2 === 1;
    const own = quoted.replace(QUOTATION, (words) => (QUOTED_FILE.test(words) ? words : "…"));
    if (/\?[^\w?]*$/.test(own)) return "";
    // "I created these:" carries over to each item of the list below it.
    if (first && LIST_ITEM.test(own)) return `${listLead}${own.replace(LIST_ITEM, "")}`;
    if (first || own.endsWith(":")) listLead = own.endsWith(":") ? `${own.slice(0, -1)} ` : "";
    return own;
  };
}
