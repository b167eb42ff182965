import { accessSync, constants } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { type Child, childEnvironment, type Exit, loginPath, startChild } from "../../host/processes.ts";
import { Output } from "./output.ts";
import { openPipe } from "./pipe.ts";

/** Nobody is at a terminal, so nothing may wait for one. */
const UNATTENDED = {
  GIT_TERMINAL_PROMPT: "0",
  GIT_EDITOR: "true",
  GIT_PAGER: "cat",
  PAGER: "cat",
  PYTHONUNBUFFERED: "1",
};
/** These would make bash do something other than what the gate read. */
const CHANGES_BASH = /^(BASH_ENV|ENV|CDPATH|GLOBIGNORE|BASHOPTS|SHELLOPTS|BASH_FUNC_.*|OLDPWD|PWD)$/;

export interface Launched {
  child: Child;
  output: Output;
  state: { exit?: Exit; onOutput?(bytes: Buffer): void };
  /** Takes in the output that is waiting, and says whether no more can come. */
  drain(): boolean;
}

/** The environment of every command, before the sandbox takes its part away. */
export function commandEnvironment(host: Host): NodeJS.ProcessEnv {
  const kept = Object.entries(childEnvironment(host)).filter(([name]) => !CHANGES_BASH.test(name));
  return { HOME: host.userHome, ...Object.fromEntries(kept), ...UNATTENDED };
}

/** Where a program is on the PATH that Mori started with. */
export function findProgram({ env }: Host, name: string): string | undefined {
  const folders = (env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, name)).find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function findShell(host: Host): string {
  return findProgram(host, "bash") ?? ["/bin/bash", "/usr/bin/bash"].find(isExecutable) ?? "/bin/sh";
}

export function shellLine(host: Host, command: string): string[] {
  if (process.platform !== "win32") return [host.use(findShell), "-c", command];
  const script = `[Console]::OutputEncoding = [Text.Encoding]::UTF8; $ProgressPreference = 'SilentlyContinue'\n${command}\nif (-not $?) { exit [Math]::Max(1, $LASTEXITCODE) }`;
  const encoded = Buffer.from(script, "utf16le").toString("base64");
  return ["powershell.exe", "-NoProfile", "-NonInteractive", "-OutputFormat", "Text", "-EncodedCommand", encoded];
}

/** A Mori started from a terminal already has the user's PATH. */
export async function commandPath(host: Host): Promise<string | undefined> {
  return host.env.TERM || process.platform === "win32" ? host.env.PATH : (await loginPath(host)) || undefined;
}

export async function launch(
  host: Host,
  [program = "", ...args]: string[],
  options: { cwd: string; env: NodeJS.ProcessEnv; signal: AbortSignal },
): Promise<Launched> {
  if (!isExecutable(options.cwd)) {
    throw new Failure(`The working folder ${options.cwd} is gone or closed. Make it again, or choose another.`);
  }
  const output = new Output();
  const state: Launched["state"] = {};
  const masking = host.secrets.maskStream();
  const pass = (text: string): void => {
    const bytes = Buffer.from(text, "latin1");
    output.add(bytes);
    state.onOutput?.(bytes);
  };
  // Masked before it is cut, since half a secret would escape its mask. Latin-1 carries any bytes through unchanged.
  const onData = (bytes: Buffer): void => pass(masking.push(bytes.toString("latin1")));
  const pipe = await openPipe(host);
  const sink = pipe?.writer ?? "pipe";
  let child: Child;
  let drain: (() => boolean) | undefined;
  try {
    child = startChild(host, program, args, { ...options, stdio: ["ignore", sink, sink] });
  } finally {
    drain = pipe?.listen(onData);
  }
  const streams = [child.process.stdout, child.process.stderr].flatMap((stream) => stream?.on("data", onData) ?? []);
  child.exited.then(
    (exit) => Object.assign(state, { exit }),
    () => {},
  );
  return {
    child,
    output,
    state,
    drain() {
      const ended = drain?.() ?? streams.every((stream) => stream.readableEnded);
      if (ended) pass(masking.flush());
      return ended;
    },
  };
}

export function describeExit({ code, signal }: Exit): string {
  return code === null ? `ended by ${signal}` : `exit code ${code}`;
}

export function oneLine(command: string): string {
  const line = command.trim().slice(0, 400).replace(/\s+/g, " ");
  return line.length > 120 ? `${line.slice(0, 119)}…` : line;
}
