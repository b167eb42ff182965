import { toolSpec } from "../actions/registry.ts";
import { explain } from "../host/failure.ts";
import type { Ending } from "./entries.ts";
import { runLoop, Unfinished } from "./loop.ts";
import { systemPrompt, turnContext } from "./prompt.ts";
import { prove } from "./proof/prove.ts";
import { screened } from "./proof/screen.ts";
import { resolveModel } from "./providers/resolve.ts";
import { metered } from "./spending.ts";
import { STAGES } from "./stages.ts";
import type { Turn } from "./turn.ts";

/** Answers the message that the turn opened with, and proves the result. */
export async function respond(turn: Turn): Promise<Ending> {
  const blocked: string[] = [];
  let reply = "";
  let error: string | undefined;
  try {
    reply = await work(turn, blocked);
  } catch (thrown) {
    if (thrown instanceof Unfinished) reply = thrown.reply;
    if (!turn.signal.aborted) error = explain(thrown);
  }
  turn.closing = true;
  return prove(turn, { reply, error, blocked });
}

async function work(turn: Turn, blocked: string[]): Promise<string> {
  const { agent, thread, session, stage } = turn;
  const { model, notice } = await resolveModel(agent.host, turn.options.model ?? session.model ?? undefined);
  turn.model = model;
  if (notice) thread.append({ kind: "notice", text: notice });

  const { agentMode } = agent.host.settings.get();
  const scope = turn.scopeFor(model);
  thread.append({ kind: "route", route: agentMode ? "tools" : "chat", model: model.id, stage });
  thread.begin({
    system: systemPrompt(scope, agentMode),
    tools: agentMode ? agent.actions.advertised().map(toolSpec) : [],
  });
  thread.append({ kind: "context", text: turnContext(scope) });
  const paid = metered(agent, model, scope);
  return runLoop({
    thread,
    model: agentMode ? paid : screened(paid, scope, (claim) => blocked.push(claim)),
    options: { effort: STAGES[stage].effort },
    scope,
    budget: turn.budget,
    signal: turn.signal,
    onDelta: (delta) => turn.emit({ type: "delta", ...delta }),
  });
}
