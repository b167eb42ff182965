import { decodeHTMLStrict } from "entities";
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { Failure } from "../../../host/failure.ts";
import { printable } from "../draft.ts";
import { isNumeric } from "./design.ts";

const MOST_DEPTH = 9;

/** Text in one style. It may hold line breaks. */
export interface Run {
  text: string;
  bold?: boolean;
  italic?: boolean;
  strike?: boolean;
  code?: boolean;
  link?: string;
}

export type Align = "left" | "center" | "right";
export type Table = { kind: "table"; rows: Run[][][]; align: Align[] };
export type List = { kind: "list"; start?: number; items: { checked?: boolean; blocks: Block[] }[] };
export type Figure = { kind: "picture"; source: string; caption: string };

/** What Word and PDF documents are both made from. */
export type Block =
  | { kind: "heading"; level: number; runs: Run[] }
  | { kind: "paragraph"; runs: Run[] }
  | { kind: "quote"; blocks: Block[] }
  | { kind: "code"; text: string }
  | { kind: "rule" | "pagebreak" }
  | Table
  | List
  | Figure;

export function parseMarkdown(markdown: string): Block[] {
  // The parser recurses for each level, so absurd depth must not reach it.
  if (/^( *(>|[-*+] )){100}/m.test(markdown)) throw tooDeep();
  return toBlocks(Lexer.lex(markdown, { gfm: true, breaks: true }), 0);
}

export function parseInline(markdown: string): Run[] {
  return textOnly(Lexer.lexInline(markdown, { gfm: true, breaks: true }));
}

export function plain(runs: Run[]): string {
  return runs.map(({ text }) => text).join("");
}

function* everyBlock(blocks: Block[]): Generator<Block> {
  for (const block of blocks) {
    yield block;
    if (block.kind === "quote") yield* everyBlock(block.blocks);
    if (block.kind === "list") for (const item of block.items) yield* everyBlock(item.blocks);
  }
}

/** The text that a reader must find in the finished document. */
export function textsOf(blocks: Block[]): string[] {
  return [...everyBlock(blocks)].flatMap((block) => {
    if (block.kind === "table") return block.rows.flat().map(plain);
    return "runs" in block ? plain(block.runs) : block.kind === "code" ? block.text : [];
  });
}

export function titleOf(blocks: Block[]): string {
  return plain(blocks.find((block) => block.kind === "heading")?.runs ?? []);
}

/** A table whose first row is its header. Columns of amounts align right unless `given` says otherwise. */
export function toTable(rows: Run[][][], given: (Align | null)[] = []): Table {
  const column = (i: number): string[] => rows.slice(1).map((row) => plain(row[i] ?? []));
  const align = (rows[0] ?? []).map((_, i) => given[i] ?? (isNumeric(column(i)) ? "right" : "left"));
  return { kind: "table", rows, align };
}

function tooDeep(): Failure {
  return new Failure(`Lists and quotes nest at most ${MOST_DEPTH} deep. Flatten them.`);
}

function toBlocks(tokens: Token[], depth: number): Block[] {
  if (depth > MOST_DEPTH) throw tooDeep();
  return (tokens as MarkedToken[]).flatMap((token): Block | Block[] => {
    switch (token.type) {
      case "heading":
        return { kind: "heading", level: token.depth, runs: textOnly(token.tokens) };
      case "paragraph":
      case "text":
        return toParagraphs(token.tokens ?? [token], isHardWrapped(token.text));
      case "blockquote":
        return { kind: "quote", blocks: toBlocks(token.tokens, depth + 1) };
      case "code":
        return { kind: "code", text: token.text.replaceAll("\t", "    ") };
      case "hr":
        return { kind: "rule" };
      case "list": {
        const items = token.items.map(({ checked, tokens }) => ({ checked, blocks: toBlocks(tokens, depth + 1) }));
        return { kind: "list", start: token.ordered ? Number(token.start) : undefined, items };
      }
      case "table":
        refuseLongRows(token);
        return toTable(
          [token.header, ...token.rows].map((row) => row.map((cell) => textOnly(cell.tokens))),
          token.align,
        );
      case "html":
        if (/^<!--\s*page ?break\s*-->\s*$/i.test(token.text)) return { kind: "pagebreak" };
        return toParagraphs(Lexer.lexInline(token.text.trim(), { gfm: true, breaks: true }), false);
      default:
        return [];
    }
  });
}

