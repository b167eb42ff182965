import {
  PDFCheckBox,
  PDFDropdown,
  type PDFField,
  PDFHexString,
  PDFOptionList,
  PDFRadioGroup,
  PDFTextField,
} from "pdf-lib";
import { Failure } from "../../../../host/failure.ts";
import { openFaces } from "../../create/pdf/faces.ts";
import { openPen } from "../../create/pdf/pen.ts";
import { count, type Draft, type Given, some } from "../../draft.ts";
import type { FormEdit } from "../specs.ts";
import { type Drawing, drawField } from "./appearance.ts";
import { name, openPdf, savePdf } from "./open.ts";

type Answer = NonNullable<FormEdit["fields"]>[string];

const YES = /^(true|yes|on|x|\[x\]|checked|1)$/i;
const NO = /^(false|no|off|\[ \]|unchecked|0|)$/i;

export async function fillPdf({
  fields = {},
  texts = [],
  fontFolders,
  inPlace,
  ...file
}: Given & FormEdit & { fontFolders: string[]; inPlace: boolean }): Promise<Draft> {
  const { document, isSigned, notes } = await openPdf(file);
  if (isSigned && inPlace)
    throw new Failure(`${file.name} is digitally signed, and a change would void that. Set to, to save a copy.`);
  const faces = openFaces(fontFolders, JSON.stringify([fields, texts]));
  const form = document.catalog.getAcroForm() && document.getForm();
  const all = form?.getFields() ?? [];
  const byName = Map.groupBy(all, (field) => field.getName());
  const answers = Object.entries(fields);
  const unknown = answers.map(([key]) => key).filter((key) => !byName.has(key));
  if (unknown.length > 0) {
    const mend =
      all.length > 0
        ? `Its fields are: ${some([...byName.keys()], 60)}`
        : "It has no fields, so write on it with texts";
    throw new Failure(`${file.name} has no field named ${some(unknown)}. ${mend}.`);
  }

  const given = new Set(
    answers.flatMap(([key, answer]) => (byName.get(key) ?? []).map((field) => fill(field, answer))),
  );
  // This asks the viewer to draw every field anew, in a font that may lack the letters. Mori draws them itself.
  const redrawn =
    given.size > 0 &&
    `${form?.acroForm.dict.lookup(name("NeedAppearances"))}` === "true" &&
    form?.acroForm.dict.delete(name("NeedAppearances"));
  const drawings: Drawing[] = all
    .filter((field) => redrawn || given.has(field))
    .flatMap((field) => {
      if (field instanceof PDFCheckBox || field instanceof PDFRadioGroup) {
        if (field.needsAppearancesUpdate() && isAnswered(field)) field.defaultUpdateAppearances();
        return [];
      }
      const text = shownText(field);
      return text === undefined
        ? []
        : field.acroField.getWidgets().map((widget) => drawField(field, widget, text, faces));
    });
  if (given.size > 0 && form?.hasXFA()) {
    form.deleteXFA();
    notes.push("The form's second, XFA copy was removed, since Adobe Reader would show it in place of the answers.");
  }
  for (const placed of texts)
    drawings.push((await import("./overlay.ts")).drawOnPage(document, file.bytes, placed, faces));
  const pen = await openPen(document, faces);
  for (const draw of drawings) draw(pen);

  const empty = all.filter(
    (field) =>
      (!field.isReadOnly() && shownText(field) === "") || (field instanceof PDFRadioGroup && !isAnswered(field)),
  );
  if (empty.length > 0)
    notes.push(
      `Still empty: ${some(
        empty.map((field) => field.getName() + (field.isRequired() ? " (required)" : "")),
        30,
      )}. Ask the user for what you do not know.`,
    );
  if (form?.acroForm.dict.has(name("CO"))) notes.push("The form's own calculations were not run. Give its totals too.");
  const visible = [...given].filter(
    (field) => field instanceof PDFTextField && field.acroField.getWidgets().some((widget) => !widget.hasFlag(2)),
  );
  return {
    bytes: await savePdf(document),
    about: [
      given.size > 0 && `${count(given.size, "field")} filled`,
      texts.length > 0 && `${count(texts.length, "text")} written`,
    ]
      .filter(Boolean)
      .join(", "),
    texts: [...visible.map((field) => shownText(field) ?? ""), ...texts.map(({ text }) => text)],
    notes,
  };
}

