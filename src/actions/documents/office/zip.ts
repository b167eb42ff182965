import { isUtf8 } from "node:buffer";
import { crc32, inflateRawSync } from "node:zlib";
import iconv from "iconv-lite";
import { Failure } from "../../../host/failure.ts";
import { formatSize } from "../../files/bytes.ts";

const MOST_ENTRIES = 200_000;
const MOST_ENTRY_BYTES = 500 * 2 ** 20;
/** Entries may share their bytes, so a limit for each is not enough. */
const MOST_UNPACKED_BYTES = 2 * 2 ** 30;
/** A 32-bit field with this value has its real one in a ZIP64 record. */
const WIDE = 0xffffffff;

export interface ZipEntry {
  /** As stored, so it may lead out of a folder. A folder's ends in a slash. */
  name: string;
  size: number;
  link: boolean;
  /** Unix permission bits, or 0. */
  mode: number;
  encrypted: boolean;
  /** The unpacked bytes, checked against their size and checksum. */
  read(): Buffer;
}

export function damaged(name: string, why: string): Failure {
  return new Failure(`${name} is damaged: ${why}. Get a whole copy, or repair it in the program that made it.`);
}

export function passwordProtected(name: string): Failure {
  return new Failure(`${name} is password-protected. Ask for a copy saved without the password.`);
}

/** Lists an archive without unpacking anything. `name` is for messages. */
export function openZip(given: Uint8Array, name: string): ZipEntry[] {
  const bytes = Buffer.from(given.buffer, given.byteOffset, given.length);
  let unpacked = 0;

  function unpack(entry: ZipEntry, header: number, packedSize: number, method: number, checksum: number): Buffer {
    if (entry.encrypted) throw passwordProtected(name);
    if (method !== 0 && method !== 8)
      throw new Failure(`${name} uses compression method ${method}, which Mori cannot unpack. Pack it with Deflate.`);
    unpacked += entry.size;
    if (entry.size > MOST_ENTRY_BYTES || unpacked > MOST_UNPACKED_BYTES) {
      const limits = `${formatSize(MOST_ENTRY_BYTES)} for one part and ${formatSize(MOST_UNPACKED_BYTES)} in all`;
      throw new Failure(`${name} unpacks to more than the limit of ${limits}. Split it into smaller files.`);
    }
    try {
      const start = header + 30 + bytes.readUInt16LE(header + 26) + bytes.readUInt16LE(header + 28);
      const packed = bytes.subarray(start, start + packedSize);
      const room = { maxOutputLength: entry.size + 1, chunkSize: Math.max(entry.size + 1, 64) };
      const data = method === 0 ? packed : inflateRawSync(packed, room);
      if (data.length === entry.size && crc32(data) === checksum) return data;
    } catch {}
    throw damaged(name, `its part ${entry.name} does not unpack`);
  }

  try {
    let { at, count } = findDirectory(bytes);
    if (count > MOST_ENTRIES) throw new Failure(`${name} has ${count} entries, over the limit of ${MOST_ENTRIES}.`);
    return Array.from({ length: count }, () => {
      if (bytes.readUInt32LE(at) !== 0x02014b50) throw new RangeError();
      const nameEnd = at + 46 + bytes.readUInt16LE(at + 28);
      const extras = bytes.subarray(nameEnd, nameEnd + bytes.readUInt16LE(at + 30));
      let wides = 0;
      const [size = 0, packedSize = 0, header = 0] = [24, 20, 42]
        .map((field) => bytes.readUInt32LE(at + field))
        .map((value) => (value === WIDE ? Number(extra(extras, 1)?.readBigUInt64LE(8 * wides++) ?? value) : value));
      const [method, checksum] = [bytes.readUInt16LE(at + 10), bytes.readUInt32LE(at + 16)];
      const stored = extra(extras, 0x7075)?.subarray(5) ?? bytes.subarray(at + 46, nameEnd);
      const mode = bytes[at + 5] === 3 ? bytes.readUInt16LE(at + 40) : 0;
      const entry: ZipEntry = {
        // The format's own default is code page 437, but macOS writes UTF-8 without saying so.
        name: (isUtf8(stored) ? stored.toString() : iconv.decode(stored, "cp437")).replaceAll("\\", "/"),
        size,
        link: (mode & 0o170000) === 0o120000,
        mode: mode & 0o777,
        encrypted: (bytes.readUInt16LE(at + 8) & 1) === 1,
        read: () => unpack(entry, header, packedSize, method, checksum),
      };
      at = nameEnd + extras.length + bytes.readUInt16LE(at + 32);
      return entry;
    });
  } catch (error) {
    throw error instanceof RangeError ? damaged(name, "its list of parts is missing, as in a cut-off download") : error;
  }
}

function findDirectory(bytes: Buffer): { at: number; count: number } {
  const end = bytes.lastIndexOf("PK\x05\x06");
  if (end < 0) throw new RangeError();
  if (end < 20 || bytes.readUInt32LE(end - 20) !== 0x07064b50)
    return { at: bytes.readUInt32LE(end + 16), count: bytes.readUInt16LE(end + 10) };
  const wide = Number(bytes.readBigUInt64LE(end - 12));
  return { at: Number(bytes.readBigUInt64LE(wide + 48)), count: Number(bytes.readBigUInt64LE(wide + 32)) };
}

function extra(fields: Buffer, id: number): Buffer | undefined {
  for (let at = 0; at + 4 <= fields.length; at += 4 + fields.readUInt16LE(at + 2)) {
    if (fields.readUInt16LE(at) === id) return fields.subarray(at + 4, at + 4 + fields.readUInt16LE(at + 2));
  }
  return undefined;
}
