import type { OfficePackage } from "../office/package.ts";
import { child, children, descendants, type Xml } from "../office/xml.ts";
import { drawnText, graphic, targetsOf, words } from "./drawings.ts";
import { type Link, markdownTable, withLinks } from "./markup.ts";
import { pickPages } from "./pages.ts";

const FURNITURE = ["sldNum", "sldImg"];

export function readPresentation(office: OfficePackage, pages?: string): string {
  const target = targetsOf(office, office.main);
  const slides = descendants(child(office.xml(office.main), "sldIdLst"), "sldId");
  return pickPages(pages, slides.length, office.name)
    .map((number) => readSlide(office, target(slides[number - 1]?.attributes["r:id"]), `${number} of ${slides.length}`))
    .join("\n\n");
}

function readSlide(office: OfficePackage, part: string, place: string): string {
  const slide = office.xml(part);
  const target = targetsOf(office, part);

  function paragraph({ children: pieces }: Xml): string {
    const links = pieces.flatMap((piece): Link[] => {
      const address = target(child(piece, "rPr", "hlinkClick")?.attributes["r:id"]);
      return address.includes(":") ? [{ text: words(piece), address }] : [];
    });
    return withLinks(
      pieces
        .map((piece) => (piece.name === "br" ? "\n" : words(piece)))
        .join("")
        .trim(),
      links,
    );
  }

  /** A content placeholder has bullets unless it turns them off; other text, only when it asks for them. */
  function lines(body: Xml | undefined, bulleted: boolean): string {
    const counts: number[] = [];
    const each = children(body, "p").map((element) => {
      const [text, style] = [paragraph(element), child(element, "pPr")];
      if (!text) return "";
      const level = Math.min(Number(style?.attributes.lvl) || 0, 8);
      const numbering = child(style, "buAutoNum");
      counts.length = level + 1;
      counts[level] = numbering ? (counts[level] || Number(numbering.attributes.startAt ?? 1) - 1) + 1 : 0;
      const listed = numbering || child(style, "buChar") || (bulleted && !child(style, "buNone"));
      return listed ? `${"  ".repeat(level)}${numbering ? `${counts[level]}.` : "-"} ${text}` : text;
    });
    return each.filter(Boolean).join("\n");
  }

  function shape(element: Xml): string[] {
    const kind = role(element);
    if (FURNITURE.includes(kind)) return [];
    switch (element.name) {
      case "sp": {
        const text = lines(child(element, "txBody"), kind === "body" || kind === "obj");
        return [text && isTitle(element) ? `### ${text.replaceAll("\n", " ")}` : text];
      }
      case "pic": {
        const { descr, name } = child(element, "nvPicPr", "cNvPr")?.attributes ?? {};
        return [`![${(descr || name || "Picture").replace(/\s+/g, " ")}]()`];
      }
      case "graphicFrame": {
        const data = child(element, "graphic", "graphicData");
        const rows = children(child(data, "tbl"), "tr").map((row) =>
          children(row, "tc").map((cell) => lines(child(cell, "txBody"), false)),
        );
        return [markdownTable(rows) || graphic(office, data, target)];
      }
      case "AlternateContent":
        return element.children[0]?.children.flatMap(shape) ?? [];
      default:
        return element.name === "grpSp" ? element.children.flatMap(shape) : [];
    }
  }

  // The file's own order is the one that a screen reader follows.
  const shapes = child(slide, "cSld", "spTree")?.children ?? [];
  const body = shapes.toSorted((a, b) => Number(isTitle(b)) - Number(isTitle(a))).flatMap(shape);
  const notes = office
    .related(part, "notesSlide")
    .flatMap((each) => descendants(office.xml(each), "sp"))
    .map((each) => (["body", ""].includes(role(each)) ? drawnText(each) : ""))
    .filter(Boolean);
  const comments = office
    .related(part, "comments")
    .flatMap((each) => descendants(office.xml(each), "cm"))
    .map((comment) => `Comment: ${child(comment, "text")?.text ?? drawnText(comment)}`);
  const heading = `## Slide ${place}${/^(0|false)$/.test(slide.attributes.show ?? "") ? " (hidden)" : ""}`;
  return [heading, ...body, notes.length > 0 ? `Notes: ${notes.join("\n")}` : "", ...comments]
    .filter(Boolean)
    .join("\n\n");
}

/** The type of the layout's placeholder that a shape fills; empty for a free shape. */
function role(shape: Xml): string {
  const placeholder = child(shape, "nvSpPr", "nvPr", "ph");
  return placeholder ? (placeholder.attributes.type ?? "obj") : "";
}

function isTitle(shape: Xml): boolean {
  return ["title", "ctrTitle"].includes(role(shape));
}
