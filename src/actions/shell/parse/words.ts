// Turns a word into the arguments that a program will receive, in bash's order: braces, tilde, splitting, globs.
import { basename, dirname } from "node:path";
import { expand as expandBraces } from "brace-expansion";
import picomatch from "picomatch";
import type { ParameterExpansionPart, SyntaxNode, Word, WordPart } from "unbash";
import { matchGlob } from "./globs.ts";
import type { Shell } from "./shell.ts";
import { isKnown, UNKNOWN, UNSET } from "./values.ts";

const MOST_WORDS = 2000;
const MOST_CHARACTERS = 1_000_000;

export interface Expander {
  shell: Shell;
  /** Judges the commands inside a node, and gives what it expands to. */
  substitute(node: SyntaxNode): string;
  /** Whether taking everything in this folder matters even when it is empty. */
  isProtected(folder: string): boolean;
}

// Quoted characters are moved to a private range while the unquoted ones do their work.
const SHIFT = 0xf700;
const EMPTY = String.fromCharCode(SHIFT);
const shift = (character: string): string => String.fromCharCode(SHIFT + character.charCodeAt(0));
const mask = (text: string): string => text.replace(/[ \t\n*?[\]{},~\\$()]/g, shift);
const unmask = (text: string, before = ""): string =>
  text.replace(/[\uf700-\uf77f]/g, (c) => (c === EMPTY ? "" : before + String.fromCharCode(c.charCodeAt(0) - SHIFT)));

export function expandWord(word: Word, expander: Expander): string[] {
  const text = encodeWord(word, expander);
  const braced = word.parts?.some(({ type }) => type === "BraceExpansion");
  const words = braced ? expandBraces(text, { max: MOST_WORDS }) : [text];
  if (words.length >= MOST_WORDS) words.push(UNKNOWN);
  return words
    .flatMap((each) => expandTilde(each, expander.shell).split(/[ \t\n]+/))
    .filter(Boolean)
    .flatMap((each) => expandGlob(each, expander));
}

/** A word where bash neither splits nor globs, such as the value of an assignment. */
export function expandText(word: Word, expander: Expander): string {
  return unmask(expandTilde(encodeWord(word, expander, true), expander.shell));
}

export function expandParts(parts: readonly WordPart[], expander: Expander): string {
  return parts.map((part) => (part.type === "Literal" ? part.value : unmask(encode(part, expander, true)))).join("");
}

function encodeWord({ parts, text }: Word, expander: Expander, whole = false): string {
  const encoded = parts ? parts.map((part) => encode(part, expander, whole)).join("") : literal(text);
  if (encoded.length > MOST_CHARACTERS) throw new RangeError("a word grows too long");
  return encoded;
}

function literal(text: string): string {
  return text.replace(/\\(.)/gs, (_, character) => (character === "\n" ? "" : mask(character)));
}

function encode(part: WordPart, expander: Expander, quoted: boolean): string {
  const { shell } = expander;
  const insert = (values: string[]): string => {
    if (quoted) return values.map(mask).join(" ");
    const [separators = ""] = shell.get("IFS");
    const split = (value: string): string => value.replace(/[^\w\0]/g, (c) => (separators.includes(c) ? " " : c));
    return values.map((value) => split(value).replace(/[{},~\\$]/g, shift)).join(" ");
  };
  switch (part.type) {
    case "Literal":
      return quoted && part.text === part.value && !part.text.includes("~") ? mask(part.value) : literal(part.text);
    case "SingleQuoted":
    case "AnsiCQuoted":
      return EMPTY + mask(part.value.split("\0")[0] ?? "");
    case "DoubleQuoted":
    case "LocaleString":
      if (/^"\$\{?@\}?"$/.test(part.text) && shell.args.length < 2) return "";
      return (
        EMPTY +
        part.parts.map((each) => (each.type === "Literal" ? mask(each.value) : encode(each, expander, true))).join("")
      );
    case "Glob":
    case "ExtendedGlob":
      if (!part.parts?.some(({ type }) => type !== "Literal")) return literal(part.text);
      expander.substitute(part);
      return UNKNOWN;
    case "BraceExpansion":
      return part.parts ? `{${part.parts.map((each) => encode(each, expander, quoted)).join("")}}` : literal(part.text);
    case "SimpleExpansion":
      return insert(select(shell.get(part.text.slice(1)), part.text === "$@" ? "@" : part.text === "$*" ? "*" : "0"));
    case "ParameterExpansion":
      return insert(parameter(part, expander));
    default:
      return insert([expander.substitute(part).replace(/(?<!\n)\n+$/, "")]);
  }
}

