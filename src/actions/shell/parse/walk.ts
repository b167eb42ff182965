// Follows a script as bash would run it, and hands each program, with its real arguments, to the rules.
import {
  type Assignment,
  type Command,
  forEachChild,
  parse,
  type Redirection,
  type SyntaxNode,
  type Word,
} from "unbash";
import type { Findings } from "../findings.ts";
import type { Call } from "../rules/call.ts";
import { judgeProgram } from "../rules/index.ts";
import { Shell } from "./shell.ts";
import { CONTENT, fillGaps, UNKNOWN } from "./values.ts";
import { type Expander, expandParts, expandText, expandWord } from "./words.ts";

const MOST_DEPTH = 200;
const MOST_STEPS = 50_000;
const MOST_ROUNDS = 1000;
const DECLARES = /^(export|declare|typeset|local|readonly)$/;
/** Stands for the unknown parts of code that one command hands to another shell. */
const GAP_VARIABLE = "MORI_GAP";

interface Frame {
  shell: Shell;
  stdin?: string;
  /** The functions being called, and how many forks there were when each began. */
  calls: Map<string, number>;
  forks: number;
}

export function walkScript(code: string, found: Findings, env: NodeJS.ProcessEnv): void {
  const shell = new Shell(found.scope.cwd, env);
  shell.set(GAP_VARIABLE, UNKNOWN);
  const walker = new Walker(found);
  try {
    walker.script(code, { shell, calls: new Map(), forks: 0 });
    walker.visitUncalled();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    found.ask("it is too large or too deeply nested to be checked", true);
  }
}

/** Each visit gives what the node prints, as far as that is known. */
class Walker {
  readonly #found: Findings;
  readonly #uncalled = new Map<SyntaxNode, { name: string; frame: Frame }>();
  #steps = 0;
  #depth = 0;

  constructor(found: Findings) {
    this.#found = found;
  }

  script(code: string, frame: Frame): string {
    this.#spend(code.length / 50);
    return this.#visit(parse(fillGaps(code, `\${${GAP_VARIABLE}}`)), frame);
  }

  /** A function can also be reached in ways that the walk does not see. */
  visitUncalled(): void {
    for (const [body, { name, frame }] of this.#uncalled) this.#invoke(name, body, [UNKNOWN], fork(frame));
  }

  #spend(steps: number): void {
    this.#steps += steps;
    if (this.#steps > MOST_STEPS || this.#depth > MOST_DEPTH) throw new RangeError("past the limits");
  }

  #visit(node: SyntaxNode, frame: Frame): string {
    this.#depth++;
    this.#spend(0.1);
    const output = this.#evaluate(node, frame);
    this.#depth--;
    return output;
  }

