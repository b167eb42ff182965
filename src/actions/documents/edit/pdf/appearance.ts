import { type PDFDocument, type PDFField, type PDFRef, PDFTextField, type PDFWidgetAnnotation } from "pdf-lib";
import { Failure } from "../../../../host/failure.ts";
import type { Faces } from "../../create/pdf/faces.ts";
import { indentOf, type Line, measure } from "../../create/pdf/lines.ts";
import type { Pen } from "../../create/pdf/pen.ts";
import { name } from "./open.ts";

export const INK = "000000";
const LEADING = 1.15;
const INSET = 2;
const SIZE = { usual: 11, smallest: 5 };
const ALIGN = ["left", "center", "right"] as const;

/** Draws once the fonts are embedded. */
export type Drawing = (pen: Pen) => void;

/** Text and what is behind it, as an object that a page or a field can show. `turn` counts quarter turns. */
export function toObject({ context }: PDFDocument, pen: Pen, content: string, box: number[], turn: number): PDFRef {
  const [cos = 1, sin = 0] =
    [
      [1, 0],
      [0, 1],
      [-1, 0],
      [0, -1],
    ][turn] ?? [];
  const entries = {
    Type: "XObject",
    Subtype: "Form",
    BBox: box,
    Matrix: [cos, sin, -sin, cos, 0, 0],
    Resources: { Font: pen.fonts },
  };
  return context.register(context.flateStream(content, entries));
}

/** How a field shows its text. The form's own fonts seldom have more than Latin letters, so Mori embeds its own. */
export function drawField(field: PDFField, widget: PDFWidgetAnnotation, text: string, faces: Faces): Drawing {
  const look = widget.getAppearanceCharacteristics();
  const turn = ((((look?.getRotation() ?? 0) / 90) % 4) + 4) % 4;
  const rectangle = widget.getRectangle();
  const [width = 0, height = 0] = (
    turn % 2 ? [rectangle.height, rectangle.width] : [rectangle.width, rectangle.height]
  ).map(Math.abs);
  const input = field instanceof PDFTextField ? field : undefined;
  const shown = input?.isPassword() ? "•".repeat(text.length) : text;
  const boxes = input?.isCombed() ? (input.getMaxLength() ?? 0) : 0;
  const wraps = input?.isMultiline() || text.includes("\n");
  const room = width - 2 * INSET;

  const declared = /([\d.]+)\s+Tf/.exec(
    widget.getDefaultAppearance() ?? field.acroField.getDefaultAppearance() ?? "",
  )?.[1];
  let size = Math.min(Number(declared) || SIZE.usual, Math.max(SIZE.smallest, height / LEADING));
  const wrapped = (): Line[] => measure([{ text: shown }], size, faces).wrap(wraps ? room : Number.POSITIVE_INFINITY);
  const fits = (lines: Line[]): boolean =>
    (lines.length === 1 || lines.length * size * LEADING <= height - INSET) &&
    lines.every((line) => line.width <= room + 0.01);
  while (!boxes && room > 0 && !fits(wrapped())) {
    size -= 0.5;
    if (size < SIZE.smallest)
      throw new Failure(`The text for "${field.getName()}" does not fit in its box. Shorten it.`);
  }

  const middle = height / 2 - size * 0.36;
  const placed = boxes
    ? [...shown].map((text, i) => {
        const line = measure([{ text }], size, faces).wrap(width)[0] as Line;
        return { line, x: (width / boxes) * i + indentOf(line, width / boxes, "center"), y: middle };
      })
    : wrapped().map((line, i) => ({
        line,
        x: INSET + indentOf(line, room, ALIGN[input?.getAlignment() ?? 0]),
        y: wraps && height > 2 * size ? height - INSET - size * (0.85 + i * LEADING) : middle,
      }));

  const paint = (color: number[] | undefined, operators: string[], shape: string): string =>
    color?.length ? `q ${color.join(" ")} ${operators[[1, 3, 4].indexOf(color.length)]} ${shape} Q\n` : "";
  const border = widget.getBorderStyle()?.getWidth() ?? 1;
  const behind =
    paint(look?.getBackgroundColor(), ["g", "rg", "k"], `0 0 ${width} ${height} re f`) +
    paint(
      border > 0 ? look?.getBorderColor() : undefined,
      ["G", "RG", "K"],
      `${border} w ${border / 2} ${border / 2} ${width - border} ${height - border} re S`,
    );
  return (pen) => {
    const content = `${behind}/Tx BMC\n${placed.map(({ line, x, y }) => pen.text(line, x, y, INK)).join("")}EMC`;
    widget.dict.set(
      name("AP"),
      field.doc.context.obj({ N: toObject(field.doc, pen, content, [0, 0, width, height], turn) }),
    );
  };
}
