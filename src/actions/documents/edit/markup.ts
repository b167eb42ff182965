// Changes to XML by splicing its source, so that whatever is not changed stays as it was written.
import { type Replacement, replaced } from "../../files/splice.ts";
import type { Xml } from "../office/xml.ts";

const START_TAG = /<[^"'>]*(?:(?:"[^"]*"|'[^']*')[^"'>]*)*>/y;
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

export type Attributes = Record<string, string | number | undefined>;

/** One part that is being edited. */
export interface Markup {
  root: Xml;
  /** With its colon, as the root has it. Each program chooses its own. */
  prefix: string;
  /** Has the element written in another way. `write` runs when the part is rendered. */
  replace(element: Xml, write: () => string): void;
  /** An attribute that is `undefined` is removed. */
  set(element: Xml, attributes: Attributes): void;
  append(element: Xml, content: string): void;
  /** Its start tag, which is never self-closing. */
  open(element: Xml): string;
  close(element: Xml): string;
  /** What is between its tags, and the whole of it, with the changes so far. */
  inner(element: Xml): string;
  outer(element: Xml | undefined): string;
  /** The whole part, or `undefined` when nothing changed. */
  render(): string | undefined;
}

export function escapeXml(text: string): string {
  return text.replace(/[&<>"]/g, (each) => ENTITIES[each] ?? each);
}

export function withAttributes(tag: string, attributes: Attributes): string {
  const rest = { ...attributes };
  const written = (name: string): string =>
    attributes[name] === undefined ? "" : ` ${name}="${escapeXml(`${attributes[name]}`)}"`;
  return tag
    .replace(/\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')/g, (old, name) =>
      name in rest && delete rest[name] ? written(name) : old,
    )
    .replace(/\/?>$/, (end) => Object.keys(rest).map(written).join("") + end);
}

export function openMarkup(source: string, root: Xml): Markup {
  const writers = new Map<Xml, () => string>();
  const changes = new Map<Xml, Attributes>();
  const appended = new Map<Xml, string>();

  function startTag({ start }: Xml): string {
    START_TAG.lastIndex = start;
    return START_TAG.exec(source)?.[0] ?? "";
  }

  function collect(element: Xml, offset: number, found: Replacement[]): Replacement[] {
    for (const each of element.children) {
      if (isChanged(each)) found.push({ start: each.start - offset, end: each.end - offset, text: outer(each) });
      else collect(each, offset, found);
    }
    return found;
  }

  function inner(element: Xml): string {
    const from = element.start + startTag(element).length;
    const content = from === element.end ? "" : source.slice(from, source.lastIndexOf("</", element.end - 1));
    return replaced(content, collect(element, from, [])) + (appended.get(element) ?? "");
  }

  function open(element: Xml): string {
    const [tag, attributes] = [startTag(element).replace(/\/>$/, ">"), changes.get(element)];
    return attributes ? withAttributes(tag, attributes) : tag;
  }

  function outer(element: Xml | undefined): string {
    if (!element) return "";
    const write = writers.get(element);
    if (write) return write();
    if (isChanged(element)) {
      const content = inner(element);
      return content ? open(element) + content + close(element) : open(element).replace(/>$/, "/>");
    }
    return replaced(source.slice(element.start, element.end), collect(element, element.start, []));
  }

  const isChanged = (element: Xml): boolean => writers.has(element) || changes.has(element) || appended.has(element);
  const nameOf = (element: Xml): string => /[^<\s/>]+/.exec(startTag(element))?.[0] ?? "";
  const close = (element: Xml): string => `</${nameOf(element)}>`;
  return {
    root,
    prefix: nameOf(root).slice(0, -root.name.length),
    replace: (element, write) => void writers.set(element, write),
    set: (element, attributes) => void changes.set(element, { ...changes.get(element), ...attributes }),
    append: (element, content) => void appended.set(element, (appended.get(element) ?? "") + content),
    open,
    close,
    inner,
    outer,
    render: () =>
      writers.size + changes.size + appended.size > 0
        ? source.slice(0, root.start) + outer(root) + source.slice(root.end)
        : undefined,
  };
}
