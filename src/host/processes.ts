// Every long-lived child starts here, so that none outlives its Stop, its Mori or the next start.
import type { ChildProcess, StdioOptions } from "node:child_process";
import { delimiter } from "node:path";
import { errorCode, explain, Failure } from "./failure.ts";
import type { Host } from "./host.ts";
import { identify, isAlive } from "./identity.ts";
import { SECRET_VARIABLE } from "./secrets.ts";
import { endTrees, MARK_VARIABLE, members, send, type Tree } from "./trees.ts";

const POLL_MS = 250;
const LOGIN_MS = 5000;

export interface ChildOptions {
  /** The whole environment, usually from `childEnvironment`. The program is looked up in its PATH. */
  env: NodeJS.ProcessEnv;
  cwd?: string;
  /** Three pipes by default. */
  stdio?: StdioOptions;
  windowsVerbatimArguments?: boolean;
  /** Ends the whole tree, also after its first process has exited. */
  signal?: AbortSignal;
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

export interface Child {
  readonly process: ChildProcess;
  /** The first process has exited. Rejects with a `Failure` when it could not start. */
  readonly exited: Promise<Exit>;
  /** Its pipes are closed and its process group is empty. */
  readonly gone: Promise<void>;
  /** Whether anything is left in its process group. */
  lingers(): boolean;
  pids(): Promise<number[]>;
  /** Ends the whole tree: politely, and after a second by force. */
  end(): Promise<void>;
}

/** Starts a program in a process group of its own, and tracks it until all of it is gone. */
export function startChild(host: Host, program: string, args: string[], options: ChildOptions): Child {
  const { signal, env, ...rest } = options;
  signal?.throwIfAborted();
  const family = host.use(createFamily);
  const tree = family.add(signal);
  // Loaded here, since starting Mori must not pay for it.
  const { spawn } = process.getBuiltinModule("node:child_process");
  const child = spawn(program, args, {
    ...rest,
    env: { ...env, [MARK_VARIABLE]: tree.mark },
    // On Windows a child that is not detached ends with its parent.
    detached: process.platform !== "win32",
    windowsHide: true,
  });
  const { pid } = child;
  const exited = new Promise<Exit>((resolve, reject) => {
    child.once("exit", (code, signal) => resolve({ code, signal }));
    child.on("error", (error) => {
      const cause = errorCode(error) === "ENOENT" ? "it is not installed, or not on the PATH" : explain(error);
      reject(new Failure(`Cannot start ${program}: ${cause}.`));
    });
  });
  if (pid) family.record(tree, pid);

  const lingers = (): boolean => tree.group !== undefined && process.platform !== "win32" && send(-tree.group, 0);
  const closed = new Promise((resolve) => child.once("close", resolve));
  const emptied = exited.then(async () => {
    // A group of zombies that nobody reaps still answers, so now and then its members are counted.
    for (let round = 1; lingers() && (round % 8 !== 2 || (await members([tree])).length > 0); round++) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS).unref());
    }
    family.forget(tree);
    await closed;
  });
  return {
    process: child,
    exited,
    gone: emptied.catch(() => family.forget(tree)),
    lingers,
    pids: () => members([tree]),
    end: () => endTrees([tree]),
  };
}

interface Family {
  add(signal?: AbortSignal): Tree;
  record(tree: Tree, pid: number): void;
  forget(tree: Tree): void;
  close(): Promise<void>;
}

