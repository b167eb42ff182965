import { Failure } from "../../host/failure.ts";
import { realPath } from "../paths.ts";

/** The Office files that `edit_file` changes in place. */
export const WORD = /\.(docx|docm|dotx|dotm)$/i;
export const SLIDES = /\.(pptx|pptm|potx|ppsx)$/i;
export const WORKBOOK = /\.(xlsx|xlsm|xltx|xltm)$/i;

const NOT_TEXT: [RegExp, string][] = [
  [WORD, "create_docx, or edit_file on a Word file that exists"],
  [SLIDES, "create_pptx, or edit_file on a PowerPoint file that exists"],
  [WORKBOOK, "create_xlsx or edit_xlsx"],
  [/\.pdf$/i, "create_pdf or fill_pdf"],
  [/\.zip$/i, "create_zip"],
  [/\.(doc|odt)$/i, "create_docx, with a .docx name"],
  [/\.(xls|xlsb|ods)$/i, "create_xlsx, with an .xlsx name"],
  [/\.(ppt|odp)$/i, "create_pptx, with a .pptx name"],
];

/** Plain text under such a name would make a file that no program opens. */
export function refuseDocument(path: string): void {
  const real = realPath(path);
  const instead = NOT_TEXT.find(([name]) => name.test(path) || name.test(real))?.[1];
  if (instead) throw new Failure(`${path} names a document, which is not plain text. Use ${instead} (see find_tools).`);
}
