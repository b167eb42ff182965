import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { decodePDFRawStream, degrees, PDFBool, PDFDocument, PDFName, PDFRawStream } from "pdf-lib";
import { hasShared, newUser, SHARED } from "../support/user.ts";
import { pdfText, proved, refused, run, squeezed, withPoppler, wordBoxes } from "./programs.ts";
import { PICTURE } from "./samples.ts";

const load = (user, path) => PDFDocument.load(readFileSync(user.path(path)));

async function withForm(change = () => {}) {
  const user = newUser();
  const document = await PDFDocument.create();
  const [page, form] = [document.addPage([400, 400]), document.getForm()];
  let y = 380;
  const place = (height = 20, width = 150) => {
    y -= height + 8;
    return { x: 100, y, width, height };
  };
  form.createTextField("name").addToPage(page, place());
  const notes = form.createTextField("notes");
  notes.enableMultiline();
  notes.addToPage(page, place(60));
  const zip = form.createTextField("address.zip");
  zip.setMaxLength(5);
  zip.enableCombing();
  zip.addToPage(page, place());
  form.createTextField("phone").addToPage(page, place());
  form.createCheckBox("agree").addToPage(page, place(20, 20));
  const size = form.createRadioGroup("size");
  for (const option of ["Small", "Large"]) size.addOptionToPage(option, page, place(20, 20));
  const country = form.createDropdown("country");
  country.addOptions(["France", "Greece"]);
  country.addToPage(page, place());
  form.updateFieldAppearances();
  await change(document, form.acroForm.dict);
  user.write("f.pdf", await document.save({ updateFieldAppearances: false }));
  return user;
}

withPoppler("a form's values read back and show, in any script, and what is not given stays empty", async () => {
  const user = await withForm((_, form) => form.set(PDFName.of("NeedAppearances"), PDFBool.True));
  const notes = "A long note that has to wrap over several lines to fit in its box.";
  const fields = {
    name: "Łucja Παπαδοπούλου-Иванова",
    notes,
    "address.zip": "01234",
    agree: true,
    size: "large",
    country: "Greece",
  };
  const { code, stdout } = await user.do("fill_pdf", { path: "f.pdf", fields });
  expect(code).toBe(0);
  expect(stdout).toContain("Still empty: phone.");
  const form = (await load(user, "f.pdf")).getForm();
  expect(form.getTextField("name").getText()).toBe(fields.name);
  expect(form.getTextField("phone").getText()).toBeUndefined();
  expect(form.getCheckBox("agree").isChecked()).toBe(true);
  expect(form.getRadioGroup("size").getSelected()).toBe("Large");
  expect(squeezed(await pdfText(user, "f.pdf", "-layout"))).toBe(`${fields.name} ${notes} 0 1 2 3 4 Greece`);
  expect((await wordBoxes(user, "f.pdf"))[0].filter(({ left, right }) => left < 100 || right > 251)).toEqual([]);
  await proved(user, "fill_pdf", { path: "f.pdf", to: "copy.pdf", fields: { agree: false, phone: 5550100 } });
  expect((await load(user, "copy.pdf")).getForm().getCheckBox("agree").isChecked()).toBe(false);
  expect((await load(user, "f.pdf")).getForm().getCheckBox("agree").isChecked()).toBe(true);
});

test.each([
  [{ nmae: "x" }, "Its fields are: name, notes, address.zip"],
  [{ name: "x", country: "Spain" }, "takes one of: France, Greece"],
  [{ size: true }, "takes one of: Small, Large"],
  [{ "address.zip": "123456" }, "5 characters at most"],
  [{ name: "long ".repeat(60) }, "does not fit"],
])("the answers %j are refused with the cause", async (fields, cause) => {
  expect(await refused(await withForm(), "fill_pdf", { path: "f.pdf", fields })).toContain(cause);
});

test("an XFA form, a signed one and a broken one are each refused plainly", async () => {
  const fill = (user) => refused(user, "fill_pdf", { path: "f.pdf", fields: { name: "x" } });
  const xfa = await withForm(({ catalog, context }, form) => {
    form.set(PDFName.of("XFA"), context.register(context.stream("<xdp/>")));
    catalog.set(PDFName.of("NeedsRendering"), PDFBool.True);
  });
  expect(await fill(xfa)).toContain("is an XFA form");
  const signed = await withForm(({ context }, form) =>
    form.lookup(PDFName.of("Fields")).push(context.register(context.obj({ FT: "Sig", V: { Type: "Sig" } }))),
  );
  expect(await fill(signed)).toContain("digitally signed");
  signed.write("f.pdf", readFileSync(signed.path("f.pdf")).subarray(0, 900));
  expect(await fill(signed)).toContain("damaged");
});

test.skipIf(!hasShared)("a protected PDF is named as such (skipped without the shared samples)", async () => {
  const files = [join(SHARED, "cases/files/password.pdf")];
  expect(await refused(newUser(), "merge_pdfs", { path: "m.pdf", files })).toContain("password-protected");
});

