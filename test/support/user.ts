import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { dispatch } from "../../src/actions/dispatch.ts";
import { createScope } from "../../src/actions/scope.ts";
import { openEngine } from "../../src/server/engine.ts";
import { afterTest, until } from "./cleanup.ts";

export const ROOT = resolve(import.meta.dirname, "../..");
/** Public samples that are no part of the repository. A test that needs them is skipped without them. */
export const SHARED = resolve(ROOT, "../shared");
export const hasShared = existsSync(join(SHARED, "cases"));
/** `npm test` points this at the executable; a bare `bun test` runs the source. */
export const MORI = process.env.MORI_BIN ? [process.env.MORI_BIN] : [process.execPath, join(ROOT, "src/main.ts")];
export const DENO = [join(ROOT, "node_modules/.bin/deno"), "run", "-A", join(ROOT, "src/main.ts")];

/** A user with a home folder, a Desktop and a data folder of their own, all gone when the test ends. */
export function newUser({ env: extra = {}, settings, command = MORI } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "mori-")));
  afterTest(() => rmSync(root, { recursive: true, force: true }));
  const [home, data, temp] = ["home", "data", "tmp"].map((name) => join(root, name));
  const cwd = join(home, "Desktop");
  for (const folder of [cwd, data, temp]) mkdirSync(folder, { recursive: true });
  const env = {
    PATH: process.env.PATH,
    LANG: "C.UTF-8",
    HOME: home,
    MORI_HOME: data,
    TMPDIR: temp,
    DENO_NO_UPDATE_CHECK: "1",
    MORI_KEYCHAIN: "off",
    ...extra,
  };

  const user = {
    root,
    home,
    data,
    cwd,
    env,
    path: (name) => resolve(cwd, name),
    exists: (name) => existsSync(user.path(name)),
    read: (name) => readFileSync(user.path(name), "utf8"),
    write(name, content) {
      mkdirSync(dirname(user.path(name)), { recursive: true });
      writeFileSync(user.path(name), content);
      return user.path(name);
    },
    configure: (values) => user.write(join(data, "settings.json"), JSON.stringify(values)),

    /** Starts Mori and leaves it running. `output` grows as it writes. */
    start(args, { stdin } = {}) {
      const child = Bun.spawn([...command, ...args], {
        cwd,
        env,
        stdin: stdin === undefined ? "ignore" : Buffer.from(stdin),
        stderr: "pipe",
      });
      const output = { stdout: "", stderr: "" };
      const drained = Promise.all(
        Object.keys(output).map(async (name) => {
          for await (const text of child[name].pipeThrough(new TextDecoderStream())) output[name] += text;
        }),
      );
      afterTest(async () => {
        child.kill();
        await child.exited;
      });
      return { child, output, done: Promise.all([child.exited, drained]).then(([code]) => ({ code, ...output })) };
    },
    /** Runs Mori to its end: `{ code, stdout, stderr }`. */
    mori: (...args) => user.start(args).done,
    do: (action, input = {}, ...flags) => user.mori("do", ...flags, action, JSON.stringify(input)),

    /** The engine in this process. */
    engine() {
      user.agent ??= openEngine(env);
      return user.agent;
    },
    /** A scope whose questions all get `answer`, and are kept in `asked`. */
    scope({ answer = { approved: false }, ...bounds } = {}) {
      const { host, actions } = user.engine();
      const asked = [];
      const ask = async (question) => {
        asked.push(question);
        return typeof answer === "function" ? answer(question) : answer;
      };
      return { ...createScope({ host, actions, caller: "model", session: "test", cwd, ask, ...bounds }), asked };
    },
    /** Dispatches one action in this process. */
    act: (name, input = {}, scope = user.scope(), signal = new AbortController().signal) =>
      dispatch({ id: crypto.randomUUID(), name, input }, scope, signal),

    /** `mori --headless` on a free port, with a client for it. */
    async serve() {
      env.MORI_TOKEN ??= "test-token-0123456789";
      const running = user.start(["--headless", "--port", "0"]);
      const [address, url] = await until(() => {
        if (running.child.exitCode !== null) throw new Error(`Mori ended: ${running.output.stderr}`);
        return /(http:\/\/127\.0\.0\.1:\d+)\S*/.exec(running.output.stdout);
      });
      return { ...running, address, ...client(url, env.MORI_TOKEN) };
    },
  };
  afterTest(() => user.agent?.close());
  if (settings) user.configure(settings);
  return user;
}

function client(url, token) {
  const request = (method, path, body, init = {}) =>
    fetch(`${url}/api${path}`, {
      method,
      body: body && JSON.stringify(body),
      ...init,
      headers: { authorization: `Bearer ${token}`, ...init.headers },
    });
  async function api(method, path, body) {
    const response = await request(method, path, body);
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
    return response.json();
  }
  /** Collects events, each with the `eventId` that it came with, until the test ends or `close` is called. */
  async function listen(query = "") {
    const closing = new AbortController();
    afterTest(() => closing.abort());
    const response = await request("GET", `/events${query}`, undefined, { signal: closing.signal });
    const events = [];
    (async () => {
      let rest = "";
      for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
        const frames = (rest + text).split("\n\n");
        rest = frames.pop();
        for (const [, eventId, data] of frames.map((frame) => /^id: (.*)\ndata: (.*)$/s.exec(frame)).filter(Boolean)) {
          events.push({ eventId, ...JSON.parse(data) });
        }
      }
    })().catch(() => {});
    return { events, next: (match) => until(() => events.find(match), String(match)), close: () => closing.abort() };
  }
  return { url, token, request, api, listen };
}
