import type { Action, Outcome, RunContext } from "../actions/action.ts";
import { toolSpec } from "../actions/registry.ts";
import type { Profile, Scope } from "../actions/scope.ts";
import { explain } from "../host/failure.ts";
import { runLoop, Unfinished } from "./loop.ts";
import { systemPrompt, turnContext } from "./prompt.ts";
import { resolveModel } from "./providers/resolve.ts";
import { createSession } from "./sessions.ts";
import { metered } from "./spending.ts";
import { STAGES } from "./stages.ts";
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
  const model = turn.model ?? (await resolveModel(agent.host, turn.session.model ?? undefined)).model;
  const { id } = createSession(agent.host, { parent: turn.session.id, title: task.slice(0, 80), cwd: parent.cwd });
  context.progress({ child: id });

  const scope: Scope = {
    ...turn.scopeFor(model),
    turnstile: parent.turnstile.inner,
    emit: (event) => turn.emit(event, id),
    delegate: (...next) => delegate(turn, scope, ...next),
  };
  const thread = new Thread(agent, id, turn.id);
  thread.begin({
    system: `${systemPrompt(scope, true)}\n\n${profile.prompt}`,
    tools: (await actionsOf(profile, scope)).map(toolSpec),
  });
  thread.append({ kind: "user", text: task });
  thread.append({ kind: "context", text: turnContext(scope) });
  try {
    const text = await runLoop({
      thread,
      model: metered(agent, model, scope),
      options: { effort: STAGES[turn.stage].effort, computer: profile.computer },
      scope,
      budget: turn.budget,
      signal: context.signal,
      onDelta: (delta) => turn.emit({ type: "delta", ...delta }, id),
    });
    return { text };
  } catch (error) {
    context.signal.throwIfAborted();
    return {
      failed: true,
      text: [explain(error), error instanceof Unfinished && error.reply].filter(Boolean).join("\n"),
    };
  }
}

export async function actionsOf({ actions: names }: Pick<Profile, "actions">, { actions }: Scope): Promise<Action[]> {
  return names
    ? (await Promise.all(names.map(actions.find))).filter((action) => action !== undefined)
    : actions.advertised();
}
