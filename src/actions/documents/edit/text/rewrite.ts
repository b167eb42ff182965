import { Failure } from "../../../../host/failure.ts";
import type { Replacement } from "../../../files/splice.ts";
import { child, type Xml } from "../../office/xml.ts";
import type { Dialect, Fate } from "./dialects.ts";
import type { Atom, Paragraph, Story } from "./story.ts";

/** Stands in the XML where a paragraph is to be split. No document can hold it. */
const SPLIT = "\0";

export interface Change extends Replacement {
  /** XML to put in at `start`, in place of text. It goes with the character on that side. */
  mark?: { xml: string; side: "before" | "after" };
}

/** What happens at an offset of an atom. */
interface Cut {
  from: number;
  to: number;
  text?: string;
  xml?: string;
}

/** Makes the changes, which come in order. Only the runs that they touch are written again. */
export function rewrite({ markup, atoms }: Story, changes: Change[], dialect: Dialect): void {
  const cuts = toCuts(atoms, changes);
  const runs = Map.groupBy(
    cuts.keys().filter(({ run }) => run),
    ({ run }) => run as Xml,
  );
  const paragraphs = new Set(cuts.keys().map(({ paragraph }) => paragraph));

  function written(atom: Atom): string {
    const put = (text: string, fate: Fate): string => text && dialect.text(text, atom, fate);
    // Inside a link or a field, a new line cannot be a new paragraph.
    const split = (): string | undefined =>
      atom.holder === atom.paragraph.element ? SPLIT : dialect.interrupt?.(atom.holder)?.join(SPLIT);
    const inserted = (text: string): string =>
      text
        .split("\n")
        .map((line, i) => (i > 0 ? (split() ?? put("\n", "inserted")) : "") + put(line, "inserted"))
        .join("");
    let [xml, at] = ["", 0];
    for (const cut of cuts.get(atom) ?? []) {
      xml += put(atom.text.slice(at, cut.from), "kept") + put(atom.text.slice(cut.from, cut.to), "deleted");
      xml += cut.xml ?? inserted(cut.text ?? "");
      at = cut.to;
    }
    return xml + put(atom.text.slice(at), "kept");
  }

  for (const [run, [touched]] of runs) {
    const own = new Map(
      touched?.paragraph.atoms.filter((atom) => atom.run === run).map((atom) => [atom.element, atom]),
    );
    const pieces = (own.has(run) ? [run] : run.children).filter(({ name }) => name !== "rPr");
    markup.replace(run, () =>
      pieces.map((piece) => (own.has(piece) ? written(own.get(piece) as Atom) : dialect.other(piece, run))).join(""),
    );
  }

  const isJoined = (paragraph: Paragraph): boolean => cuts.has(paragraph.atoms.at(-1) as Atom);
  const keepsText = (paragraph: Paragraph): boolean =>
    paragraph.atoms
      .slice(0, -1)
      .some(
        (atom) =>
          (cuts.get(atom) ?? []).reduce(
            (left, { from, to, text = "" }) => left - (to - from) + text.length,
            atom.text.length,
          ) > 0,
      );
  const content = ({ element }: Paragraph): string =>
    element.children
      .filter(({ name }) => name !== "pPr" && name !== "endParaRPr")
      .map(markup.outer)
      .join("");

  const absorbed = new Set<Paragraph>();
  for (const paragraph of paragraphs) {
    // Word would put back the text of a bound control, or take the new text for a placeholder.
    for (const control of paragraph.controls) {
      for (const each of control.children)
        if (/^(dataBinding|showingPlcHdr)$/.test(each.name)) markup.replace(each, () => "");
    }
    if (absorbed.has(paragraph)) continue;
    const group = [paragraph];
    for (let last = paragraph; isJoined(last); last = last.next) {
      if (!last.next || child(last.element, "pPr", "sectPr")) {
        throw new Failure(
          "The edit would join text across a table cell, a text box or a section. Change one paragraph at a time.",
        );
      }
      if (dialect.tracks) break;
      group.push(last.next);
      absorbed.add(last.next);
      markup.replace(last.next.element, () => "");
    }
    const last = group.at(-1) as Paragraph;
    const { element } = (child(last.element, "pPr", "sectPr") ? last : group.find(keepsText)) ?? last;
    const ending: Fate = dialect.tracks && isJoined(paragraph) ? "deleted" : "kept";
    markup.replace(paragraph.element, () =>
      group
        .map(content)
        .join("")
        .split(SPLIT)
        .map(
          (xml, i, all) =>
            dialect.opening(element, i < all.length - 1 ? "inserted" : ending) + xml + dialect.closing(element),
        )
        .join(""),
    );
  }
}

function toCuts(atoms: Atom[], changes: Change[]): Map<Atom, Cut[]> {
  const cuts = new Map<Atom, Cut[]>();
  const cut = (atom: Atom, from: number, to: number, more?: Omit<Cut, "from" | "to">): void => {
    const within = (offset: number): number => Math.max(0, Math.min(atom.text.length, offset - atom.start));
    cuts.set(atom, cuts.get(atom) ?? []);
    cuts.get(atom)?.push({ from: within(from), to: within(to), ...more });
  };
  let i = 0;
  for (const { start, end, text, mark } of changes) {
    while ((atoms[i + 1]?.start ?? Number.POSITIVE_INFINITY) <= start) i++;
    const covered: Atom[] = [];
    for (let k = i; end > start && (atoms[k]?.start ?? end) < end; k++) covered.push(atoms[k] as Atom);
    // New text follows what it replaces, in the format of that text; otherwise it takes after the text before it.
    const [at, before] = [
      atoms[i] as Atom,
      (atoms[i]?.start === start ? atoms[i - 1] : atoms[i]) ?? (atoms[i] as Atom),
    ];
    const beside = (mark?.side === "after" && at.run) || !before.run ? at : before;
    const first = covered[0]?.run ? covered[0] : undefined;
    const alike = (atom: Atom): boolean => atom.holder === first?.holder && look(atom) === look(first);
    const unlike = covered.findIndex((atom) => !alike(atom));
    const home = first ? covered.at(unlike < 0 ? -1 : unlike - 1) : undefined;
    if (!home && (text || mark)) cut(beside, start, start, { text, xml: mark?.xml });
    for (const atom of covered) cut(atom, start, end, atom === home ? { text } : undefined);
  }
  return cuts;
}

/** Enough of a run's format to tell it from another. */
function look(atom: Atom | undefined): string {
  const properties = child(atom?.run, "rPr");
  return JSON.stringify([
    properties?.attributes,
    properties?.children.map(({ name, attributes }) => [name, attributes]),
  ]);
}