function select(values: string[], index: string): string[] {
  if (index === "@") return values;
  return [index === "*" ? values.join(" ") : (values[Number(index)] ?? UNKNOWN)];
}

function parameter(part: ParameterExpansionPart, expander: Expander): string[] {
  const { parameter: name, operation, prefix, index } = part;
  const { shell } = expander;
  const values = select(shell.get(name), index ? expandText(index, expander) : /^[@*]$/.test(name) ? name : "0");
  const [value = ""] = values;
  if (!operation) return prefix === "!" && isKnown(value) ? shell.get(value) : prefix ? [UNKNOWN] : values;

  if (operation.type === "Default") {
    const operand = expandText(operation.operand, expander);
    const absent = value === UNSET || (value === "" && operation.operator.startsWith(":"));
    if (prefix || (!absent && !isKnown(value))) return [UNKNOWN];
    if (operation.operator.endsWith("+")) return [absent ? "" : operand];
    if (absent && operation.operator.endsWith("=")) shell.set(name, operand);
    return absent ? [operation.operator.endsWith("?") ? UNKNOWN : operand] : values;
  }
  const plain = !prefix && values.length === 1 && isKnown(value) && value.length < 1000;
  if (plain && operation.type === "Remove") {
    return [trim(value, operation.operator, expandText(operation.operand, expander))];
  }
  if (plain && operation.type === "Replace" && /^\/\/?$/.test(operation.operator)) {
    const [from, to] = [expandText(operation.pattern, expander), expandText(operation.replacement, expander)];
    if (!/^[^*?[\0]+$/.test(from)) return [UNKNOWN];
    return [operation.operator === "/" ? value.replace(from, () => to) : value.replaceAll(from, () => to)];
  }
  expander.substitute(operation);
  return [UNKNOWN];
}

/** `${name%pattern}` and its kin, which loops use to name their outputs. */
function trim(value: string, operator: string, pattern: string): string {
  if (!isKnown(pattern) || pattern === "" || pattern.split("*").length > 3) return UNKNOWN;
  // Here a star matches a slash too.
  const flat = (text: string): string => `_${text.replaceAll("/", shift("/"))}`;
  const matches = picomatch(flat(pattern), { nobrace: true, dot: true });
  const sizes = Array.from({ length: value.length + 1 }, (_, size) => size);
  for (const size of operator.length === 2 ? sizes.reverse() : sizes) {
    const cut = operator.startsWith("#") ? size : value.length - size;
    const [start, end] = [value.slice(0, cut), value.slice(cut)];
    if (matches(flat(operator.startsWith("#") ? start : end))) return operator.startsWith("#") ? end : start;
  }
  return value;
}

function expandTilde(word: string, shell: Shell): string {
  return word.replace(/^(\w+=)?~([\w.+-]*)(?=\/|$)/, (_, name = "", user: string) => {
    const [home = ""] = shell.get("HOME");
    if (user === "+" || user === "-") return name + mask(shell.get(user === "+" ? "PWD" : "OLDPWD").join(""));
    const own = user === "" || user === shell.env.USER || user === basename(home);
    const other = user === "root" ? "/root" : `${process.platform === "darwin" ? "/Users" : "/home"}/${user}`;
    return name + mask(own ? home : other);
  });
}

const WILD = /[*?]|\[.{1,100}\]|[@!+]\(/;

function expandGlob(word: string, { shell, isProtected }: Expander): string[] {
  const plain = unmask(word);
  if (!WILD.test(word) || !isKnown(word)) return [plain];
  const segments = word
    .split("/")
    .map((name) => ({ name: unmask(name), pattern: WILD.test(name) ? unmask(name, "\\") : undefined }));
  const found = (plain.startsWith("/") ? ["/"] : shell.folders).flatMap(
    (folder) => (isKnown(folder) && matchGlob(segments, folder)) || [plain.replace(/[*?[].*/s, UNKNOWN)],
  );
  const sweeping = isEverything(plain) && shell.paths(dirname(plain)).some(isProtected);
  return found.length === 0 || sweeping ? [...new Set([plain, ...found])] : [...new Set(found)];
}

/** Whether a pattern takes all that is in its folder, or all that is hidden there. */
export function isEverything(pattern: string): boolean {
  return /^(\.?\?*\*+|\.\[[!^]\.\]\*)$/.test(basename(pattern));
}
