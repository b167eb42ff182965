import { float, free, memory, pdfium, scratch } from "./pdfium.ts";

const WITH_ANNOTATIONS = 1;
const AS_RGBA = 0x10;
const OBJECT = { image: 3, form: 5 };

/** The page as a PNG with so many pixels on its longer side. */
export function pictureOf(page: number, form: number, longestSide: number): Uint8Array {
  return rendered(page, form, longestSide, (pixels, width, height) => {
    const size = pdfium.EPDF_PNG_EncodeRGBA(pixels, width, height, width * 4, 4, scratch);
    const address = memory.HEAP32[scratch / 4] ?? 0;
    const png = memory.HEAPU8.slice(address, address + size);
    free(address);
    return png;
  });
}

/** The page in grey for OCR, as a PGM, which costs nothing to encode. */
export function scanOf(page: number, form: number, longestSide: number): Uint8Array {
  return rendered(page, form, longestSide, (pixels, width, height) => {
    const [rgba, grey] = [memory.HEAPU8.subarray(pixels), new Uint8Array(width * height)];
    for (let at = 0; at < grey.length; at++)
      grey[at] = ((rgba[at * 4] ?? 0) + 2 * (rgba[at * 4 + 1] ?? 0) + (rgba[at * 4 + 2] ?? 0)) >> 2;
    return Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), grey]);
  });
}

function rendered<T>(
  page: number,
  form: number,
  longestSide: number,
  use: (pixels: number, width: number, height: number) => T,
): T {
  const sides = [pdfium.FPDF_GetPageWidthF(page), pdfium.FPDF_GetPageHeightF(page)];
  // A till roll is so long that its width would come out too small to read.
  const scale = longestSide / Math.max(Math.min(Math.max(...sides), 2 * Math.min(...sides)), Math.max(...sides) / 3);
  const [width = 1, height = 1] = sides.map((side) => Math.ceil(side * scale) || 1);
  const bitmap = pdfium.FPDFBitmap_Create(width, height, 1);
  try {
    pdfium.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, 0xffffffff);
    pdfium.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, WITH_ANNOTATIONS | AS_RGBA);
    pdfium.FPDF_FFLDraw(form, bitmap, page, 0, 0, width, height, 0, WITH_ANNOTATIONS | AS_RGBA);
    return use(pdfium.FPDFBitmap_GetBuffer(bitmap), width, height);
  } finally {
    pdfium.FPDFBitmap_Destroy(bitmap);
  }
}

/** The share of the page that pictures cover. */
export function pictureShare(page: number): number {
  const holdsPicture = (object: number): boolean => {
    const type = pdfium.FPDFPageObj_GetType(object);
    if (type !== OBJECT.form) return type === OBJECT.image;
    const inside = Array.from({ length: pdfium.FPDFFormObj_CountObjects(object) }, (_, at) =>
      pdfium.FPDFFormObj_GetObject(object, at),
    );
    return inside.some(holdsPicture);
  };
  let area = 0;
  for (let index = 0, count = pdfium.FPDFPage_CountObjects(page); index < count; index++) {
    const object = pdfium.FPDFPage_GetObject(page, index);
    if (holdsPicture(object) && pdfium.FPDFPageObj_GetBounds(object, scratch, scratch + 4, scratch + 8, scratch + 12))
      area += (float(2) - float(0)) * (float(3) - float(1));
  }
  return area / (pdfium.FPDF_GetPageWidthF(page) * pdfium.FPDF_GetPageHeightF(page));
}
