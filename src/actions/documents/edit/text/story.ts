import { child, type Xml } from "../../office/xml.ts";
import type { Markup } from "../markup.ts";

/** The elements that stand for one character. */
const CHARACTERS: Record<string, string> = { tab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" };
const UNSEEN = new Set(["del", "moveFrom", "pPr", "fld", "oMath"]);

/** A piece of text in the XML. */
export interface Atom {
  text: string;
  /** Its offset in the story's text. */
  start: number;
  paragraph: Paragraph;
  /** Neither is there for the end of a paragraph. On a slide, a line break is its own run. */
  element?: Xml;
  run?: Xml;
  /** What holds the run: its paragraph, a link, a tracked insertion. */
  holder?: Xml;
}

export interface Paragraph {
  element: Xml;
  parent: Xml;
  atoms: Atom[];
  /** The next one with text, if nothing but empty paragraphs lies between. */
  next?: Paragraph;
  /** The properties of the content controls that it is in or holds. */
  controls: Xml[];
}

/** Text that reads on: a body with its tables, a note, a text box. Tracked changes count as accepted. */
export interface Story {
  markup: Markup;
  text: string;
  atoms: Atom[];
  /** A second copy, kept for older programs. */
  isFallback: boolean;
}

export function storiesOf(markup: Markup): Story[] {
  const stories: Story[] = [];

  function begin(root: Xml, isFallback: boolean): void {
    const story: Story = { markup, text: "", atoms: [], isFallback };
    stories.push(story);

    function add(atom: Omit<Atom, "start">): void {
      const placed = { ...atom, start: story.text.length };
      story.text += atom.text;
      story.atoms.push(placed);
      atom.paragraph.atoms.push(placed);
    }

    function inline(holder: Xml, paragraph: Paragraph): void {
      for (const run of holder.children) {
        if (run.name === "sdtPr") paragraph.controls.push(run);
        else if (run.name === "br") add({ text: "\n", paragraph, element: run, run, holder });
        else if (run.name !== "r" && !UNSEEN.has(run.name)) inline(run, paragraph);
        for (const element of run.name === "r" ? run.children : []) {
          const isPageBreak = element.name === "br" && /page|column/.test(element.attributes.type ?? "");
          const text = element.name === "t" ? element.text : isPageBreak ? "" : CHARACTERS[element.name];
          if (text) add({ text, paragraph, element, run, holder });
          else boxes(element, isFallback);
        }
      }
    }

    function blocks(parent: Xml, outer: Xml[]): void {
      const own = child(parent, "sdtPr");
      const controls = own ? [...outer, own] : outer;
      let previous: Paragraph | undefined;
      for (const element of parent.children) {
        if (element.name === "p") {
          const paragraph: Paragraph = { element, parent, atoms: [], controls: [...controls] };
          inline(element, paragraph);
          if (paragraph.atoms.length === 0) continue;
          add({ text: "\n", paragraph });
          if (previous) previous.next = paragraph;
          previous = paragraph;
        } else if (element.name === "Fallback") begin(element, true);
        else if (element.children.length > 0 && !UNSEEN.has(element.name)) {
          blocks(element, controls);
          previous = undefined;
        }
      }
    }

    blocks(root, []);
  }

  function boxes(element: Xml, isFallback: boolean): void {
    if (element.name === "txbxContent") begin(element, isFallback);
    else for (const each of element.children) boxes(each, isFallback || each.name === "Fallback");
  }

  begin(markup.root, false);
  return stories;
}

/** With the quotes, spaces and hyphens that Word swaps in as they are typed. Each offset stays the same. */
export function asTyped(text: string): string {
  return text
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[\u00a0\u202f]/g, " ")
    .replace(/\u2011/g, "-");
}
