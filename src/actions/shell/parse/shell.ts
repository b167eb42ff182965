import { resolve } from "node:path";
import type { SyntaxNode } from "unbash";
import { isKnown, UNKNOWN, UNSET } from "./values.ts";

const MOST_FOLDERS = 4;
const SET_BY_BASH =
  /^(BASH\w*|RANDOM|SECONDS|E?UID|PPID|HOSTNAME|OSTYPE|LINENO|REPLY|OPT\w+|EPOCH\w+|PIPESTATUS|\W|_)$/;

/** What is known of a shell's state at one point of a script. */
export class Shell {
  /** Every folder that it may be in, since a `cd` can fail or be skipped. */
  folders: string[];
  /** Where it still is if the latest `cd` failed. */
  fallback: string[] = [];
  /** A plain variable is an array of one. */
  variables = new Map<string, string[]>();
  functions = new Map<string, SyntaxNode>();
  /** `$0`, `$1` and so on. */
  args = ["bash"];
  /** Code that was not seen, such as a sourced file, may have set any variable. */
  sourced = false;
  readonly env: NodeJS.ProcessEnv;

  constructor(folder: string, env: NodeJS.ProcessEnv) {
    this.folders = [folder];
    this.env = env;
  }

  get(name: string): string[] {
    if (name === "@" || name === "*") return this.args.slice(1);
    if (/^\d+$/.test(name)) return [this.args[Number(name)] ?? UNKNOWN];
    if (name === "PWD") return [this.folders.length === 1 ? (this.folders[0] ?? UNKNOWN) : UNKNOWN];
    const inherited = name === "IFS" ? " \t\n" : Object.hasOwn(this.env, name) ? this.env[name] : undefined;
    return this.variables.get(name) ?? [inherited ?? (this.sourced || SET_BY_BASH.test(name) ? UNKNOWN : UNSET)];
  }

  set(name: string, ...values: string[]): void {
    this.variables.set(name, values);
  }

  /** The absolute paths that a word may mean. One that is not fully known keeps its gaps. */
  paths(word: string): string[] {
    if (word.startsWith(UNKNOWN)) return [word];
    if (word.startsWith("/")) return [isKnown(word) ? resolve(word) : word];
    return this.folders.map((folder) => (isKnown(folder + word) ? resolve(folder, word) : `${folder}/${word}`));
  }

  mayBeIn(folders: string[]): void {
    const all = [...new Set([...this.folders, ...folders])];
    this.folders = all.length > MOST_FOLDERS ? [...all.slice(0, MOST_FOLDERS - 1), UNKNOWN] : all;
  }

  fork(): Shell {
    return Object.assign(new Shell("", this.env), this, {
      variables: new Map(this.variables),
      functions: new Map(this.functions),
    });
  }

  /** Keeps only the variables on which this state and another possible one agree. */
  forgetDifferences(other: Shell): void {
    for (const name of new Set([...this.variables.keys(), ...other.variables.keys()])) {
      if (this.get(name).join("\n") !== other.get(name).join("\n")) this.set(name, UNKNOWN);
    }
  }

  /** Takes in the state after a branch that may or may not have run. */
  merge(branch: Shell): void {
    this.forgetDifferences(branch);
    this.mayBeIn(branch.folders);
    this.sourced ||= branch.sourced;
    for (const [name, body] of branch.functions) this.functions.set(name, body);
  }
}
