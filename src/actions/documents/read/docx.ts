import type { OfficePackage } from "../office/package.ts";
import { child, children, descendants, setting, type Xml } from "../office/xml.ts";
import { graphic, targetsOf } from "./drawings.ts";
import { type Link, markdownTable, withLinks, wrap } from "./markup.ts";
import { createNumbering } from "./numbering.ts";

const REFERENCES: Record<string, string> = { footnote: "", endnote: "e", comment: "c" };
const CHARACTERS: Record<string, string> = { tab: "\t", ptab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" };
/** Wingdings boxes and ticks, which forms use. */
const SYMBOLS: Record<string, string> = { F0FE: "☑", F0FD: "☒", F078: "☒", F0A8: "☐", F06F: "☐", F0FC: "✓", F0FB: "✗" };

/** What every part of one document shares. */
interface Document {
  office: OfficePackage;
  changes: boolean;
  styles: Map<string | undefined, Xml>;
  label(list: string, level: number): string;
  /** The notes that the text refers to. One whose reference was deleted is left out. */
  cited: Set<string>;
  changed: boolean;
}

/** A stretch of text and the Markdown around it. Neighbours with the same marks are joined. */
interface Span {
  text: string;
  mark: string;
}

export function readWord(office: OfficePackage, root: Xml, changes = false): string {
  const parts = (type: string): string[] => office.related(office.main, type);
  const [styles, numbering] = ["styles", "numbering"].map((type) => parts(type).map(office.xml)[0]);
  const document: Document = {
    office,
    changes,
    styles: new Map(children(styles, "style").map((style) => [style.attributes.styleId, style])),
    label: createNumbering(numbering),
    cited: new Set(),
    changed: false,
  };
  const body = reader(document, office.main)(root);
  const margins = (type: string, title: string): string[] =>
    [...new Set(parts(type).map((part) => reader(document, part)(office.xml(part))))]
      .filter(Boolean)
      .map((text) => `${title}: ${text}`);
  const [headers, footers] = [margins("header", "Header"), margins("footer", "Footer")];
  const notes = Object.entries(REFERENCES).flatMap(([type, prefix]) =>
    parts(`${type}s`).flatMap((part) => {
      const read = reader(document, part);
      return children(office.xml(part), type).flatMap((note) => {
        const { id, author } = note.attributes;
        if (type !== "comment" && !document.cited.has(`${prefix}${id}`)) return [];
        return `[^${prefix}${id}]: ${type === "comment" ? `Comment${author ? ` by ${author}` : ""}: ` : ""}${read(note)}`;
      });
    }),
  );
  const notice = changes
    ? "[Tracked changes: {++inserted++}, {--deleted--}, {>>by whom<<}.]"
    : "[Tracked changes are read as accepted. Pass changes: true to see them.]";
  return [document.changed ? notice : "", ...headers, body, ...footers, ...notes].filter(Boolean).join("\n\n");
}

/** Reads the paragraphs and tables under an element of one part. */
function reader(document: Document, part: string): (parent: Xml) => string {
  const target = targetsOf(document.office, part);
  /** For each open field, whether its instruction is still being spelt out. */
  const fields: boolean[] = [];
  const links: Link[] = [];

  function blocks(parent: Xml): string {
    let [text, carried, inList] = ["", "", false];
    for (const element of unwrapped(parent, "p", "tbl", "altChunk")) {
      let [block, listed] = ["", false];
      if (element.name === "p") {
        const words = carried + withLinks(inline(element), links.splice(0));
        // A paragraph whose end was deleted runs on into the next.
        const runsOn = gone(child(element, "pPr", "rPr"));
        carried = runsOn ? words : "";
        if (!runsOn) [block, listed] = paragraph(element, words.trim());
      } else block = element.name === "tbl" ? table(element) : "[Embedded content that Mori cannot read.]";
      if (!block) continue;
      text += (text && (listed && inList ? "\n" : "\n\n")) + block;
      inList = listed;
    }
    return `${text}\n\n${carried}`.trim();
  }

  function gone(properties: Xml | undefined): boolean {
    const deleted = child(properties, "del") ?? child(properties, "moveFrom");
    if (deleted) document.changed = true;
    return deleted !== undefined && !document.changes;
  }

  function paragraph(element: Xml, words: string): [text: string, listed: boolean] {
    const styles = lineage(document, setting(element, "pPr", "pStyle"));
    const inherited = (...path: string[]): string | undefined =>
      [element, ...styles].map((each) => setting(each, "pPr", ...path)).find((value) => value !== undefined);
    const list = inherited("numPr", "numId");
    const level = Math.min(Math.abs(Number(inherited("numPr", "ilvl"))) || 0, 8);
    const label = list ? document.label(list, level) : "";
    if (!words) return ["", false];
    const name = setting(styles[0], "name") ?? setting(element, "pPr", "pStyle") ?? "";
    const rank = /^title$/i.test(name)
      ? 1
      : Number(/^heading ?(\d)$/i.exec(name)?.[1] ?? Number(inherited("outlineLvl")) + 1);
    if (rank <= 9)
      return [`${"#".repeat(Math.min(rank, 6))} ${label && `${label} `}${words.replaceAll("\n", " ")}`, false];
    if (label) return [`${"   ".repeat(level)}${label} ${words}`, true];
    return [/quote$/i.test(name) ? `> ${words}` : words, false];
  }

  function table(element: Xml): string {
    const blanks = (count = "0", less = 0): string[] =>
      Array(Math.max(0, Math.min(Number(count) || 0, 64) - less)).fill("");
    const rows = unwrapped(element, "tr").filter((row) => !gone(child(row, "trPr")));
    return markdownTable(
      rows.map((row) => [
        ...blanks(setting(row, "trPr", "gridBefore")),
        ...unwrapped(row, "tc").flatMap((cell) => [blocks(cell), ...blanks(setting(cell, "tcPr", "gridSpan"), 1)]),
      ]),
    );
  }

  function inline(parent: Xml): string {
    const spans: Span[] = [];
    collect(parent, "", spans);
    // A sentence must read as it is written, or it could not be quoted or replaced. So bold and italics are shown
    // only where they cover a paragraph, as in a heading made by hand.
    const whole = parent.name === "p" && spans.filter(({ text }) => text.trim()).length === 1;
    const shown = spans.map(({ text, mark }) => {
      const kept = whole ? mark : mark.replaceAll("*", "");
      return kept ? wrap(text, kept, [...kept].reverse().join("")) : text;
    });
    return shown.join("");
  }

  function collect(parent: Xml, mark: string, spans: Span[]): void {
    const add = (text = "", its = mark): void => {
      const last = spans.at(-1);
      if (!text || fields.includes(true)) return;
      if (last?.mark === its) last.text += text;
      else spans.push({ text, mark: its });
    };
    for (const element of parent.children) {
      const { name, attributes } = element;
      switch (name) {
        case "pPr":
        case "rPr":
        case "sdtPr":
        case "rt":
          break;
        case "t":
        case "delText":
          add(element.text);
          break;
        case "r":
          if (!isOn(child(element, "rPr", "vanish"))) collect(element, marks(child(element, "rPr")), spans);
          break;
        case "ins":
        case "moveTo":
        case "del":
        case "moveFrom": {
          document.changed = true;
          const sign = name === "ins" || name === "moveTo" ? "++" : "--";
          const text = document.changes ? inline(element) : "";
          if (text) add(`{${sign}${text}${sign}}{>>${attributes.author ?? "unknown"}<<}`, "");
          else if (!document.changes && sign === "++") collect(element, mark, spans);
          break;
        }
        case "hyperlink": {
          const [text, address] = [inline(element), target(attributes["r:id"])];
          if (address) links.push({ text, address: attributes.anchor ? `${address}#${attributes.anchor}` : address });
          add(text, "");
          break;
        }
        case "fldChar": {
          const box = child(element, "ffData", "checkBox");
          if (box) add(isOn(child(box, "checked") ?? child(box, "default")) ? "☒" : "☐");
          if (attributes.fldCharType !== "begin") fields.pop();
          if (attributes.fldCharType !== "end") fields.push(attributes.fldCharType === "begin");
          break;
        }
        case "instrText": {
          const address = /HYPERLINK +"([^"]+)"/.exec(element.text)?.[1];
          if (address) links.push({ text: "link", address });
          break;
        }
        case "footnoteReference":
        case "endnoteReference":
        case "commentReference": {
          const id = `${REFERENCES[name.replace("Reference", "")]}${attributes.id}`;
          document.cited.add(id);
          add(`[^${id}]`, "");
          break;
        }
        case "sym":
          add(
            SYMBOLS[attributes.char?.toUpperCase() ?? ""] ??
              String.fromCharCode(Number.parseInt(attributes.char ?? "", 16) || 32),
          );
          break;
        case "drawing":
        case "pict":
          add(drawing(element), "");
          break;
        case "AlternateContent":
          if (element.children[0]) collect(element.children[0], mark, spans);
          break;
        default: {
          const [before, after] = MATH[name] ?? [];
          add(before ?? CHARACTERS[name]);
          collect(element, mark, spans);
          add(after);
        }
      }
    }
  }

  function drawing(element: Xml): string {
    const inside = [
      ...descendants(element, "txbxContent").map(blocks),
      graphic(document.office, descendants(element, "graphicData")[0], target),
    ].filter(Boolean);
    if (inside.length > 0) return `\n${inside.join("\n\n")}\n`;
    const { descr, title } = descendants(element, "docPr")[0]?.attributes ?? {};
    const pictured = descendants(element, "blip").length + descendants(element, "imagedata").length > 0;
    return pictured ? `![${(descr || title || "Picture").replace(/\s+/g, " ")}]()` : "";
  }

  return blocks;
}

