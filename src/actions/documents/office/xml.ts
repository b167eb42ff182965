import { Parser } from "htmlparser2";

const MOST_DEPTH = 500;

/** Names come without their prefix, which each program chooses for itself. */
export interface Xml {
  name: string;
  /** Those that point to a relationship are always "r:id", "r:embed" and so on. */
  attributes: Record<string, string>;
  children: Xml[];
  /** The text directly inside it, with entities decoded. */
  text: string;
  /** `source.slice(start, end)` is the whole element, so that an edit can leave the rest as it is. */
  start: number;
  end: number;
}

/** The root element; `undefined` when the source is cut short, badly nested or absurdly deep. */
export function parseXml(source: string): Xml | undefined {
  const top: Xml = { name: "", attributes: {}, children: [], text: "", start: 0, end: 0 };
  const open = [top];
  const relationPrefixes = new Set<string>();
  let current = top;
  let attributes: Xml["attributes"] = {};
  let sound = true;
  const parser: Parser = new Parser(
    {
      onattribute(name, value) {
        const colon = name.indexOf(":");
        if (colon < 0) attributes[name] = value;
        else if (name.startsWith("xmlns:")) value.endsWith("/relationships") && relationPrefixes.add(name.slice(6));
        else if (name.startsWith("r:") || relationPrefixes.has(name.slice(0, colon)))
          attributes[`r${name.slice(colon)}`] = value;
        else attributes[name.slice(colon + 1)] ??= value;
      },
      onopentagname(tag) {
        attributes = {};
        const name = tag.slice(tag.indexOf(":") + 1);
        const element: Xml = { name, attributes, children: [], text: "", start: parser.startIndex, end: 0 };
        current.children.push(element);
        current = element;
        if (open.push(element) > MOST_DEPTH) parser.pause();
      },
      ontext(text) {
        current.text += text;
      },
      onclosetag(_, implied) {
        current.end = parser.endIndex + 1;
        if (implied && source[parser.endIndex - 1] !== "/") sound = false;
        open.pop();
        current = open.at(-1) ?? top;
      },
    },
    { xmlMode: true },
  );
  parser.write(source);
  const [root] = top.children;
  // The parser's position takes in the end of the declaration before it.
  if (root) root.start = source.indexOf("<", root.start);
  return sound && open.length === 1 ? root : undefined;
}

/** The first element along a path of names. */
export function child(element: Xml | undefined, ...path: string[]): Xml | undefined {
  return path.reduce((parent, name) => parent?.children.find((each) => each.name === name), element);
}

export function children(element: Xml | undefined, name: string): Xml[] {
  return element?.children.filter((each) => each.name === name) ?? [];
}

/** In document order. It does not look inside a match. */
export function descendants(element: Xml | undefined, name: string, found: Xml[] = []): Xml[] {
  for (const each of element?.children ?? []) {
    if (each.name === name) found.push(each);
    else descendants(each, name, found);
  }
  return found;
}

/** The `val` attribute at the end of a path, which is how Office stores most settings. */
export function setting(element: Xml | undefined, ...path: string[]): string | undefined {
  return child(element, ...path)?.attributes.val;
}
