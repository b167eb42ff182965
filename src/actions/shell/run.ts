import type { Outcome, RunContext } from "../action.ts";
import type { Scope } from "../scope.ts";
import type { Findings } from "./findings.ts";
import type { RunInput } from "./index.ts";
import { commandEnvironment, commandPath, describeExit, type Launched, launch, shellLine } from "./launch.ts";
import { createLiveFeed } from "./output.ts";
import { confine, explainFailure } from "./sandbox/index.ts";

const DEFAULT_SECONDS = 120;
const MOST_SECONDS = 86_400;
/** How long the answer waits for a command that goes on running to end or to open a port. */
const BACKGROUND_WAIT_MS = 1500;
const LEFTOVER_WAIT_MS = 200;

export async function runCommand(
  input: RunInput,
  found: Findings,
  scope: Scope,
  context: RunContext,
): Promise<Outcome> {
  const { host, cwd } = scope;
  const { command, background } = input;
  const { signal, approved } = context;
  const jobs = (): Promise<typeof import("./background.ts")> => import("./background.ts");
  if (background) (await jobs()).assertRoom(scope);

  const path = await commandPath(host);
  const open = { line: shellLine(host, command), env: { ...commandEnvironment(host), ...(path && { PATH: path }) } };
  const sandbox = found.confined && !approved ? confine(open, found, command) : undefined;
  const { line, env } = sandbox ?? open;
  const launched = await launch(host, line, { cwd, env, signal });
  const { child, output, state } = launched;

  const seconds = Math.min(input.timeout_seconds ?? (background ? MOST_SECONDS : DEFAULT_SECONDS), MOST_SECONDS);
  let late: Promise<void> | undefined;
  if (!background || input.timeout_seconds) {
    const timer = setTimeout(() => (late = child.end()), seconds * 1000).unref();
    const cancel = (): void => clearTimeout(timer);
    (background ? child.gone : child.exited).then(cancel, cancel);
  }
  const live = createLiveFeed((text) => context.progress({ text }));
  state.onOutput = live.add;
  const outside = [...found.sources].join(", ") || undefined;
  let text: string | undefined;
  let notes: string[];
  try {
    if (!background || !child.process.pid) await child.exited;
    await late;
    if (signal.aborted) await child.end();
    signal.throwIfAborted();
    if (background || (!late && (await leavesSomething(launched, command)))) {
      const { keep, report } = await jobs();
      const job = await keep(
        launched,
        { command, outside, waitMs: background ? BACKGROUND_WAIT_MS : LEFTOVER_WAIT_MS },
        scope,
      );
      signal.throwIfAborted();
      if (!job.ending) text = (await report(job, scope)).text;
    }
    launched.drain();
    text ??= await output.take();
  } finally {
    state.onOutput = undefined;
    live.close();
    notes = sandbox?.inspect() ?? [];
  }
  if (approved) await (await jobs()).forgetEnded(scope);

  const { exit } = state;
  const failed = late !== undefined || notes.length > 0 || (exit !== undefined && exit.code !== 0);
  if (late) notes.push(`stopped after ${seconds} seconds; give a larger timeout_seconds, or use background`);
  else if (exit) notes.unshift(describeExit(exit));
  notes.push(...(sandbox ? explainFailure(text, failed) : []));
  return { text: text.replace(/(?<=[^\n])$/, "\n") + notes.map((note) => `[${note}]`).join("\n"), failed, outside };
}

/** Whether processes of a command that has exited are still there. */
async function leavesSomething({ child, drain }: Launched, command: string): Promise<boolean> {
  if (drain() && !child.lingers() && !/setsid|daemon|detach/.test(command)) return false;
  // Ordinary pipes end a moment after the exit.
  if (child.process.stdout) await Promise.race([child.gone, new Promise((resolve) => setTimeout(resolve, 200))]);
  return (await child.pids()).length > 0;
}
