// How Word and PowerPoint each write runs and paragraphs.
import { child, type Xml } from "../../office/xml.ts";
import { escapeXml, type Markup, withAttributes } from "../markup.ts";
import type { Atom } from "./story.ts";

export const AUTHOR = "Mori";

export type Fate = "kept" | "deleted" | "inserted";

export interface Dialect {
  tracks: boolean;
  /** Text in the format of the atom's run. */
  text(text: string, atom: Atom, fate: Fate): string;
  /** Another child of a run, such as a picture or the mark of a footnote. */
  other(element: Xml, run: Xml): string;
  /** What ends and what resumes a tracked insertion, for something that cannot stand inside it. */
  interrupt?(holder?: Xml): [string, string] | undefined;
  /** A paragraph's start tag and properties, given the fate of its end. */
  opening(paragraph: Xml, fate: Fate): string;
  closing(paragraph: Xml): string;
}

/** `stamp` gives the attributes of the next tracked change, when changes are tracked. */
export function wordDialect(markup: Markup, stamp?: () => { id: number; date: string }): Dialect {
  const w = markup.prefix;
  const change = (name: string): string => {
    const { id, date } = stamp?.() ?? {};
    return withAttributes(`<${w}${name}>`, { [`${w}id`]: id, [`${w}author`]: AUTHOR, [`${w}date`]: date });
  };
  const within = (run: Xml | undefined, content: string): string =>
    `<${w}r>${markup.outer(child(run, "rPr"))}${content}</${w}r>`;

  function interrupt(holder?: Xml): [string, string] | undefined {
    if (!stamp || !holder || !["ins", "moveTo"].includes(holder.name)) return undefined;
    return [markup.close(holder), withAttributes(markup.open(holder), { [`${w}id`]: stamp().id })];
  }

  return {
    interrupt,
    tracks: stamp !== undefined,
    text(text, { run, element, holder }, fate) {
      if (fate === "deleted" && !stamp) return "";
      const name = `${w}${fate === "deleted" ? "delText" : "t"}`;
      const spelled = (part: string): string =>
        part === "\t"
          ? `<${w}tab/>`
          : part === "\n"
            ? `<${w}br/>`
            : part && `<${name} xml:space="preserve">${escapeXml(part)}</${name}>`;
      const content =
        fate !== "inserted" && element?.name !== "t"
          ? markup.outer(element)
          : text
              .split(/([\t\n])/)
              .map(spelled)
              .join("");
      if (fate === "kept" || !stamp) return within(run, content);
      const tag = fate === "deleted" ? "del" : "ins";
      const tracked = `${change(tag)}${within(run, content)}</${w}${tag}>`;
      return (fate === "inserted" ? interrupt(holder)?.join(tracked) : undefined) ?? tracked;
    },
    other: (element, run) => within(run, markup.outer(element)),
    opening(paragraph, fate) {
      const properties = child(paragraph, "pPr");
      if (fate === "kept") return markup.open(paragraph) + markup.outer(properties);
      const isNew = fate === "inserted";
      const written = (parent: Xml | undefined, test: (name: string) => boolean): string =>
        (parent?.children ?? [])
          .filter(({ name }) => test(name))
          .map(markup.outer)
          .join("");
      // The schema fixes this order. A new paragraph takes neither the end of the section nor earlier changes.
      const mark = child(properties, "rPr");
      const isChange = (name: string): boolean => /^(ins|del|move|.PrChange|sectPr)/.test(name);
      const own = stamp ? change(isNew ? "ins" : "del").replace(/>$/, "/>") : "";
      const marks = isNew
        ? own + written(mark, (name) => !isChange(name))
        : written(mark, (name) => name === "ins") + own + written(mark, (name) => name !== "ins" && name !== "del");
      const before = written(properties, (name) => name !== "rPr" && !isChange(name));
      const after = isNew ? "" : written(properties, isChange);
      return `${isNew ? `<${w}p>` : markup.open(paragraph)}<${w}pPr>${before}<${w}rPr>${marks}</${w}rPr>${after}</${w}pPr>`;
    },
    closing: markup.close,
  };
}

export function slideDialect(markup: Markup): Dialect {
  return {
    tracks: false,
    text(text, { run, paragraph }, fate) {
      if (fate === "deleted") return "";
      const a = markup.close(paragraph.element).slice(2, -2);
      const format = markup.outer(child(run, "rPr"));
      const spelled = (part: string): string =>
        part === "\n"
          ? `<${a}br>${format}</${a}br>`
          : part && `<${a}r>${format}<${a}t>${escapeXml(part)}</${a}t></${a}r>`;
      return text.split(/(\n)/).map(spelled).join("");
    },
    other: () => "",
    opening: (paragraph) => markup.open(paragraph) + markup.outer(child(paragraph, "pPr")),
    closing: (paragraph) => markup.outer(child(paragraph, "endParaRPr")) + markup.close(paragraph),
  };
}
