import { posix } from "node:path";
import { Failure } from "../../../host/failure.ts";
import { children, parseXml, type Xml } from "./xml.ts";
import { damaged, openZip, passwordProtected, type ZipEntry } from "./zip.ts";

const COMPOUND_FILE = Buffer.from("d0cf11e0a1b11ae1", "hex");
/** A tree takes about ten times the memory of its source. */
const MOST_TREE_BYTES = 150 * 2 ** 20;

/** The streams by which an old binary file shows what made it. */
const LEGACY = [
  ["WordDocument", "Word 97-2003 (.doc)", ".docx"],
  ["PowerPoint Document", "PowerPoint 97-2003 (.ppt)", ".pptx"],
  ["Workbook", "Excel 97-2003 (.xls)", ".xlsx"],
  ["__substg1.0_", "Outlook (.msg)", ".eml"],
] as const;

export interface Relationship {
  id: string;
  /** The last word of the type, such as "worksheet" or "hyperlink". */
  type: string;
  /** A part's name, or an address when it is external. */
  target: string;
  external: boolean;
}

/** A Word, Excel or PowerPoint file. Parts are named without a leading slash, in any case. */
export interface OfficePackage {
  name: string;
  entries: ZipEntry[];
  /** The document, workbook or presentation part. */
  main: string;
  has(part: string): boolean;
  text(part: string): string;
  /** Offsets in the tree are into `text(part)`. */
  xml(part: string): Xml;
  relationships(part: string): Relationship[];
  /** The parts of one type that a part points to. */
  related(part: string, type: string): string[];
}

/** Throws a `Failure` that names the cause for a protected, legacy or damaged file. `name` is for messages. */
export function openPackage(bytes: Uint8Array, name: string): OfficePackage {
  refuseCompoundFile(bytes, name);
  if (bytes[0] !== 0x50 || bytes[1] !== 0x4b) throw damaged(name, "it is not an Office file inside");
  const entries = openZip(bytes, name);
  const parts = new Map(entries.map((entry) => [entry.name.replace(/^\//, "").toLowerCase(), entry]));
  const has = (part: string): boolean => parts.has(part.toLowerCase());

  function text(part: string): string {
    const data = parts.get(part.toLowerCase())?.read();
    if (!data) throw damaged(name, `its part ${part} is missing`);
    // The standard allows these encodings only.
    return new TextDecoder(data[0] === 0xff ? "utf-16le" : data[0] === 0xfe ? "utf-16be" : "utf-8").decode(data);
  }

  function xml(part: string): Xml {
    if ((parts.get(part.toLowerCase())?.size ?? 0) > MOST_TREE_BYTES)
      throw new Failure(`${name} has a part of over 150 MB (${part}), which is the limit. Split the document.`);
    const root = parseXml(text(part));
    if (!root) throw damaged(name, `its part ${part} is not well-formed`);
    return root;
  }

  function relationships(part: string): Relationship[] {
    const folder = posix.dirname(part);
    const list = posix.join(folder, "_rels", `${posix.basename(part)}.rels`);
    return children(has(list) ? xml(list) : undefined, "Relationship").map(({ attributes }) => {
      const { Id: id = "", Type = "", Target = "", TargetMode } = attributes;
      const external = TargetMode === "External";
      const target = external ? Target : posix.resolve("/", folder, Target.replaceAll("\\", "/")).slice(1);
      return { id, type: posix.basename(Type), target, external };
    });
  }

  const related = (part: string, wanted: string): string[] =>
    relationships(part)
      .filter(({ type, target }) => type === wanted && has(target))
      .map(({ target }) => target);

  const [main] = related("", "officeDocument");
  if (!main) throw damaged(name, "it holds no document, workbook or presentation");
  if (main.endsWith(".bin")) throw new Failure(`${name} is a binary workbook (.xlsb). Save it as .xlsx first.`);
  return { name, entries, main, has, text, xml, relationships, related };
}

/** Both encrypted and pre-2007 files are compound files, not ZIP archives. */
export function refuseCompoundFile(given: Uint8Array, name: string): void {
  if (!COMPOUND_FILE.equals(given.subarray(0, 8))) return;
  const bytes = Buffer.from(given.buffer, given.byteOffset, given.length);
  const holds = (stream: string): boolean => bytes.includes(Buffer.from(stream, "utf16le"));
  if (holds("EncryptedPackage")) throw passwordProtected(name);
  const [, format = "Office", modern = ".docx, .xlsx or .pptx"] = LEGACY.find(([stream]) => holds(stream)) ?? [];
  throw new Failure(`${name} is in the legacy ${format} format, which Mori cannot read. Save it as ${modern} first.`);
}