function fill(field: PDFField, answer: Answer): PDFField {
  const refuse = (why: string): Failure => new Failure(`The field "${field.getName()}" ${why}. Nothing was changed.`);
  const { dict } = field.acroField;
  if (field.isReadOnly()) throw refuse("is read-only");
  if (field instanceof PDFTextField) {
    if (typeof answer === "boolean" || Array.isArray(answer)) throw refuse("takes text");
    const text = field.isMultiline() ? `${answer}` : `${answer}`.replaceAll("\n", " ");
    const most = field.getMaxLength();
    if (most && text.length > most) throw refuse(`takes ${most} characters at most`);
    dict.set(name("V"), PDFHexString.fromText(text));
    dict.delete(name("RV"));
  } else if (field instanceof PDFDropdown || field instanceof PDFOptionList) {
    const options = optionsOf(field);
    const picked = [answer]
      .flat()
      .filter((each) => each !== "")
      .map((each) => {
        const option = options.find(
          ({ value, label }) => value === `${each}` || label.toLowerCase() === `${each}`.toLowerCase(),
        );
        if (option || (field instanceof PDFDropdown && field.isEditable()))
          return PDFHexString.fromText(option?.value ?? `${each}`);
        throw refuse(
          `takes one of: ${some(
            options.map(({ label }) => label),
            60,
          )}`,
        );
      });
    if (picked.length > 1 && !field.isMultiselect()) throw refuse("takes one choice");
    dict.set(name("V"), picked.length === 1 && picked[0] ? picked[0] : dict.context.obj(picked));
    dict.delete(name("I"));
  } else if (field instanceof PDFCheckBox || field instanceof PDFRadioGroup) {
    // Several boxes may share one field, each with a value of its own.
    const widgets = field.acroField.getWidgets();
    const states = widgets.map((widget) => widget.getOnValue() ?? name("Yes"));
    const labels = states.map((state, i) => field.acroField.getExportValues()?.[i]?.decodeText() ?? state.decodeText());
    const isOne = new Set(labels).size === 1;
    const picked = states[labels.findIndex((label) => label.toLowerCase() === `${answer}`.toLowerCase())];
    const state =
      picked ??
      (isOne && YES.test(`${answer}`)
        ? states[0]
        : NO.test(`${answer}`) && (isOne || answer === "")
          ? name("Off")
          : undefined);
    if (!state) throw refuse(`takes ${isOne ? "true or false" : `one of: ${some(labels, 60)}`}`);
    dict.set(name("V"), state);
    for (const [i, widget] of widgets.entries()) widget.setAppearanceState(states[i] === state ? state : name("Off"));
  } else throw refuse("is a button or a signature, which Mori does not fill");
  return field;
}

function optionsOf(field: PDFDropdown | PDFOptionList): { value: string; label: string }[] {
  return field.acroField
    .getOptions()
    .map(({ value, display }) => ({ value: value.decodeText(), label: (display ?? value).decodeText() }));
}

function isAnswered(field: PDFCheckBox | PDFRadioGroup): boolean {
  return field.acroField.getValue() !== name("Off");
}

function shownText(field: PDFField): string | undefined {
  if (field instanceof PDFTextField) return field.acroField.getValue()?.decodeText().replace(/\r\n?/g, "\n") ?? "";
  if (!(field instanceof PDFDropdown || field instanceof PDFOptionList)) return undefined;
  const options = optionsOf(field);
  return field
    .getSelected()
    .map((each) => options.find(({ value }) => value === each)?.label ?? each)
    .join("\n");
}
