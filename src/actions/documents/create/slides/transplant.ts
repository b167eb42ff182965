// Puts a template's masters and layouts in the place of a deck's own. The template's slides, notes and properties stay behind.
import { posix } from "node:path";
import { escapeXml, type Markup, openMarkup, withAttributes } from "../../edit/markup.ts";
import { pack } from "../../edit/pack.ts";
import type { OfficePackage } from "../../office/package.ts";
import { child, children, descendants } from "../../office/xml.ts";
import { COLOR } from "../design.ts";
import type { Fitting } from "./template.ts";
import { INK } from "./theme.ts";

const TYPES = "[Content_Types].xml";
const OWN_MASTERS = /^ppt\/slide(Master|Layout)s\//;
/** The library numbers a layout's placeholders from here. */
const FIRST_INDEX = 100;
/** Mori's greys would vanish on a dark template, and a template's second text colour may be too pale for a table's header. */
const recolored = (xml: string): string =>
  xml
    .replace(
      new RegExp(`<a:srgbClr val="(${COLOR.muted}|${COLOR.ink})"\\s*/>`, "g"),
      `<a:schemeClr val="${INK.text}"/>`,
    )
    .replaceAll(`<a:schemeClr val="${INK.heading}"`, `<a:schemeClr val="${INK.accent}"`);

const listOf = (part: string): string => posix.join(posix.dirname(part), "_rels", `${posix.basename(part)}.rels`);
const renamed = (part: string): string => posix.join(posix.dirname(part), `t-${posix.basename(part)}`);
const link = (from: string, to: string): string => posix.relative(posix.dirname(from), to);

