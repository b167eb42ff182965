import { child, children, setting, type Xml } from "../office/xml.ts";

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

/** Gives each list paragraph of a Word document, in order, the label that Word shows: contracts are cited by them. */
export function createNumbering(numbering: Xml | undefined): (list: string, level: number) => string {
  const definitions = children(numbering, "abstractNum");
  const byId = new Map(definitions.map((each) => [each.attributes.abstractNumId, each]));
  const lists = new Map(children(numbering, "num").map((each) => [each.attributes.numId, each]));
  const counters = new Map<Xml, number[]>();
  const restarted = new Set<Xml>();
  const atLevel = (parent: Xml, name: string, level: number): Xml | undefined =>
    children(parent, name).find(({ attributes }) => Number(attributes.ilvl) === level);

  return (id, level) => {
    const list = lists.get(id);
    const own = byId.get(setting(list, "abstractNumId"));
    if (!list || !own) return "";
    const link = setting(own, "numStyleLink");
    const definition = (link && definitions.find((each) => setting(each, "styleLink") === link)) || own;
    const rule = (at: number): Xml | undefined =>
      child(atLevel(list, "lvlOverride", at), "lvl") ?? atLevel(definition, "lvl", at);
    const start = (at: number): number =>
      Number(setting(atLevel(list, "lvlOverride", at), "startOverride") ?? setting(rule(at), "start") ?? 1);

    // Lists that share a definition count on from each other, unless one says where to start.
    const counts = counters.get(definition) ?? [];
    counters.set(definition, counts);
    const override = atLevel(list, "lvlOverride", level);
    const restarts = override && child(override, "startOverride") && !restarted.has(override);
    if (override) restarted.add(override);
    for (let above = 0; above < level; above++) counts[above] ??= start(above);
    counts.length = level + 1;
    counts[level] = restarts ? start(level) : (counts[level] ?? start(level) - 1) + 1;

    if (setting(rule(level), "numFmt") === "bullet") return "-";
    return (setting(rule(level), "lvlText") ?? "").replace(/%(\d)/g, (_, digit: string) => {
      const at = Number(digit) - 1;
      return spell(counts[at] ?? 1, child(rule(level), "isLgl") ? "decimal" : setting(rule(at), "numFmt"));
    });
  };
}

function spell(number: number, format = "decimal"): string {
  const cased = (text: string): string => (format.startsWith("upper") ? text.toUpperCase() : text);
  if (format === "none") return "";
  if (number < 1 || number > 4000) return String(number);
  if (format.endsWith("Letter"))
    return cased(String.fromCharCode(97 + ((number - 1) % 26)).repeat(Math.ceil(number / 26)));
  if (format.endsWith("Roman")) return cased(roman(number));
  return String(number).padStart(format === "decimalZero" ? 2 : 1, "0");
}

function roman(number: number): string {
  const [letters, value] = ROMAN.find(([, each]) => each <= number) ?? [];
  return value ? letters + roman(number - value) : "";
}
