import type { Word } from "../layout/phrases.ts";
import { float, pdfium, scratch, textFrom } from "./pdfium.ts";
import { upright } from "./words.ts";

const SUBTYPE = { link: 2, popup: 16, widget: 20 };
const FIELD = { button: 1, checkbox: 2, radio: 3, signature: 7 };
const HIDDEN = 2;

export interface Annotations {
  /** Each stands among the words where it is on the page, since its name alone seldom says what it asks. */
  fields: Word[];
  comments: string[];
  links: string[];
}

export function annotationsOf(document: number, form: number, page: number, turn: number): Annotations {
  const found: Annotations = { fields: [], comments: [], links: [] };
  for (let index = 0, count = pdfium.FPDFPage_GetAnnotCount(page); index < count; index++) {
    const annotation = pdfium.FPDFPage_GetAnnot(page, index);
    const subtype = pdfium.FPDFAnnot_GetSubtype(annotation);
    if (subtype === SUBTYPE.widget) {
      const text = pdfium.FPDFAnnot_GetFlags(annotation) & HIDDEN ? "" : field(form, annotation);
      if (text) found.fields.push({ text, ...place(annotation, turn) });
    } else if (subtype === SUBTYPE.link) {
      const action = pdfium.FPDFLink_GetAction(pdfium.FPDFAnnot_GetLink(annotation));
      if (action)
        found.links.push(textFrom((...room) => pdfium.FPDFAction_GetURIPath(document, action, ...room), "utf8"));
    } else if (subtype !== SUBTYPE.popup) {
      const [text, author] = ["Contents", "T"].map((key) =>
        textFrom((...room) => pdfium.FPDFAnnot_GetStringValue(annotation, key, ...room)),
      );
      if (text) found.comments.push(`Comment${author ? ` by ${author}` : ""}: ${text.replace(/\s+/g, " ")}`);
    }
    pdfium.FPDFPage_CloseAnnot(annotation);
  }
  return found;
}

function field(form: number, widget: number): string {
  const get = (read: typeof pdfium.FPDFAnnot_GetFormFieldName): string =>
    textFrom((...room) => read(form, widget, ...room));
  const type = pdfium.FPDFAnnot_GetFormFieldType(form, widget);
  if (type === FIELD.button || type < 0) return "";
  const [name, hint] = [get(pdfium.FPDFAnnot_GetFormFieldName), get(pdfium.FPDFAnnot_GetFormFieldAlternateName)];
  const checked = pdfium.FPDFAnnot_IsChecked(form, widget);
  const options = Array.from({ length: Math.max(0, pdfium.FPDFAnnot_GetOptionCount(form, widget)) }, (_, index) =>
    textFrom((...room) => pdfium.FPDFAnnot_GetOptionLabel(form, widget, index, ...room)),
  );
  let value = `"${get(pdfium.FPDFAnnot_GetFormFieldValue).replace(/\s+/g, " ")}"`;
  if (type === FIELD.checkbox) value = checked ? "[x]" : "[ ]";
  else if (type === FIELD.radio) value = `${checked ? "(x)" : "( )"} ${get(pdfium.FPDFAnnot_GetFormFieldExportValue)}`;
  else if (type === FIELD.signature) value = "signature";
  else if (options.length > 0) value += ` of: ${options.join(", ")}`;
  return `{${name} = ${value}${hint && hint !== name ? `; ${hint.replace(/\s+/g, " ")}` : ""}}`;
}

function place(widget: number, turn: number): Omit<Word, "text"> {
  pdfium.FPDFAnnot_GetRect(widget, scratch);
  const [[x1, y1], [x2, y2]] = [upright(float(0), float(1), turn), upright(float(2), float(3), turn)];
  const y = Math.min(y1, y2) + Math.min(Math.abs(y1 - y2) / 2, 25) + 4;
  return { left: Math.min(x1, x2), right: Math.max(x1, x2), y, size: 10, field: true };
}
