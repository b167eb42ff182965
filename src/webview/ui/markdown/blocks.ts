// Splits Markdown into blocks at a cost that follows what was added, not the length of the whole.
import { getDefaults, Lexer, type Links, type MarkedToken, Tokenizer } from "marked";

/** Markup is shown as the text that it is. */
class WithoutHtml extends Tokenizer {
  override html(): undefined {}
  override tag(): undefined {}
}

function lexer(): Lexer {
  return new Lexer({ ...getDefaults(), breaks: true, tokenizer: new WithoutHtml() });
}

/** Text that is nested too deeply for the lexer stays plain. */
function orPlain(text: string, lex: () => unknown[]): MarkedToken[] {
  try {
    return lex() as MarkedToken[];
  } catch {
    return [{ type: "text", raw: text, text }];
  }
}

export function inlineTokens(text: string, links: Links): MarkedToken[] {
  const inline = lexer();
  Object.assign(inline.tokens.links, links);
  return orPlain(text, () => inline.inlineTokens(text));
}

/** Returns a function from a growing text to its blocks. Blocks that more text cannot change are kept as they are. */
export function createSplitter(): (text: string) => MarkedToken[] {
  let settled: MarkedToken[] = [];
  let settledText = "";
  return (given) => {
    const text = given.replace(/\r\n?/g, "\n");
    if (!text.startsWith(settledText)) [settled, settledText] = [[], ""];
    const rest = text.slice(settledText.length);
    const tokens = orPlain(rest, () => lexer().blockTokens(rest, []));
    const blocks = [...settled, ...tokens];

    // The last block may yet join the one before it, as "2" does when it becomes "2. Next", so two stay open.
    const last = tokens.findLastIndex(({ type }) => type !== "space");
    const open = tokens.findLastIndex(
      ({ type }, index) => index < last && type !== "space" && tokens[index - 1]?.raw.endsWith("\n\n"),
    );
    const openText = tokens.slice(Math.max(open, 0)).reduce((all, { raw }) => all + raw, "");
    if (open > 0 && rest.endsWith(openText)) {
      settled = [...settled, ...tokens.slice(0, open)];
      settledText = text.slice(0, -openText.length);
    }
    return blocks;
  };
}

const PIECE = 6000;

/** Cuts a very long block at its own breaks, so that only its last piece is worked on again as it grows. */
export function pieces(text: string, breaks: string[]): string[] {
  const cut: string[] = [];
  let start = 0;
  while (text.length - start > PIECE) {
    const window = text.slice(start, start + PIECE);
    const mark = breaks.find((mark) => window.lastIndexOf(mark) > 0);
    const end = mark ? window.lastIndexOf(mark) + mark.length : text.indexOf("\n", start + PIECE) + 1 - start;
    if (end <= 0) break;
    cut.push(text.slice(start, start + end));
    start += end;
  }
  return [...cut, text.slice(start)];
}