/** One host's children. Their marks share a start, which finds even those that nothing tracks any more. */
function createFamily({ db, log }: Host): Family {
  const owner = identify(process.pid) ?? "";
  const all: Tree = { mark: `${crypto.randomUUID()}.` };
  const live = new Set<Tree>();
  const bySignal = new WeakMap<AbortSignal, Tree[]>();
  let count = 0;
  let closed = false;
  db.run("INSERT INTO processes (mark, owner) VALUES (?, ?)", all.mark, owner);

  function write(sql: string, ...values: string[]): void {
    try {
      if (!closed) db.run(sql, ...values);
    } catch (error) {
      // The row for all children still covers this one.
      log(`While tracking a child: ${explain(error)}`);
    }
  }

  return {
    add(signal) {
      if (closed) throw new Failure("Mori is closing, so nothing new can start.");
      const tree = { mark: `${all.mark}${++count}.` };
      if (signal && !bySignal.has(signal)) {
        bySignal.set(signal, []);
        signal.addEventListener("abort", () => void endTrees(bySignal.get(signal) ?? []), { once: true });
      }
      if (signal) bySignal.get(signal)?.push(tree);
      return tree;
    },
    record(tree, pid) {
      tree.group = pid;
      live.add(tree);
      write("INSERT INTO processes (mark, owner, leader) VALUES (?, ?, ?)", tree.mark, owner, identify(pid) ?? "");
    },
    forget(tree) {
      tree.group = undefined;
      if (live.delete(tree)) write("DELETE FROM processes WHERE mark = ?", tree.mark);
    },
    async close() {
      closed = true;
      await endTrees([all, ...live]);
      db.run("DELETE FROM processes WHERE instr(mark, ?) = 1", all.mark);
    },
  };
}

/** Ends the children that a Mori which has died left behind. */
export function sweepOrphans(host: Host): void {
  const rows = host.db.all<Tree & { owner: string }>("SELECT * FROM processes");
  const orphans = rows.filter(({ owner }) => !isAlive(owner));
  if (orphans.length === 0) return;
  const swept = endTrees(orphans, 0)
    .then(() => {
      for (const { mark } of orphans) host.db.run("DELETE FROM processes WHERE mark = ?", mark);
    })
    .catch((error) => host.log(`While ending leftover processes: ${explain(error)}`));
  host.use(() => ({ close: () => swept }));
}

/** The user's environment without Mori's keys, under whatever name they appear. */
export function childEnvironment({ env, secrets }: Host): NodeJS.ProcessEnv {
  const harmless = ([name, value = ""]: [string, string | undefined]): boolean =>
    !SECRET_VARIABLE.test(name) && (/^(PATH|HOME|(\w+_)?PROXY)$/i.test(name) || secrets.mask(value) === value);
  return Object.fromEntries(Object.entries(env).filter(harmless));
}

/**
 * The PATH of the user's login shell, which a program started from the desktop does not inherit.
 * It is read once, on first use, and again when `fresh`.
 */
export function loginPath(host: Host, fresh = false): Promise<string> {
  const memo = host.use(createPathMemo);
  if (fresh || !memo.path) memo.path = readLoginPath(host);
  return memo.path;
}

function createPathMemo(): { path?: Promise<string> } {
  return {};
}

async function readLoginPath(host: Host): Promise<string> {
  const { SHELL, PATH = host.env.Path ?? "" } = host.env;
  if (!SHELL || process.platform === "win32") return PATH;
  // Start-up files may print anything, and `env` shows PATH in the same form under every shell.
  const child = startChild(host, SHELL, ["-i", "-l", "-c", "echo; echo MORI_LOGIN; /usr/bin/env"], {
    env: childEnvironment(host),
    stdio: ["ignore", "pipe", "ignore"],
  });
  const found = Promise.withResolvers<string>();
  let printed = "";
  child.process.stdout?.setEncoding("utf8").on("data", (text: string) => {
    printed = (printed + text).slice(-1_000_000);
    const path = /^MORI_LOGIN$[\s\S]*?^PATH=(.*)\n/m.exec(printed)?.[1];
    if (path !== undefined) found.resolve(path);
  });
  const timer = setTimeout(() => child.end().then(() => found.resolve("")), LOGIN_MS);
  const login = ((await Promise.race([found.promise, child.gone])) ?? "").split(delimiter);
  clearTimeout(timer);
  // What only Mori's own PATH has, such as an active virtual environment, was put there on purpose and stays first.
  const own = PATH.split(delimiter).filter((folder) => !login.includes(folder));
  return [...new Set([...own, ...login])].filter(Boolean).join(delimiter);
}
