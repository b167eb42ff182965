import { type AnyNode, type Element, hasChildren, isTag, isText } from "domhandler";
import { findOne, textContent } from "domutils";
import { parseDocument } from "htmlparser2";

import { markdownTable, wrap } from "./markup.ts";

const MOST_DEPTH = 200;
const MOST_SPAN = 100;

const names = (list: string): Set<string> => new Set(list.split(" "));
const UNSEEN = names("script style template svg canvas iframe object title datalist xml");
const BLOCKS = names(
  "p div section article main header footer nav aside figure figcaption address form fieldset legend details " +
    "summary dl dt dd li center caption body tr option",
);
const MARKS: Record<string, string> = { b: "**", strong: "**", i: "*", em: "*", s: "~~", del: "~~", strike: "~~" };

/** A saved page, under its title where its text does not have that. */
export function readPage(html: string): string {
  const page = parseDocument(html);
  const title = oneLine(textContent(findOne(({ name }) => name === "title", page.children) ?? []));
  const text = htmlToMarkdown(page);
  return text.includes(title) ? text : `Title: ${title}\n\n${text}`;
}

/** A page, or one node of it, as Markdown. Links are resolved against `base`. */
export function htmlToMarkdown(html: string | AnyNode, { base }: { base?: string } = {}): string {
  const address = (link = ""): string =>
    /^\s*(javascript:|data:|#|$)/i.test(link) ? "" : (URL.parse(link, base)?.href ?? link.trim());

  /** Blocks are set off by one blank line however many of them meet, and a line never starts with a space. */
  function flow(nodes: AnyNode[], depth: number): string {
    if (depth > MOST_DEPTH) return flatText(nodes);
    const parts: string[] = [];
    for (const node of nodes) {
      let text = convert(node, depth + 1);
      let last = parts.at(-1);
      if (last !== undefined && text.startsWith("\n\n")) {
        while (last !== undefined && last.trim() === "") last = parts.pop() && parts.at(-1);
        if (last !== undefined) parts[parts.length - 1] = last.trimEnd();
      } else if (text[0] === " " && (last?.endsWith("\n") || last?.endsWith(" "))) text = text.slice(1);
      if (text) parts.push(text);
    }
    return parts.join("");
  }

  function convert(node: AnyNode, depth: number): string {
    if (isText(node)) return node.data.replace(/[ \t\r\n\f\u00a0]+/g, " ");
    if (!isTag(node)) return hasChildren(node) ? flow(node.children, depth) : "";
    const { name, attribs } = node;
    if (UNSEEN.has(name) || isHidden(node)) return "";
    const inner = (): string => flow(node.children, depth);
    if (BLOCKS.has(name)) return block(inner());
    if (Object.hasOwn(MARKS, name)) return wrap(inner(), MARKS[name] ?? "");
    if (/^h[1-6]$/.test(name)) {
      const title = oneLine(inner());
      return title && block(`${"#".repeat(Number(name[1]))} ${title}`);
    }
    switch (name) {
      case "br":
        return "\n";
      case "hr":
        return block("---");
      case "a": {
        const [text, link] = [inner(), address(attribs.href)];
        return link ? wrap(text.includes("\n") ? ` ${oneLine(text)} ` : text, "[", `](${link})`) : text;
      }
      case "img":
        return attribs.alt?.trim() ? `![${oneLine(attribs.alt)}](${address(attribs.src)})` : "";
      case "input":
        if (attribs.type === "checkbox" || attribs.type === "radio") return "checked" in attribs ? "[x] " : "[ ] ";
        return attribs.type === "hidden" || attribs.type === "password" || !attribs.value ? "" : ` ${attribs.value} `;
      case "sup":
        return wrap(inner(), "^", "");
      case "code":
        return wrap(inner(), "`");
      case "pre":
        return codeBlock(node);
      case "blockquote":
        return block(inner().trim().replace(/^/gm, "> "));
      case "ul":
      case "ol":
        return list(node, depth);
      case "table":
        return table(node, depth);
      case "td":
      case "th":
      case "button":
        return `${inner()} `;
      default:
        return inner();
    }
  }

  function list({ name, attribs, children }: Element, depth: number): string {
    let number = Number.parseInt(attribs.start ?? "", 10) || 1;
    const items = children.flatMap((item) => {
      const text = convert(item, depth + 1).trim();
      if (!text) return [];
      const marker = !isTag(item) || item.name !== "li" ? "  " : name === "ol" ? `${number++}. ` : "- ";
      return marker + text.replace(text.includes("```") ? /\n/g : /\n+/g, `\n${" ".repeat(marker.length)}`);
    });
    return block(items.join("\n"));
  }

  function table(node: Element, depth: number): string {
    const rows: string[][] = [];
    const found = tableRows(node);
    for (const [at, row] of found.entries()) {
      rows[at] ??= [];
      let column = 0;
      for (const cell of within(row, "td", "th")) {
        while (rows[at][column] !== undefined) column++;
        const span = (value = ""): number => Math.min(Number.parseInt(value, 10) || 1, MOST_SPAN);
        const [across, down] = [span(cell.attribs.colspan), span(cell.attribs.rowspan)];
        const text = flow(cell.children, depth + 1).trim();
        for (let below = at; below < Math.min(at + down, found.length); below++) {
          const covered = rows[below] ?? [];
          rows[below] = covered;
          for (let right = 0; right < across; right++) covered[column + right] = below === at && !right ? text : "";
        }
      }
    }
    const filled = rows.filter((row) => row.some(Boolean));
    const caption = within(node, "caption").map((each) => convert(each, depth).trim());
    // Mail and old pages use tables to lay out whole articles, which read better without the grid.
    const layout = filled.every((row) => row.length < 2) || filled.some((row) => row.some(isArticle));
    const body = layout ? filled.flat().filter(Boolean) : [markdownTable(filled)];
    return found.length > 0 ? block([...caption, ...body].join("\n\n")) : block(flow(node.children, depth));
  }

  return convert(typeof html === "string" ? parseDocument(html) : html, 0).trim();
}

/** Old pages leave tags open, which nests each paragraph in the last. Past a depth, only the words are kept. */
function flatText(nodes: AnyNode[]): string {
  const pending = nodes.toReversed();
  let text = "";
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (isText(node)) text += node.data.replace(/\s+/g, " ");
    else if (isTag(node) && !UNSEEN.has(node.name) && !isHidden(node)) {
      if (BLOCKS.has(node.name) || /^(br|td|th|h\d)$/.test(node.name)) text += "\n";
      for (const each of node.children.toReversed()) pending.push(each);
    }
  }
  return text.replace(/\s*\n\s*/g, "\n");
}