/** Without these, the parts of a fraction or a power would run together into another number. */
const MATH: Record<string, [string, string]> = {
  num: ["(", ")/"],
  den: ["(", ")"],
  sup: ["^(", ")"],
  sub: ["_(", ")"],
  rad: ["√(", ")"],
  d: ["(", ")"],
};

/** The wanted children, also from inside content controls and other wrappers. */
function unwrapped(parent: Xml, ...names: string[]): Xml[] {
  return parent.children.flatMap((each) => {
    if (names.includes(each.name)) return each;
    return each.name === "Fallback" ? [] : unwrapped(each, ...names);
  });
}

/** A style and those that it is based on. */
function lineage({ styles }: Document, id: string | undefined): Xml[] {
  const found: Xml[] = [];
  for (let style = id && styles.get(id); style && !found.includes(style); style = styles.get(setting(style, "basedOn")))
    found.push(style);
  return found;
}

function isOn(toggle: Xml | undefined): boolean {
  return toggle !== undefined && !["0", "false", "off"].includes(toggle.attributes.val ?? "");
}

function marks(properties: Xml | undefined): string {
  if (!properties) return "";
  const mark = (name: string, text: string): string => (isOn(child(properties, name)) ? text : "");
  return (
    mark("strike", "~~") +
    mark("b", "**") +
    mark("i", "*") +
    (setting(properties, "vertAlign") === "superscript" ? "^" : "")
  );
}