/** The lines of an address stay lines; those of prose that an editor wrapped are joined. */
function isHardWrapped(text: string): boolean {
  const lines = text.split("\n");
  return (
    lines.slice(0, -1).every(({ length }) => length >= 60 && length <= 120) &&
    !/^\*\*[^*\n]+(:\*\*|\*\*:)/.test(lines[1] ?? "")
  );
}

/** Markdown drops the cells that the header has no column for. */
function refuseLongRows({ raw, header }: Tokens.Table): void {
  const long = raw.split("\n").find((line) =>
    line
      .trim()
      .replace(/^\|/, "")
      .split(/(?<!\\)\|/)
      .slice(header.length)
      .join("")
      .trim(),
  );
  if (long)
    throw new Failure(
      `This table row has more cells than its header (write a bar in text as \\|): ${long.slice(0, 200)}`,
    );
}

function toParagraphs(tokens: Token[], joinLines: boolean): Block[] {
  const blocks: Block[] = [];
  for (const piece of toPieces(tokens, {}, joinLines)) {
    const last = blocks.at(-1);
    if ("kind" in piece) blocks.push(piece);
    else if (last?.kind === "paragraph") last.runs.push(piece);
    else if (piece.text.trim()) blocks.push({ kind: "paragraph", runs: [{ ...piece, text: piece.text.trimStart() }] });
  }
  return blocks;
}

function textOnly(tokens: Token[]): Run[] {
  return toPieces(tokens, {}, false).map((piece) => {
    if ("kind" in piece) throw new Failure(`The picture ${piece.source} needs a paragraph of its own.`);
    return piece;
  });
}

function toPieces(tokens: Token[], style: Omit<Run, "text">, joinLines: boolean): (Run | Figure)[] {
  return (tokens as MarkedToken[]).flatMap((token): Run | Figure | (Run | Figure)[] => {
    const inside = (more: Omit<Run, "text">): (Run | Figure)[] =>
      toPieces((token as Tokens.Strong).tokens, { ...style, ...more }, joinLines);
    const tilde = { ...style, text: "~" };
    switch (token.type) {
      case "strong":
        return inside({ bold: true });
      case "em":
        return inside({ italic: true });
      case "del":
        // One tilde means "about" far more often than it strikes out.
        return token.raw.startsWith("~~") ? inside({ strike: true }) : [tilde, ...inside({}), tilde];
      case "link":
        return inside({ link: /^(https?|mailto|tel):/i.test(token.href) ? URL.parse(token.href)?.href : undefined });
      case "image":
        return { kind: "picture", source: token.href, caption: decodeHTMLStrict(token.text) };
      case "codespan":
        return { ...style, code: true, text: token.text };
      case "br":
        return { ...style, text: joinLines && token.raw === "\n" ? " " : "\n" };
      case "html":
        // Anything else in angle brackets, such as <name>, is the user's text.
        return token.text.startsWith("<!--")
          ? []
          : { ...style, text: /^<br\s*\/?>$/i.test(token.text) ? "\n" : token.text };
      case "escape":
        return { ...style, text: token.text };
      case "text":
        return { ...style, text: token.raw.includes("&") ? printable(decodeHTMLStrict(token.raw)) : token.text };
      default:
        return [];
    }
  });
}

export function picturesIn(markdown: string): string[] {
  return [
    ...new Set(
      everyBlock(parseMarkdown(markdown)).flatMap((block) => (block.kind === "picture" ? [block.source] : [])),
    ),
  ];
}
