import { readFileSync } from "node:fs";
import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { writeAtomically } from "./atomic.ts";
import { errorCode, Failure } from "./failure.ts";

/** Parses JSON as people type it: comments, trailing commas and a byte-order mark are fine. */
export function parseConfig(text: string, source: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text.replace(/^\uFEFF/, ""), errors, {
    allowTrailingComma: true,
    allowEmptyContent: true,
  });
  const [first] = errors;
  if (!first) return value ?? {};
  if (text.includes("\0")) throw new Failure(`${source} is saved as UTF-16. Save it as UTF-8; nothing was changed.`);
  const line = text.slice(0, first.offset).split("\n").length;
  const cause = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase();
  throw new Failure(`${source} is not valid JSON (line ${line}: ${cause}). Correct that line; nothing was changed.`);
}

/** A missing file reads as `{}`. */
export function readConfig(path: string): unknown {
  return parseConfig(readText(path), path);
}

/** Sets values by key path and keeps the user's comments; `undefined` removes one. A broken file is never written. */
export function editConfig(path: string, changes: [keys: string[], value: unknown][]): void {
  let text = readText(path);
  parseConfig(text, path);
  for (const [keys, value] of changes) {
    text = applyEdits(text, modify(text, keys, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
    // Removing an object's only key leaves its trailing comma behind.
    const errors: ParseError[] = [];
    parse(text, errors, { allowTrailingComma: true });
    if (errors[0] && text[errors[0].offset] === ",")
      text = text.slice(0, errors[0].offset) + text.slice(errors[0].offset + 1);
  }
  parseConfig(text, path);
  writeAtomically(path, text, 0o600);
}

function readText(path: string): string {
  try {
    const text = new TextDecoder().decode(readFileSync(path));
    return text.trim() ? text : "{}\n";
  } catch (error) {
    if (errorCode(error) === "ENOENT") return "{}\n";
    throw error;
  }
}
