// The SDK's own stdio transport ends only its direct child, which leaves the server behind `npx` running.
import { statSync } from "node:fs";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { resolvePath } from "../actions/paths.ts";
import { explain, Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { type Child, loginPath, startChild } from "../host/processes.ts";
import type { ServerConfig } from "./config.ts";

const MOST_MEGABYTES = 64;
/** How long the last words of a server that has exited may take to arrive. */
const LAST_WORDS_MS = 200;

/** All that a server inherits: who and where the user is, and how this network is reached. */
const BASELINE =
  /^(HOME|USER|LOGNAME|SHELL|TERM|LANG|LANGUAGE|LC_\w+|TZ|TMPDIR|TE?MP|DISPLAY|WAYLAND_DISPLAY|XDG_\w+_(DIRS?|HOME)|(HTTPS?|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(LOCAL)?APPDATA|HOME(DRIVE|PATH)|USER(NAME|PROFILE)|SYSTEM(DRIVE|ROOT)|PROGRAM(FILES|DATA)|PROCESSOR_ARCHITECTURE|PATHEXT|COMSPEC)$/i;

export class StdioTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why the server is gone. */
  ended?: string;
  readonly #host: Host;
  readonly #config: ServerConfig;
  readonly #print: (text: string) => void;
  #child?: Child;
  #ending?: Promise<void>;

  constructor(host: Host, config: ServerConfig, print: (text: string) => void) {
    this.#host = host;
    this.#config = config;
    this.#print = print;
  }

  async start(): Promise<void> {
    const host = this.#host;
    const { command: given = "", args: words, env: own, cwd: folder = "~" } = this.#config;
    const place = { host, cwd: host.userHome };
    const cwd = resolvePath(folder, place);
    if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
      throw new Failure(`Its working folder ${cwd} does not exist.`);
    const inherited = Object.entries(host.env).filter(([name]) => BASELINE.test(name));
    const env = { ...Object.fromEntries(inherited), PATH: await loginPath(host), ...own };
    const program = given.startsWith("~") ? resolvePath(given, place) : given;
    // On Windows `npx` is `npx.cmd`, which takes PATHEXT to find and cmd.exe's quoting to start.
    const { command, args, options } =
      process.platform === "win32"
        ? (await import("cross-spawn")).default._parse(program, words, { env, cwd })
        : { command: program, args: words, options: { env, cwd } };
    if (this.ended) throw new Failure(this.ended);

    const child = startChild(host, command, args, options);
    this.#child = child;
    guard(host, child);
    const { stdin, stdout, stderr } = child.process;
    stdin?.on("error", () => {});
    stdout?.setEncoding("utf8").on("data", this.#lineReader());
    stderr?.setEncoding("utf8").on("data", this.#print);
    const closed = new Promise((resolve) => child.process.once("close", resolve));
    child.exited.then(
      async ({ code, signal }) => {
        await Promise.race([closed, new Promise((resolve) => setTimeout(resolve, LAST_WORDS_MS))]);
        await this.close(signal ? `The server was ended by ${signal}.` : `The server exited with code ${code}.`);
      },
      (error) => this.close(explain(error) + (/\s/.test(given) ? ' Arguments belong in "args".' : "")),
    );
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#child?.process.stdin?.write(`${JSON.stringify(message)}\n`);
  }

  async close(why = "Mori closed the connection."): Promise<void> {
    if (!this.ended) {
      this.ended = why;
      this.#child?.process.stdin?.end();
      this.#ending = this.#child?.end();
      this.onclose?.();
    }
    await this.#ending;
  }

  #lineReader(): (chunk: string) => void {
    let pending = "";
    return (chunk) => {
      const lines = chunk.split("\n");
      lines[0] = pending + lines[0];
      pending = lines.pop() ?? "";
      for (const line of lines) this.#take(line);
      if (pending.length <= MOST_MEGABYTES * 2 ** 20) return;
      pending = "";
      void this.close(`The server sent a message of over ${MOST_MEGABYTES} MB.`);
    };
  }

  /** Servers that log to standard output are common, and their lines are kept with the rest of their output. */
  #take(line: string): void {
    let message: JSONRPCMessage | undefined;
    try {
      message = JSON.parse(line);
    } catch {}
    if (message?.jsonrpc) this.onmessage?.(message);
    else this.#print(`${line}\n`);
  }
}

/**
 * If Mori is killed it can end nothing, and not every server stops when its input does. This shell waits on a pipe
 * from Mori and then ends the server's process group. On Windows a child ends with its parent anyway.
 */
function guard(host: Host, { process: { pid }, gone }: Child): void {
  if (!pid || process.platform === "win32") return;
  const script = 'read -r _; kill -TERM "-$0" && sleep 1 && kill -KILL "-$0"';
  const shell = startChild(host, "/bin/sh", ["-c", script, String(pid)], {
    env: { PATH: host.env.PATH },
    stdio: ["pipe", "ignore", "ignore"],
  });
  // The number may be given to another process once the group is gone.
  void gone.then(() => shell.process.kill());
}
