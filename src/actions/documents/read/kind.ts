// On the path of every read, so it imports nothing.

export const PICTURE = /\.(png|jpe?g|gif|webp|bmp|tiff?|heic|avif)$/i;
export const OFFICE = /\.(do[ct][xm]|xl[st][xm]|p(pt|ot|ps)[xm])$/i;

export type Kind = "pdf" | "package" | "picture" | "csv" | "html" | "text";

const PICTURE_STARTS =
  /^(\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|II\*\0|MM\0\*|BM.{4}\0{4}|.{4}ftyp(hei[cx]|mif1|avif))/s;
const PACKAGE_STARTS = ["PK\x03\x04", "PK\x05\x06", "\xd0\xcf\x11\xe0"];

/** The content decides where it can, since downloads and exports often carry the wrong extension or none. */
export function kindOf(bytes: Uint8Array, name: string): Kind {
  const start = Buffer.from(bytes.subarray(0, 1024)).toString("latin1");
  if (bytes.length === 0 && !OFFICE.test(name) && !/\.(pdf|zip)$/i.test(name)) return "text";
  if (/^%PDF-\d/.test(start)) return "pdf";
  if (PACKAGE_STARTS.some((each) => start.startsWith(each))) return "package";
  if (PICTURE_STARTS.test(start)) return "picture";
  if (/\.pdf$/i.test(name)) return "pdf";
  if (OFFICE.test(name) || /\.zip$/i.test(name)) return "package";
  if (/\.(x?html?)$/i.test(name)) return "html";
  // Many web applications export a page or a tab-separated table under an old Office name.
  if (
    /(\.(xls|doc)|(^|[\\/])[^.\\/]*)$/i.test(name) &&
    /^\W*<(!doctype html|html|table)\b/i.test(start.replace("\xef\xbb\xbf", ""))
  )
    return "html";
  if (/\.(csv|tsv|tab|xls)$/i.test(name)) return "csv";
  return PICTURE.test(name) ? "picture" : "text";
}
