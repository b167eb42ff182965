// Libraries such as XlsxWriter and openpyxl store 0 or nothing for a formula, and ask Excel to calculate on opening.
import { type OfficePackage, openPackage } from "./package.ts";

const PLACEHOLDER = /(?:<\/f>|<f [^>]*\/>)(?:<v>0?<\/v>|<v ?\/>)?<\/c>/;

export function asksForCalculation(office: OfficePackage): boolean {
  return /\bfullCalcOnLoad=["'](1|true)/.test(office.text(office.main));
}

/** The workbook with the results that Excel would show. `bytes` are those of `office`. */
export async function calculated(office: OfficePackage, bytes: Uint8Array): Promise<OfficePackage> {
  const { name, main, text, related } = office;
  if (!asksForCalculation(office) || !related(main, "worksheet").some((part) => PLACEHOLDER.test(text(part))))
    return office;
  const { withResults } = await import("../edit/workbook/results.ts");
  return openPackage(withResults({ bytes, name }), name);
}
