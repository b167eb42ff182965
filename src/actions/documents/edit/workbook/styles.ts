import { getFormatFromId } from "numfmt";
import { Failure } from "../../../../host/failure.ts";
import { child, children, type Xml } from "../../office/xml.ts";
import { escapeXml, withAttributes } from "../markup.ts";
import type { Revision } from "../revision.ts";
import { isSet } from "./grid.ts";

/** Lower ids are Excel's own. */
const FIRST_FORMAT = 164;

/** A style is the index of a cell format, as text; a cell without one has the first. */
export interface Styles {
  formatOf(style?: string): string;
  isLocked(style?: string): boolean;
  /** A style like the given one, with another number format. */
  withFormat(style: string | undefined, format: string): string;
}

export function openStyles(revision: Revision): Styles {
  const [part] = revision.file.related(revision.file.main, "styles");
  const markup = part ? revision.part(part) : undefined;
  const [list, declared] = [child(markup?.root, "cellXfs"), child(markup?.root, "numFmts")];
  const styles = children(list, "xf").map((element): { element: Xml; format: number } => ({
    element,
    format: Number(element.attributes.numFmtId ?? 0),
  }));
  const codes = new Map(
    children(declared, "numFmt").map(({ attributes }) => [Number(attributes.numFmtId), attributes.formatCode ?? ""]),
  );
  const styleAt = (style = "0"): (typeof styles)[number] | undefined => styles[Number(style)];
  const formatOf = (style?: string): string => {
    const id = styleAt(style)?.format ?? 0;
    return codes.get(id) ?? (getFormatFromId(id) || "General");
  };
  let added = "";

  function withFormat(style: string | undefined, code: string): string {
    const element = styleAt(style)?.element;
    const [first] = markup?.root.children ?? [];
    if (!markup || !list || !element || !first)
      throw new Failure(
        `${revision.file.name} has no styles, so a date or format cannot be added. Save it in Excel first.`,
      );
    const x = markup.prefix;
    let format = codes.entries().find(([, each]) => each === code)?.[0];
    if (format === undefined) {
      format = Math.max(FIRST_FORMAT - 1, ...codes.keys()) + 1;
      codes.set(format, code);
      added += `<${x}numFmt numFmtId="${format}" formatCode="${escapeXml(code)}"/>`;
      // The list of formats must come first.
      const rest = declared ? "" : markup.open(first) + markup.inner(first) + markup.close(first);
      markup.replace(
        declared ?? first,
        () =>
          `<${x}numFmts count="${codes.size}">${declared ? markup.inner(declared) : ""}${added}</${x}numFmts>${rest}`,
      );
    }
    const known = styles.findIndex((each) => each.element === element && each.format === format);
    if (known >= 0) return `${known}`;
    markup.append(
      list,
      withAttributes(markup.open(element), { numFmtId: format, applyNumberFormat: 1 }) +
        markup.inner(element) +
        markup.close(element),
    );
    markup.set(list, { count: styles.push({ element, format }) });
    return `${styles.length - 1}`;
  }

  return {
    formatOf,
    withFormat,
    isLocked: (style) => isSet(child(styleAt(style)?.element, "protection")?.attributes.locked ?? "1"),
  };
}
