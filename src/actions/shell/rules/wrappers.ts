// Programs that start another program, which is then judged as if it stood alone.
import { list, table, UNKNOWN } from "../parse/values.ts";
import { type Call, type Rule, readOptions, within } from "./call.ts";

interface Wrapper {
  /** The options that take a value. */
  valued?: string;
  /** How many operands come before the command. */
  skip?: number;
  /** It starts a command only after one of these words. */
  after?: string;
  /** The options whose value is shell code. */
  code?: string;
  /** The options whose value is the folder to run in. */
  folder?: string;
  /** With one of these options it starts nothing. */
  idle?: string;
  /** It joins its operands and gives them to a shell. */
  joins?: boolean;
}

const ROWS: [string, Wrapper][] = [
  ["sudo doas run0", { valued: "u g h p C r t T U R user group host prompt", folder: "D chdir" }],
  ["pkexec", { valued: "user" }],
  ["su runuser sg", { valued: "u g s user group shell", code: "c command", skip: 1 }],
  ["env", { valued: "u unset P a argv0", code: "S split-string", folder: "C chdir" }],
  ["command", { idle: "v V" }],
  ["exec", { valued: "a" }],
  ["builtin nohup setsid busybox toybox unbuffer chronic fakeroot noglob valgrind torsocks proxychains", {}],
  ["time", { valued: "f o format output" }],
  ["nice ionice", { valued: "n c adjustment class classdata" }],
  ["timeout", { valued: "s k signal kill-after", skip: 1 }],
  ["stdbuf", { valued: "i o e input output error" }],
  ["caffeinate", { valued: "t w" }],
  ["arch prlimit setpriv unshare nsenter firejail systemd-run systemd-inhibit dbus-run-session", {}],
  ["taskset chrt chroot gosu", { skip: 1 }],
  ["flock", { valued: "w E timeout", code: "c command", skip: 1 }],
  ["script", { code: "c command", skip: 1 }],
  ["strace ltrace", { valued: "e o p s u E" }],
  ["xvfb-run", { valued: "n s f e server-args server-num" }],
  ["watch", { valued: "n interval", joins: true }],
  ["npx bunx pnpx uvx", { valued: "p package from with", code: "c call" }],
  ["cross-env dotenv", { valued: "e" }],
  ["nix-shell", { valued: "p", code: "run command", skip: 9 }],
];

/** These have rules of their own too, and their arguments are looked at like any program's. */
const RUNNERS = table<Wrapper>([
  ["npm pnpm yarn bun", { after: "exec dlx x", valued: "p package", code: "c call" }],
  ["uv poetry pipenv pdm hatch pipx conda mamba micromamba", { after: "run", valued: "n p name with python" }],
  ["bundle mise asdf rbenv pyenv", { after: "exec" }],
  ["direnv", { after: "exec", skip: 1 }],
  ["tmux", { after: "new new-session new-window split-window send-keys", valued: "s t n c", joins: true }],
  ["screen", { valued: "S" }],
]);

export const WRAPPERS: Map<string, Rule> = table<Rule>(
  ROWS.map(([names, wrapper]) => [names, (call) => unwrap(call, wrapper)]),
);

/** Judges the command in `uv run …` and its kin. */
export function judgeRunner(call: Call): void {
  const runner = RUNNERS.get(call.name);
  if (runner) unwrap(call, runner);
}

function unwrap(call: Call, wrapper: Wrapper): string {
  const { valued = "", code = "", folder = "", idle, after, skip = 0, joins } = wrapper;
  let { args } = call;
  if (after) {
    const at = args.findIndex((arg) => list(after).includes(arg));
    if (at < 0) return UNKNOWN;
    args = args.slice(at + 1);
  }
  const takesValue = `${valued} ${code} ${folder}`;
  const options = readOptions(args, takesValue, true);
  if (idle && options.has(idle)) return options.operands.map((name) => `/usr/bin/${name}\n`).join("");
  // Options may also follow the skipped operands, as in `su root -c …`.
  const later = readOptions(options.operands.slice(skip), takesValue, true);
  const folders = options.values(folder);
  const shell = /^(command|builtin)$/.test(call.name) ? call.shell : within(call, folders);

  const words = later.operands.slice(later.operands[0] === "-" ? 1 : 0);
  while (/^\w+=/.test(words[0] ?? "")) {
    const [name = "", ...value] = words.shift()?.split("=") ?? [];
    shell.set(name, value.join("="));
  }
  const scripts = [...options.values(code), ...later.values(code)];
  if (scripts.length > 0 || joins) return call.script([...scripts, ...words].join(" "), { shell });
  if (words.length > 0) return call.run(words, { shell });
  // Left without a command, these start a shell that reads its input.
  return /^(su|sudo|doas|chroot)$/.test(call.name) ? call.run(["sh"], { shell }) : UNKNOWN;
}