export function transplant(
  deck: OfficePackage,
  template: OfficePackage,
  fittings: Record<string, Fitting>,
): Uint8Array {
  const kept = deck.entries.filter(({ name }) => !OWN_MASTERS.test(name));
  const parts = new Map<string, Uint8Array>(kept.map(({ name, read }) => [name, read()]));
  function edit(file: OfficePackage, part: string, change: (markup: Markup) => void, saveAs = part): void {
    const markup = openMarkup(file.text(part), file.xml(part));
    change(markup);
    parts.set(saveAs, Buffer.from(markup.render() ?? file.text(part)));
  }

  const slides = deck.related(deck.main, "slide");
  const masters = template.relationships(template.main).filter(({ type }) => type === "slideMaster");
  const sources = new Map(template.entries.map((entry) => [entry.name.replace(/^\//, "").toLowerCase(), entry]));
  const taken = new Set(masters.map(({ target }) => target));
  // The set grows as it is walked.
  for (const part of taken) {
    parts.set(renamed(part), sources.get(part.toLowerCase())?.read() ?? new Uint8Array());
    const related = template.relationships(part);
    const repoint = ({ root, set }: Markup): void =>
      children(root, "Relationship").forEach((element, i) => {
        const { type, target = "", external } = related[i] ?? {};
        if (external || !template.has(target)) return;
        // A button on a layout may lead to one of the template's slides.
        if (type !== "slide") taken.add(target);
        set(element, { Target: link(part, type === "slide" ? (slides[0] ?? "") : renamed(target)) });
      });
    if (related.length > 0) edit(template, listOf(part), repoint, listOf(renamed(part)));
  }

  const declared = template.xml(TYPES).children.map(({ attributes }) => attributes);
  edit(deck, TYPES, ({ root, replace, append }) => {
    for (const each of root.children)
      if (OWN_MASTERS.test(each.attributes.PartName?.slice(1) ?? "")) replace(each, () => "");
    for (const part of taken) {
      const name = `/${part}`.toLowerCase();
      const { ContentType = "application/octet-stream" } =
        declared.find(({ PartName }) => PartName?.toLowerCase() === name) ??
        declared.find(({ Extension }) => `.${Extension?.toLowerCase()}` === posix.extname(name)) ??
        {};
      append(root, withAttributes("<Override/>", { PartName: `/${renamed(part)}`, ContentType }));
    }
  });
  edit(deck, listOf(deck.main), ({ root, replace, set }) => {
    const [theme] = template.related(masters[0]?.target ?? "", "theme");
    for (const element of root.children) {
      const { Type = "" } = element.attributes;
      const entries = masters.map(({ id, target }) =>
        withAttributes("<Relationship/>", { Id: `t${id}`, Type, Target: link(deck.main, renamed(target)) }),
      );
      if (Type.endsWith("/slideMaster")) replace(element, () => entries.join(""));
      if (Type.endsWith("/theme") && theme) set(element, { Target: link(deck.main, renamed(theme)) });
    }
  });
  edit(deck, deck.main, ({ root, replace }) => {
    const entries = descendants(template.xml(template.main), "sldMasterId").map(({ attributes }) =>
      withAttributes("<p:sldMasterId/>", { id: attributes.id, "r:id": `t${attributes["r:id"]}` }),
    );
    for (const list of children(root, "sldMasterIdLst"))
      replace(list, () => `<p:sldMasterIdLst>${entries.join("")}</p:sldMasterIdLst>`);
  });

  for (const [at, slide] of slides.entries()) {
    const [layout = ""] = deck.related(slide, "slideLayout");
    const fitting = fittings[child(deck.xml(layout), "cSld")?.attributes.name ?? ""] as Fitting;
    edit(deck, slide, (markup) => inherit(markup, fitting, at + 1));
    edit(deck, listOf(slide), ({ root, set }) => {
      for (const element of root.children.filter(({ attributes }) => attributes.Type?.endsWith("/slideLayout")))
        set(element, { Target: link(slide, renamed(fitting.design.part)) });
    });
  }
  for (const [name, bytes] of parts)
    if (/^ppt\/(slides\/slide|charts\/chart)\d+\.xml$/.test(name))
      parts.set(name, Buffer.from(recolored(bytes.toString())));
  return pack(Array.from(parts, ([name, bytes]) => ({ name, bytes })));
}

/** Has a slide's text take its place, colours and fonts from the layout. */
function inherit({ root, replace, append }: Markup, { design, holders }: Fitting, number: number): void {
  const rewrite = (element: ReturnType<typeof child>, text: string): unknown => element && replace(element, () => text);
  const tree = child(root, "cSld", "spTree");
  for (const shape of children(tree, "sp")) {
    const key = child(shape, "nvSpPr", "nvPr", "ph");
    const holder = holders[Number(key?.attributes.idx) - FIRST_INDEX];
    if (!holder) continue;
    rewrite(key, withAttributes("<p:ph/>", holder.place.key));
    rewrite(child(shape, "txBody", "bodyPr"), '<a:bodyPr wrap="square"><a:normAutofit/></a:bodyPr>');
    if (JSON.stringify(holder.box) !== JSON.stringify(holder.place.box)) continue;
    rewrite(child(shape, "spPr"), "<p:spPr/>");
    // The library says "no bullet, no indent" of a title too, which would undo the layout's own setting.
    if (/title$/i.test(holder.name)) for (const each of descendants(shape, "pPr")) rewrite(each, "");
  }
  if (design.colorMap) {
    const map = withAttributes("<a:overrideClrMapping/>", design.colorMap.attributes);
    rewrite(child(root, "clrMapOvr", "masterClrMapping"), map);
  }
  if (!tree || !design.number || design.type === "title") return;
  append(
    tree,
    `<p:sp><p:nvSpPr><p:cNvPr id="1000" name="Slide Number"/><p:cNvSpPr/><p:nvPr><p:ph type="sldNum" idx="${escapeXml(design.number.idx ?? "0")}"/>` +
      `</p:nvPr></p:nvSpPr><p:spPr/><p:txBody><a:bodyPr/><a:p><a:fld id="{${crypto.randomUUID().toUpperCase()}}" type="slidenum">` +
      `<a:t>${number}</a:t></a:fld></a:p></p:txBody></p:sp>`,
  );
}
