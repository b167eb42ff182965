// Lays a deck out in the user's own template.
import { Failure } from "../../../../host/failure.ts";
import type { Given } from "../../draft.ts";
import { openPackage } from "../../office/package.ts";
import type { SlideInput } from "../specs.ts";
import { type Design, type Place, readDesigns, slideSize } from "./layouts.ts";
import { BOX, type Box, inches, type Layout, type Look, SIZE } from "./theme.ts";
import { transplant } from "./transplant.ts";

/** How one of Mori's layouts is made from one of the template's. */
export interface Fitting {
  design: Design;
  /** In the order of the slide's placeholders. `box` is where one goes, which is not always the place's own. */
  holders: { name: keyof typeof BOX; place: Place; box: Box }[];
}

export function templateLook({ bytes, name }: Given, slides: SlideInput[]): Look {
  const file = openPackage(bytes, name);
  const designs = readDesigns(file);
  const slide = slideSize(file);
  const scale = slide.h / 540;
  const ofType = (...types: string[]): Design | undefined =>
    types.flatMap((type) => designs.filter((design) => design.type === type))[0];
  const roomy = designs.filter(
    ({ type, bodies: [body] }) => type !== "title" && body && body.box.w > slide.w / 2 && body.box.h > slide.h / 3,
  );
  const content =
    roomy.find(({ type }) => type === "obj" || type === "tx") ??
    roomy.find(({ bodies }) => bodies.length === 1) ??
    roomy[0];
  const body = content?.bodies[0];
  if (!content || !body)
    throw new Failure(`${name} has no layout with a title and a place for text. Give another template, or none.`);

  // Templates have no place for a line under the title, or for sources, so those are cut from the body.
  const filled = slides.filter(
    ({ bullets, right, table, chart, image }) => bullets || right || table || chart || image,
  );
  const top = filled.some(({ subtitle }) => subtitle) ? BOX.lead.h * scale : 0;
  const foot = slides.some(({ sources }) => sources?.length) ? BOX.sources.h * scale : 0;
  const trimmed = (box: Box): Box => ({ ...box, y: box.y + top, h: box.h - top - foot });
  const area = trimmed(body.box);
  const share = (from: number, to: number): Box => ({ ...area, x: area.x + area.w * from, w: area.w * (to - from) });
  const { x, w } = body.room(area);

  const fit = (design: Design, ...bodies: Fitting["holders"]): Fitting => ({
    design,
    holders: [{ name: "title", place: design.title, box: design.title.box }, ...bodies],
  });
  const opening = (design = content): Fitting => {
    const { title, bodies } = design;
    const place = bodies.find(({ key }) => key.type === "subTitle") ?? bodies[0];
    const below = { ...title.box, y: title.box.y + title.box.h, h: 60 * scale };
    return fit(design, { name: "bigSubtitle", place: place ?? body, box: place?.box ?? below });
  };
  const two = ofType("twoObj", "twoColTx");
  const [left, right] = two?.bodies.slice(0, 2).sort((a, b) => a.box.x - b.box.x) ?? [];
  const titleOnly = ofType("titleOnly");
  const fittings: Record<Layout, Fitting> = {
    Title: opening(ofType("title", "secHead")),
    Section: opening(ofType("secHead", "title")),
    "Title and Content": fit(content, { name: "body", place: body, box: area }),
    "Two Columns":
      two && left && right
        ? fit(
            two,
            { name: "left", place: left, box: trimmed(left.box) },
            { name: "right", place: right, box: trimmed(right.box) },
          )
        : fit(
            content,
            { name: "left", place: body, box: share(0, 0.48) },
            { name: "right", place: body, box: share(0.52, 1) },
          ),
    "Text and Figure": fit(content, { name: "aside", place: body, box: share(0, 0.38) }),
    // Some put that layout's title in the middle of the slide.
    "Title Only": fit(titleOnly && titleOnly.title.box.y + titleOnly.title.box.h <= area.y + 1 ? titleOnly : content),
  };

  return {
    frame(layout) {
      const { holders, design } = fittings[layout];
      const scaled = Object.fromEntries(Object.entries(SIZE).map(([key, size]) => [key, Math.round(size * scale)]));
      const [heading, text] = [design.title.size, holders[1]?.place.size ?? body.size];
      return {
        size: {
          ...(scaled as typeof SIZE),
          cover: heading,
          section: heading,
          title: heading,
          subtitle: text,
          body: text,
        },
        box: {
          ...BOX,
          lead: { x, w, y: body.box.y, h: top },
          sources: { x, w, y: area.y + area.h, h: foot },
          figure: area,
          beside: share(0.41, 1),
          bigTitle: design.title.room(design.title.box),
          ...Object.fromEntries(holders.map(({ name, place, box }) => [name, place.room(box)])),
        },
      };
    },
    define(deck) {
      deck.defineLayout({ name: "Template", width: slide.w / 72, height: slide.h / 72 });
      deck.layout = "Template";
      for (const [title, { holders }] of Object.entries(fittings)) {
        const objects = holders.map(({ name, box }) => ({
          placeholder: { text: "", options: { name, type: "body" as const, ...inches(box) } },
        }));
        deck.defineSlideMaster({ title, objects });
      }
    },
    apply: (deck) => transplant(deck, file, fittings),
  };
}
