// A page's main content. It only ever takes away what is plainly not content: an index, a table or a thread of
// comments must come through as whole as an article does.
import { type AnyNode, type Element, hasChildren, isTag, isText } from "domhandler";
import { findOne, textContent } from "domutils";
import { parseDocument } from "htmlparser2";
import { Failure } from "../../host/failure.ts";
import { htmlToMarkdown } from "../documents/read/html.ts";

const MOST_DEPTH = 1000;
const MOST_CHARACTERS = 16_000_000;
const UNREAD = new Set(["head", "script", "style", "template", "svg", "noscript"]);
const FRAME_ROLES = /^(navigation|banner|contentinfo|search|menu|menubar|dialog|alertdialog)$/;
const CLUTTER =
  /(^|[\s_-])(cookies?-?(banner|bar|notice|consent)|consent-?banner|advert(isement)?|ad-(slot|banner|container)|skip-?link|editsection)($|[\s_-])/i;
/** Taken away only when they are mostly links, since these words turn up on content too. */
const LINK_LISTS =
  /(^|[\s_-])(nav|navbar|navbox|menu|sidebar|breadcrumbs?|footer|header|share|social|related)($|[\s_-])/i;

export function pageToMarkdown(html: string, url: URL, whole = false): string {
  if (html.length > MOST_CHARACTERS)
    throw new Failure("The page is over the limit of 16 million characters. Save it with download_file.");
  const document = parseDocument(html);
  const sizes = new Map<AnyNode, { text: number; links: number }>();
  const mains: Element[] = [];

  function measure(node: AnyNode, depth: number): { text: number; links: number } {
    if (isText(node)) return { text: node.data.trim().length, links: 0 };
    if (depth > MOST_DEPTH)
      throw new Failure(`The page nests its elements over ${MOST_DEPTH} deep, which is the limit.`);
    const size = { text: 0, links: 0 };
    if (!hasChildren(node) || (isTag(node) && UNREAD.has(node.name))) return size;
    for (const child of node.children) {
      const { text, links } = measure(child, depth + 1);
      size.text += text;
      size.links += links;
    }
    if (isTag(node) && node.name === "a") size.links = size.text;
    if (isTag(node) && (node.name === "main" || node.attribs.role === "main")) mains.push(node);
    sizes.set(node, size);
    return size;
  }
  const total = measure(document, 0);
  const prose = (node: AnyNode): number => (sizes.get(node)?.text ?? 0) - (sizes.get(node)?.links ?? 0);
  const root = (!whole && mains.find((main) => prose(main) * 3 >= prose(document))) || document;

  function isFrame({ name, attribs }: Element, size: typeof total, inContent: boolean): boolean {
    if (size.text * 2 > (sizes.get(root)?.text ?? 0) && (size.text - size.links) * 2 >= prose(root)) return false;
    const names = `${attribs.class ?? ""} ${attribs.id ?? ""}`;
    if (name === "nav" || FRAME_ROLES.test(attribs.role ?? "") || CLUTTER.test(names)) return true;
    if (!inContent && (name === "footer" || name === "aside")) return true;
    const mostlyLinks = size.links * 2 > size.text;
    return mostlyLinks && (name === "aside" || (!inContent && (name === "header" || LINK_LISTS.test(names))));
  }

  function prune(node: AnyNode, inContent: boolean): void {
    if (!hasChildren(node)) return;
    const inside = inContent || (isTag(node) && /^(main|article|section|table)$/.test(node.name));
    node.children = node.children.filter((child) => {
      const size = sizes.get(child);
      return !(size && isTag(child) && isFrame(child, size, inside));
    });
    for (const child of node.children) if (sizes.has(child)) prune(child, inside);
  }

  const head = findOne(({ name }) => name === "head", document.children) ?? document;
  const named = (wanted: string): Element | null => findOne(({ name }) => name === wanted, head.children);
  const title = textContent(named("title") ?? [])
    .replace(/\s+/g, " ")
    .trim();
  const base = URL.parse(named("base")?.attribs.href ?? "", url)?.href;
  if (!whole) prune(root, false);
  const markdown = htmlToMarkdown(root, { base });
  const scripted = total.text < 200 && /<script/i.test(html);
  return [
    title && !markdown.startsWith(`# ${title}`) && `Title: ${title}`,
    markdown,
    scripted && "[The page has little text without its scripts. browser_open runs them.]",
  ]
    .filter(Boolean)
    .join("\n\n");
}
