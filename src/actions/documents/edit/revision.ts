import { posix } from "node:path";
import type { Given } from "../draft.ts";
import { type OfficePackage, openPackage } from "../office/package.ts";
import { parseXml } from "../office/xml.ts";
import { type Markup, openMarkup } from "./markup.ts";
import { type Parts, repack } from "./pack.ts";

const TYPES = "[Content_Types].xml";
const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';

/** An Office file that is being edited. Only the parts that change are written again. */
export interface Revision {
  file: OfficePackage;
  part(name: string): Markup;
  /** A new part that the main one points to, by `id`. */
  add(name: string, xml: string, kind: { relationship: string; contentType: string }): Markup & { id: string };
  /** Sets the whole text of a part that is not edited as markup. */
  write(name: string, text: string): void;
  /** Removes a part that the main one points to. */
  remove(name: string): void;
  save(): Uint8Array;
}

export function openRevision({ bytes, name }: Given): Revision {
  const file = openPackage(bytes, name);
  const open = new Map<string, Markup>();
  const parts: Parts = new Map();
  const list = posix.join(posix.dirname(file.main), "_rels", `${posix.basename(file.main)}.rels`);

  function part(name: string): Markup {
    const markup = open.get(name) ?? openMarkup(file.text(name), file.xml(name));
    open.set(name, markup);
    return markup;
  }

  function create(name: string, xml: string): Markup {
    const source = DECLARATION + xml;
    parts.set(name, source);
    open.set(name, openMarkup(source, parseXml(source) as Markup["root"]));
    return part(name);
  }

  return {
    file,
    part,
    add(name, xml, { relationship, contentType }) {
      const types = part(TYPES);
      const links =
        file.has(list) || open.has(list)
          ? part(list)
          : create(list, '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>');
      const type = `http://schemas.openxmlformats.org/officeDocument/2006/relationships/${relationship}`;
      const target = posix.relative(posix.dirname(file.main), name);
      const id = `rId${crypto.randomUUID().slice(0, 8)}`;
      types.append(types.root, `<${types.prefix}Override PartName="/${name}" ContentType="${contentType}"/>`);
      links.append(links.root, `<${links.prefix}Relationship Id="${id}" Type="${type}" Target="${target}"/>`);
      return { ...create(name, xml), id };
    },
    write: (name, text) => void parts.set(name, text),
    remove(name) {
      parts.set(name, null);
      const id = file.relationships(file.main).find(({ target }) => target === name)?.id;
      for (const markup of [part(TYPES), part(list)]) {
        const entry = markup.root.children.find(
          ({ attributes }) => attributes.PartName === `/${name}` || attributes.Id === (id ?? ""),
        );
        if (entry) markup.replace(entry, () => "");
      }
    },
    save() {
      for (const [name, markup] of open) {
        const text = markup.render();
        if (text !== undefined) parts.set(name, text);
      }
      return repack(file, parts);
    },
  };
}
