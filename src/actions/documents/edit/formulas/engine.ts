import { initSync, Model } from "@ironcalc/wasm";
import { readAsset } from "../../create/assets.ts";
import { address, type Cell, type Value } from "./book.ts";

const TYPE = { number: 1, boolean: 4, error: 16 };

export interface Evaluated {
  value: Value;
  /** It gives a block of values, not one. */
  spills: boolean;
}

function openModel(): Model {
  initSync({ module: readAsset("formulas.wasm") });
  const model = new Model("book", "en", Intl.DateTimeFormat().resolvedOptions().timeZone, "en");
  model.pauseEvaluation();
  return model;
}

/** Those of the functions that the engine lacks. They must be known beforehand, since IFERROR would hide them. */
export function unknownFunctions(names: string[]): Set<string> {
  using model = openModel();
  for (const [i, name] of names.entries()) model.setUserInput(0, i + 1, 1, `=${name}()`);
  model.evaluate();
  return new Set(
    names.filter((name, i) => name !== "HYPERLINK" && model.getFormattedCellValue(0, i + 1, 1) === "#NAME?"),
  );
}

/** `formulas` must come in the order of their dependencies: the engine recurses, and has little stack. */
export function evaluate(sheets: number, constants: Cell[], formulas: Map<Cell, string>): Map<Cell, Evaluated> {
  using model = openModel();
  // The engine shows only rounded numbers, but joins one to text in full, so each formula has a mirror that does that.
  // It works through their sheets first. They are several, as it compares a formula with all others of its sheet.
  const perSheet = Math.ceil(Math.sqrt(formulas.size)) * 8 + 1;
  const first = Math.floor(formulas.size / perSheet) + 1;
  const mirror = (i: number): [number, number, number] => [Math.floor(i / perSheet), (i % perSheet) + 1, 1];
  for (let i = 1; i < first + sheets; i++) model.newSheet();
  for (let i = 0; i < sheets; i++) model.renameSheet(first + i, `S_${i}`);
  for (const { sheet, row, column, value } of constants)
    model.setUserInput(first + sheet, row + 1, column + 1, typed(value));
  const cells = [...formulas.keys()];
  cells.forEach((cell, i) => {
    model.setUserInput(first + cell.sheet, cell.row + 1, cell.column + 1, `=${formulas.get(cell)}`);
    model.setUserInput(...mirror(i), `=S_${cell.sheet}!${address(cell)}&""`);
  });
  model.evaluate();
  return new Map(
    cells.map((cell, i) => {
      const at = [first + cell.sheet, cell.row + 1, cell.column + 1] as const;
      const [type, text, shape] = [
        model.getCellType(...at),
        model.getFormattedCellValue(...mirror(i)),
        model.getCellArrayStructure(...at),
      ];
      const value =
        type === TYPE.number
          ? Number(text)
          : type === TYPE.boolean
            ? text === "TRUE"
            : type === TYPE.error
              ? { error: text }
              : text;
      const block =
        typeof shape === "object" && "DynamicAnchor" in shape && shape.DynamicAnchor.some((side) => side > 1);
      return [cell, { value, spills: block || (type === TYPE.error && text === "#SPILL!") }];
    }),
  );
}

function typed(value: Value = ""): string {
  return typeof value === "string"
    ? `'${value}`
    : typeof value === "object"
      ? value.error
      : String(value).toUpperCase();
}