  #evaluate(node: SyntaxNode, frame: Frame): string {
    const { shell } = frame;
    switch (node.type) {
      case "Script": {
        const [error] = node.errors ?? [];
        if (error) this.#found.ask(`it does not parse as bash (${error.message})`);
        return this.#children(node, frame);
      }
      case "Statement": {
        const output = this.#visit(node.command, node.background ? fork(frame, 1) : frame);
        shell.mayBeIn(shell.fallback);
        shell.fallback = [];
        return output;
      }
      case "Command":
        return this.#command(node, frame);
      case "Redirected":
        return this.#redirected(node.redirects, frame, (inner) => this.#visit(node.command, inner));
      case "Pipeline": {
        const [only, second] = node.commands;
        if (!second) return only ? this.#visit(only, frame) : "";
        let { stdin } = frame;
        for (const command of node.commands) stdin = this.#visit(command, { ...fork(frame, 1), stdin });
        return stdin ?? "";
      }
      case "AndOr": {
        let certain: Shell | undefined;
        const outputs = node.commands.map((command, index) => {
          if (node.operators[index - 1] === "||") return this.#maybe(command, frame);
          const output = this.#visit(command, frame);
          certain ??= shell.fork();
          return output;
        });
        // Later links are taken to run, but for a variable that they change from one value to another.
        for (const name of certain?.variables.keys() ?? []) {
          if (String(certain?.get(name)) !== String(shell.get(name))) shell.set(name, UNKNOWN);
        }
        return outputs.join("");
      }
      case "If":
        this.#visit(node.clause, frame);
        return [node.then, ...node.elif, node.else].map((branch) => branch && this.#maybe(branch, frame)).join("");
      case "CaseItem":
        return this.#maybe(node.body, frame) + node.pattern.map((word) => this.#visit(word, frame)).join("");
      case "For":
      case "Select": {
        const values = node.wordlist?.flatMap((word) => this.#expand(word, frame)) ?? shell.get("@");
        const rounds = values.length > MOST_ROUNDS ? [...values.slice(0, MOST_ROUNDS), UNKNOWN] : values;
        const outputs = (rounds.length > 0 ? rounds : [UNKNOWN]).map((value) => {
          shell.set(node.name.value, value);
          return this.#visit(node.body, frame);
        });
        return outputs.join("");
      }
      case "While":
      case "ArithmeticFor":
        // The second round sees whatever the first one changed as unknown.
        for (let round = 0; round < 2; round++) {
          const branch = fork(frame);
          this.#children(node, branch);
          shell.merge(branch.shell);
        }
        return UNKNOWN;
      case "Function":
        shell.functions.set(node.name.value, node.body);
        this.#uncalled.set(node.body, { name: node.name.value, frame });
        return "";
      case "Subshell":
      case "Coproc":
      case "CommandExpansion":
        // `$(< file)` is the file's content.
        if (node.type === "CommandExpansion" && /^\$\(\s*</.test(node.text))
          return this.#children(node, frame) + CONTENT;
        return this.#children(node, fork(frame, node.type === "Coproc" ? 1 : 0));
      case "ProcessSubstitution": {
        const path = `/dev/fd/${63 + this.#found.contents.size}`;
        const stdin = node.operator === ">" ? UNKNOWN : frame.stdin;
        this.#found.contents.set(path, this.#children(node, { ...fork(frame, 1), stdin }));
        return path;
      }
      case "ArithmeticWord":
        // Arithmetic may assign to any name in it.
        if (/^[a-z_]\w*$/i.test(node.value)) shell.set(node.value, UNKNOWN);
        return this.#children(node, frame);
      case "Word":
        expandText(node, this.#expander(frame));
        return "";
      default:
        return this.#children(node, frame);
    }
  }

  #children(node: SyntaxNode, frame: Frame): string {
    let output = "";
    forEachChild(node, (child) => {
      output += this.#visit(child, frame);
    });
    return output;
  }

  #maybe(node: SyntaxNode, frame: Frame): string {
    const branch = fork(frame);
    const output = this.#visit(node, branch);
    frame.shell.merge(branch.shell);
    // As in `cd build || exit`.
    if (branch.shell.fallback.length === 0) frame.shell.fallback = [];
    return output && UNKNOWN;
  }

  #expander(frame: Frame): Expander {
    return {
      shell: frame.shell,
      isProtected: (folder) => this.#found.isProtected(folder),
      substitute: (node) => {
        const output = this.#visit(node, frame);
        return node.type === "CommandExpansion" || node.type === "ProcessSubstitution" ? output : UNKNOWN;
      },
    };
  }

  #expand(word: Word, frame: Frame): string[] {
    const words = expandWord(word, this.#expander(frame));
    this.#spend(words.reduce((steps, { length }) => steps + 0.5 + length / 1000, 0));
    return words;
  }

