import { posix } from "node:path";
import { Failure } from "../../../../host/failure.ts";
import { checkSheetName } from "../../create/cells.ts";
import { largest } from "../../create/design.ts";
import type { Given } from "../../draft.ts";
import { child, children } from "../../office/xml.ts";
import { sameName } from "../formulas/book.ts";
import { escapeXml } from "../markup.ts";
import { isSet } from "./grid.ts";
import { openEditing } from "./open.ts";

const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `${SCHEMAS}/spreadsheetml/2006/main`;
/** In columns of the usual width, a date shows as ####. */
const BLANK = `<worksheet xmlns="${MAIN}"><sheetFormatPr defaultColWidth="16" defaultRowHeight="15"/><sheetData/></worksheet>`;

/** The workbook with a blank sheet at its end, where it changes no other sheet's index. */
export function withNewSheet(given: Given, name: string): Uint8Array {
  checkSheetName(name);
  const { revision, sheets } = openEditing(given);
  const { file } = revision;
  const workbook = revision.part(file.main);
  const list = child(workbook.root, "sheets");
  if (sheets.some((sheet) => sameName(sheet.name, name)))
    throw new Failure(`${given.name} has a sheet "${name}" already. Give it as sheet, or choose another name.`);
  if (isSet(child(workbook.root, "workbookProtection")?.attributes.lockStructure))
    throw new Failure(`The structure of ${given.name} is protected. Ask the user to unprotect it.`);
  if (!list || !file.text(file.main).includes(MAIN))
    throw new Failure(`${given.name} is Strict Open XML. Save it as a usual workbook before adding a sheet.`);

  let number = largest(children(list, "sheet").map(({ attributes }) => Number(attributes.sheetId) || 0)) + 1;
  const part = (): string => posix.join(posix.dirname(file.main), `worksheets/sheet${number}.xml`);
  while (file.has(part())) number++;
  const { id } = revision.add(part(), BLANK, {
    relationship: "worksheet",
    contentType: "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml",
  });
  const link = `xmlns:r="${SCHEMAS}/officeDocument/2006/relationships" r:id="${id}"`;
  workbook.append(list, `<${workbook.prefix}sheet name="${escapeXml(name)}" sheetId="${number}" ${link}/>`);
  return revision.save();
}