function isHidden({ attribs }: Element): boolean {
  return attribs.hidden === "" || attribs.hidden === "hidden" || /display\s*:\s*none/i.test(attribs.style ?? "");
}

function isArticle(cell: string): boolean {
  return cell.length > 1000 && cell.includes("\n\n");
}

function within(parent: Element, ...wanted: string[]): Element[] {
  return parent.children.filter((node): node is Element => isTag(node) && wanted.includes(node.name));
}

function tableRows(parent: Element): Element[] {
  return within(parent, "tr", "thead", "tbody", "tfoot", "form")
    .filter((each) => !isHidden(each))
    .flatMap((each) => (each.name === "tr" ? [each] : tableRows(each)));
}

function codeBlock(node: Element): string {
  const lines = (each: AnyNode): string =>
    isTag(each) ? (each.name === "br" ? "\n" : each.children.map(lines).join("")) : textContent(each);
  const code = lines(node)
    .replace(/^\r?\n/, "")
    .trimEnd();
  const classes = `${node.attribs.class} ${within(node, "code")[0]?.attribs.class}`;
  const fence = code.includes("```") ? "````" : "```";
  return code && block(`${fence}${/\blang(?:uage)?-([\w+#-]+)/.exec(classes)?.[1] ?? ""}\n${code}\n${fence}`);
}

function block(text: string): string {
  return text.trim() && `\n\n${text.trim()}\n\n`;
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