  #assign({ name, value, append, index }: Assignment, frame: Frame): string {
    const { shell } = frame;
    if (index) this.#visit(index, frame);
    const before = append ? shell.get(name) : [];
    const values =
      value.type === "ArrayValue"
        ? [...before, ...value.elements.flatMap((word) => this.#expand(word, frame))]
        : [before.join("") + expandText(value, this.#expander(frame))];
    this.#spend(values.join("").length / 1000);
    shell.set(name, ...(index ? [UNKNOWN] : values));
    return `${name}=${values.join(" ")}`;
  }

  #command(node: Command, frame: Frame): string {
    const words = node.name ? this.#expand(node.name, frame) : [];
    for (const arg of node.args) {
      if (arg.type === "Word") words.push(...this.#expand(arg, frame));
      else {
        const word = this.#assign(arg, frame);
        if (!DECLARES.test(words[0] ?? "")) words.push(word);
      }
    }
    const assignments = node.prefix.filter((each) => each.type === "Assignment");
    const { variables } = frame.shell;
    const before = assignments.map(({ name }) => [name, variables.get(name)] as const);
    const output = this.#redirected(node.redirects, frame, (inner) => {
      for (const assignment of assignments) this.#assign(assignment, frame);
      const [name = "", ...args] = words;
      const body = frame.shell.functions.get(name);
      // A definition may have been skipped or undone, so a program of that name is judged too.
      const own = body && this.#invoke(name, body, args, inner);
      const program = this.#run(words, inner);
      return own ?? program;
    });
    for (const [name, value] of words.length > 0 ? before : []) {
      if (value) variables.set(name, value);
      else variables.delete(name);
    }
    return output;
  }

  #invoke(name: string, body: SyntaxNode, args: string[], frame: Frame): string {
    this.#uncalled.delete(body);
    const { shell, calls, forks } = frame;
    const forksAtStart = calls.get(name);
    if (forksAtStart !== undefined) {
      if (forks > forksAtStart && !hasCondition(body)) this.#found.block("it is a fork bomb");
      return UNKNOWN;
    }
    const outer = shell.args;
    shell.args = [outer[0] ?? "", ...args];
    const output = this.#visit(body, { ...frame, calls: new Map(calls).set(name, forks) });
    shell.args = outer;
    return output;
  }

  #run([program, ...args]: string[], frame: Frame): string {
    if (program === undefined) return "";
    this.#depth++;
    this.#spend(1);
    const call: Omit<Call, "name"> = {
      args,
      stdin: frame.stdin,
      shell: frame.shell,
      found: this.#found,
      run: (words, changes) => this.#run(words, { ...frame, ...changes }),
      script: (code, changes) => this.script(code, { ...frame, ...changes }),
    };
    const output = judgeProgram(program, call);
    this.#spend(output.length / 1000);
    this.#depth--;
    return output;
  }

  #redirected(redirects: readonly Redirection[], frame: Frame, run: (frame: Frame) => string): string {
    const found = this.#found;
    let { stdin } = frame;
    let sink: { paths: string[]; append: boolean } | undefined;
    for (const redirect of redirects) {
      if (redirect.type === "HereDoc") {
        const { parts, text } = redirect.body;
        const unescaped = redirect.delimiter?.quoted ? text : text.replace(/\\([$`\\])/g, "$1");
        stdin = parts ? expandParts(parts, this.#expander(frame)) : unescaped;
      } else if (redirect.type === "HereString") {
        stdin = redirect.target && `${expandText(redirect.target, this.#expander(frame))}\n`;
      } else {
        const { operator, target, descriptor } = redirect;
        const words = target ? this.#expand(target, frame) : [];
        if (/^[<>]&$/.test(operator) && words.every((word) => /^\d*-?$/.test(word))) continue;
        const paths = words.flatMap((word) => frame.shell.paths(word));
        if (operator.startsWith("<")) {
          for (const path of paths) found.read(path);
          stdin = found.contents.get(paths[0] ?? "") ?? (paths[0] === "/dev/null" ? "" : CONTENT);
        }
        if (!operator.includes(">")) continue;
        for (const path of paths) found.write(path, { inPlace: true });
        if (descriptor?.type !== "FileDescriptor" || descriptor.value === 1) {
          sink = { paths, append: operator.endsWith(">>") };
        }
      }
    }
    const output = run({ ...frame, stdin });
    for (const path of sink?.paths ?? []) {
      found.contents.set(path, (sink?.append ? (found.contents.get(path) ?? "") : "") + output);
    }
    return sink ? "" : output;
  }
}

function fork(frame: Frame, forks = 0): Frame {
  return { ...frame, shell: frame.shell.fork(), forks: frame.forks + forks };
}

/** A function that tests something before it calls itself may well end. */
function hasCondition(node: SyntaxNode): boolean {
  let found =
    /^(Case|For|TestCommand|ArithmeticCommand)$/.test(node.type) ||
    (node.type === "Command" && /^(\[|test|read)$/.test(node.name?.value ?? ""));
  forEachChild(node, (child) => {
    found ||= hasCondition(child);
  });
  return found;
}
