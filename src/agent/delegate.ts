import type { Outcome, RunContext } from "../actions/action.ts";
import type { Profile, Scope } from "../actions/scope.ts";
import { explain, Failure } from "../host/failure.ts";
import { PLANNING, SUBTASK } from "./actions.ts";
import { buildHead, findActions } from "./context/head.ts";
import { turnContext } from "./context/turn-context.ts";
import { runLoop, Unfinished } from "./loop.ts";
import { memorySnapshot } from "./memory/facts.ts";
import { resolveModel } from "./providers/resolve.ts";
import { createSession } from "./sessions.ts";
import { Thread } from "./thread.ts";
import type { Turn } from "./turn.ts";

/** Runs a task in a child loop with a conversation of its own. Budget, Stop, journal and permissions are the turn's. */
export async function delegate(
  turn: Turn,
  parent: Scope,
  profile: Profile,
  task: string,
  context: RunContext,
): Promise<Outcome> {
  const { agent } = turn;
  const model = turn.model ?? (await resolveModel(agent.host, turn.session.model ?? undefined, context.signal)).model;
  const { id: child } = createSession(agent.host, {
    parent: turn.session.id,
    title: task.slice(0, 80),
    cwd: parent.cwd,
  });
  context.progress({ child });
  const scope: Scope = {
    ...turn.scopeFor(model),
    turnstile: parent.turnstile.inner,
    emit: (event) => turn.emit(event, child),
    async delegate(next, ...rest) {
      if (next === SUBTASK || profile !== SUBTASK)
        throw new Failure("This work cannot be handed on again. Do it yourself.");
      return delegate(turn, scope, next, ...rest);
    },
  };

  const usual = scope.actions.advertised().filter((action) => !PLANNING.includes(action));
  const head = await buildHead(scope, [profile], profile.actions ? await findActions(profile.actions, scope) : usual);
  const thread = new Thread(agent, child, turn.id);
  thread.append({ kind: "user", text: task, relayed: true });
  thread.append({ kind: "context", text: turnContext(scope, task, "tools", false) });
  const loop = turn.loop({
    thread,
    model,
    scope,
    head,
    memory: () => memorySnapshot(agent.host),
    computer: profile.computer,
  });

  const outsideBefore = scope.evidence.outside.length;
  // A report on outside text may repeat its instructions, so it is marked the same way.
  const marks = (): Pick<Outcome, "child" | "outside"> => ({
    child,
    outside: scope.evidence.outside.length > outsideBefore ? "a helper that read outside text" : undefined,
  });
  try {
    const text = await (profile === SUBTASK ? turn.subtasks(() => runLoop(loop)) : runLoop(loop));
    return { text, ...marks() };
  } catch (error) {
    context.signal.throwIfAborted();
    return {
      failed: true,
      text: [explain(error), error instanceof Unfinished && error.reply].filter(Boolean).join("\n"),
      ...marks(),
    };
  }
}
