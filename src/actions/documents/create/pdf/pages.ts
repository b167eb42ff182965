import type { Strip } from "./strips.ts";

/** A strip with its distance from the top of the page's text. */
export type Placed = Strip & { top: number };

export function paginate(strips: Strip[], height: number): Placed[][] {
  // What must follow each strip on its page, itself included.
  const needs = strips.map((strip) => strip.height);
  const gap = (above?: Strip, below?: Strip): number => Math.max(above?.after ?? 0, below?.before ?? 0);
  for (let i = strips.length - 2; i >= 0; i--) {
    if (strips[i]?.keepWithNext) needs[i] = (needs[i] ?? 0) + gap(strips[i], strips[i + 1]) + (needs[i + 1] ?? 0);
  }
  const pages: Placed[][] = [[]];
  let [y, broken] = [0, false];
  const put = (strip: Strip): void => {
    const page = pages.at(-1) ?? [];
    if (page.length > 0) y += gap(page.at(-1), strip);
    page.push({ ...strip, top: y });
    y += strip.height;
  };
  strips.forEach((strip, i) => {
    if (strip.breaksPage) {
      broken = true;
      return;
    }
    const previous = strips[i - 1];
    const need = previous?.keepWithNext || (needs[i] ?? 0) > height ? strip.height : (needs[i] ?? 0);
    if (y > 0 && (broken || y + gap(previous, strip) + need > height)) {
      pages.push([]);
      y = 0;
      strip.repeats?.forEach(put);
    }
    broken = false;
    put(strip);
  });
  return pages;
}
