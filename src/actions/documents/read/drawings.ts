// Charts and SmartArt, which Word, Excel and PowerPoint store alike.
import { interpret, meaningOf, plainNumber } from "../office/formats.ts";
import type { OfficePackage } from "../office/package.ts";
import { child, children, descendants, type Xml } from "../office/xml.ts";
import { markdownTable } from "./markup.ts";

/** The words of each paragraph under an element, a line each. */
export function drawnText(element: Xml | undefined): string {
  return descendants(element, "p").map(words).filter(Boolean).join("\n");
}

export function words(element: Xml | undefined): string {
  return descendants(element, "t")
    .map(({ text }) => text)
    .join("");
}

export function chartTitle(space: Xml): string {
  const chart = child(space, "chart");
  const kinds = (child(chart, "plotArea")?.children ?? []).flatMap(({ name }) => /^(.+)Chart$/.exec(name)?.[1] ?? []);
  const title = child(chart, "title");
  const text = drawnText(title).replaceAll("\n", " ") || descendants(title, "v")[0]?.text;
  return `Chart${kinds.length > 0 ? ` (${kinds.join(", ")})` : ""}${text ? `: ${text}` : ""}`;
}

/** The chart or diagram that a `graphicData` element points to; empty for anything else. */
export function graphic(office: OfficePackage, data: Xml | undefined, target: (id?: string) => string): string {
  const chart = target(child(data, "chart")?.attributes["r:id"]);
  if (office.has(chart)) return chartData(office.xml(chart));
  const diagram = target(child(data, "relIds")?.attributes["r:dm"]);
  return office.has(diagram) ? drawnText(office.xml(diagram)).replace(/^(?=.)/gm, "- ") : "";
}

/** Looks up where a part's relationships lead; empty for an unknown one. */
export function targetsOf(office: OfficePackage, part: string): (id?: string) => string {
  const targets = new Map(office.relationships(part).map(({ id, target }) => [id, target]));
  return (id = "") => targets.get(id) ?? "";
}

function chartData(space: Xml): string {
  const series = descendants(space, "ser").map((each, at) => ({
    name: descendants(child(each, "tx"), "v")[0]?.text ?? `Series ${at + 1}`,
    labels: points(child(each, "cat") ?? child(each, "xVal")),
    values: points(child(each, "val") ?? child(each, "yVal")),
    scattered: child(each, "xVal") !== undefined,
  }));
  const tables = (series.some(({ scattered }) => scattered) ? series.map((each) => [each]) : [series]).map((group) => {
    const indexes = [...new Set(group.flatMap(({ values }) => [...values.keys()]))].sort((a, b) => a - b);
    const rows = indexes.map((at) => [
      group[0]?.labels.get(at) ?? "",
      ...group.map(({ values }) => values.get(at) ?? ""),
    ]);
    return rows.length > 0 ? markdownTable([["", ...group.map(({ name }) => name)], ...rows]) : "";
  });
  return [chartTitle(space), ...tables].filter(Boolean).join("\n\n");
}

function points(data: Xml | undefined): Map<number, string> {
  const pattern = descendants(data, "formatCode")[0]?.text;
  const meaning = meaningOf(pattern ?? "General");
  const found = new Map<number, string>();
  for (const point of descendants(data, "pt")) {
    const text = children(point, "v")[0]?.text ?? "";
    const value = pattern && text && !Number.isNaN(Number(text)) ? interpret(Number(text), meaning) : text;
    const at = Number(point.attributes.idx);
    // Labels of several levels come innermost first.
    found.set(at, `${typeof value === "number" ? plainNumber(value) : value} ${found.get(at) ?? ""}`.trim());
  }
  return found;
}