withPoppler("a flat form is written on beside a label or at a point, however its page is turned", async () => {
  const user = newUser();
  const document = await PDFDocument.create();
  document.addPage([400, 300]).drawText("Full name: __________", { x: 50, y: 200, size: 12 });
  const turned = document.addPage([300, 400]);
  turned.setRotation(degrees(90));
  turned.drawText("Full name: __________", { x: 100, y: 50, size: 12, rotate: degrees(90) });
  user.write("flat.pdf", await document.save());
  const texts = [1, 2].flatMap((page) => [
    { page, text: "Zoë", after: "Full name" },
    { page, text: "Αθήνα", x: 200, y: 250 },
  ]);
  await proved(user, "fill_pdf", { path: "flat.pdf", texts });
  for (const page of await wordBoxes(user, "flat.pdf")) {
    const [label, name, city] = ["name:", "Zoë", "Αθήνα"].map((word) => page.find(({ text }) => text === word));
    expect(name.left - label.right).toBeWithin(2, 12);
    expect(Math.abs(name.bottom - label.bottom)).toBeLessThan(3);
    expect([Math.round(city.left), Math.round(city.bottom)]).toEqual([200, 252]);
  }
  expect(await refused(user, "fill_pdf", { path: "flat.pdf", texts: [{ text: "Too far", x: 390, y: 50 }] })).toContain(
    "run off the page",
  );
});

withPoppler("PDFs are merged in the order given, and split again", async () => {
  const user = newUser();
  const make = (path, ...pages) =>
    proved(user, "create_pdf", { path, markdown: pages.join("\n\n<!-- pagebreak -->\n\n") });
  await make("a.pdf", "Alpha", "Beta", "Gamma");
  await make("b.pdf", "Delta");
  const words = async (path) => (await pdfText(user, path)).match(/[A-Z]\w+/g);
  expect((await user.do("merge_pdfs", { path: "m.pdf", files: ["b.pdf", { path: "a.pdf", pages: "3,1" }] })).code).toBe(
    0,
  );
  expect(await words("m.pdf")).toEqual(["Delta", "Gamma", "Alpha"]);
  expect((await user.do("split_pdf", { path: "m.pdf", ranges: ["1", "2-"], to: "parts" })).code).toBe(0);
  expect(await words("parts/m-2-end.pdf")).toEqual(["Gamma", "Alpha"]);
  expect(await proved(user, "split_pdf", { path: "a.pdf" })).toContain("a-1.pdf, a-2.pdf, a-3.pdf");
  expect(await refused(user, "split_pdf", { path: "a.pdf" })).toContain("these exist");
  expect(await refused(user, "merge_pdfs", { path: "n.pdf", files: [{ path: "b.pdf", pages: "2" }] })).toContain(
    "no page 2",
  );
});

withPoppler("two copies of a form keep their own answers when merged", async () => {
  const user = await withForm();
  for (const name of ["North", "South"])
    await proved(user, "fill_pdf", { path: "f.pdf", to: `${name}.pdf`, fields: { name } });
  await proved(user, "merge_pdfs", { path: "m.pdf", files: ["North.pdf", "South.pdf"] });
  const form = (await load(user, "m.pdf")).getForm();
  expect(["name", "name_2"].map((name) => form.getTextField(name).getText())).toEqual(["North", "South"]);
  expect(await run(user, "pdfinfo", "m.pdf")).toMatch(/Pages:\s+2/);
});

test("a page that is split off holds nothing of the others", async () => {
  const user = await withForm(async (document) => {
    const { context } = document;
    const [first, second] = [document.getPage(0), document.addPage()];
    second.node.addContentStream(context.register(context.stream("% SECRET")));
    second.drawImage(await document.embedPng(PICTURE));
    const Resources = second.node.Resources();
    const drawing = second.node.newXObject(
      "Logo",
      context.register(context.stream("", { Subtype: "Form", Resources })),
    );
    first.node.addContentStream(context.register(context.stream(`${drawing} Do`)));
    first.node.set(PDFName.of("Resources"), Resources);
    first.node.addAnnot(
      context.register(context.obj({ Subtype: "Link", Rect: [0, 0, 9, 9], Dest: [second.ref, "Fit"] })),
    );
    document.getForm().createTextField("address.SECRET").addToPage(second);
  });
  await proved(user, "split_pdf", { path: "f.pdf", ranges: ["1"] });
  const part = await load(user, "f-1.pdf");
  const objects = part.context
    .enumerateIndirectObjects()
    .map(([, object]) =>
      object instanceof PDFRawStream
        ? `${object.dict}${Buffer.from(decodePDFRawStream(object).decode())}`
        : `${object}`,
    );
  expect(objects.join()).toMatch(/\/XObject <<\s+\/Logo/);
  expect(objects.join()).not.toMatch(/SECRET|005300450043|\/Subtype \/Image/);
  expect(
    part
      .getForm()
      .getFields()
      .map((field) => field.getName()),
  ).toContain("address.zip");
});
