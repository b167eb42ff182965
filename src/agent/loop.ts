import { dispatch, type Result } from "../actions/dispatch.ts";
import { unwrap } from "../actions/find.ts";
import type { Scope } from "../actions/scope.ts";
import { Failure } from "../host/failure.ts";
import type { ContextWindow } from "./context/window.ts";
import { type Delta, type Model, type ModelRequest, ProviderError, type Reply } from "./providers/model.ts";
import { countRepeats, WARN_AT } from "./repeats.ts";
import type { Thread } from "./thread.ts";
import { argumentsOf, callsOf, type ToolCall, textOf } from "./transcript.ts";

/** The tool steps that a turn and its children may still take. */
export interface Budget {
  stage: string;
  steps: number;
  left: number;
}

export interface Loop {
  thread: Thread;
  window: ContextWindow;
  model: Model;
  options: Pick<ModelRequest, "effort" | "computer">;
  scope: Scope;
  budget: Budget;
  signal: AbortSignal;
  onDelta(delta: Delta): void;
}

/** The loop could not finish. It carries the model's last words, which are still screened for claims. */
export class Unfinished extends Failure {
  readonly reply: string;

  constructor(message: string, reply: string) {
    super(message);
    this.reply = reply;
  }
}

const CUT_SHORT =
  "Not run: the arguments were cut short or are not valid JSON. Send the call again in smaller pieces; " +
  "for a long file, write the first part and append the rest.";

const SKIPPED = "Not executed: an earlier computer action in this turn failed.";

/** Asks the model, runs its calls and asks again, until it answers in plain text. Returns that text. */
export async function runLoop(loop: Loop): Promise<string> {
  const { thread, budget } = loop;
  const repeats = countRepeats();
  for (;;) {
    const { parts, stop } = await step(loop);
    const [text, calls] = [textOf(parts), callsOf(parts)];
    const spent = budget.left <= 0;
    const refusal =
      stop === "refused"
        ? "Not run."
        : spent
          ? "Not run: no steps are left."
          : stop === "truncated"
            ? CUT_SHORT
            : undefined;
    const results = await runCalls(loop, calls, refusal);
    loop.signal.throwIfAborted();

    if (stop === "refused")
      throw new Unfinished("The model declined this request. Reword it, or choose another model.", text);
    if (spent) {
      const mend = 'Say "continue", or start the message with a higher stage, such as "trance:".';
      throw new Unfinished(
        `The ${budget.stage} budget of ${budget.steps} steps is spent, so work may be left. ${mend}`,
        text,
      );
    }
    if (calls.length === 0 && stop !== "paused") {
      if (stop === "truncated")
        throw new Unfinished('The reply reached the model\'s length limit. Say "continue" for the rest.', text);
      if (!text.trim())
        throw new Unfinished("The model gave an empty reply. Try again, or choose another model.", text);
      return text;
    }

    const repeated = Math.max(0, ...calls.map((call, i) => repeats(call, results[i] as Result)));
    if (repeated > WARN_AT)
      throw new Unfinished(
        "The model kept repeating one call to no effect, so Mori stopped it. Work may be left.",
        text,
      );
    if (repeated === WARN_AT) {
      thread.tell(
        "Warning: you have repeated the same call three times with the same result. Do something else, or say what blocks you. One more repeat ends the turn.",
      );
    }
    if (--budget.left <= 0)
      thread.tell(
        "The step budget is spent. Call no more tools until the user writes again. Tell the user what is done, and what is left.",
      );
  }
}

/** One reply, committed. If it breaks off, its text so far is kept, and never a call that could be half-made. */
async function step(loop: Loop): Promise<Reply> {
  const { thread, window, model, signal } = loop;
  await loop.scope.unpaused(signal);
  signal.throwIfAborted();
  const request = { ...(await window.prompt()), ...loop.options, cacheKey: thread.session };
  let draft = "";
  try {
    const reply = await model.complete(request, signal, (delta) => {
      if (delta.part !== "reasoning") draft = delta.part === "text" ? draft + delta.text : "";
      loop.onDelta(delta);
    });
    thread.append({ kind: "assistant", parts: reply.parts, model: model.id, usage: reply.usage });
    return reply;
  } catch (error) {
    if (error instanceof ProviderError && (await window.recover(error.trouble))) return step(loop);
    if (draft.trim()) thread.append({ kind: "assistant", parts: [{ type: "text", text: draft }], model: model.id });
    throw error;
  }
}

/** Dispatch decides which calls overlap. Results are committed in the order of the calls. */
async function runCalls({ thread, scope, signal }: Loop, calls: ToolCall[], refusal?: string): Promise<Result[]> {
  async function start(call: ToolCall, refused = refusal): Promise<Result> {
    const input = refused ? undefined : argumentsOf(call);
    if (input) return dispatch({ id: call.id, name: call.name, input }, scope, signal);
    return { action: call.name, status: "failed", summary: call.name, text: refused ?? CUT_SHORT, ms: 0 };
  }
  // Each step on the screen counts on the one before it, so none follows a failure.
  const chained = calls.some((call) => unwrap({ name: call.name, input: argumentsOf(call) }).name === "computer");
  const running: Promise<Result>[] = [];
  for (const call of calls) {
    const before = chained ? running.at(-1) : undefined;
    running.push(
      before?.then(({ status }) => start(call, status === "done" ? refusal : (refusal ?? SKIPPED))) ?? start(call),
    );
  }
  const settled = Promise.allSettled(running);
  const results: Result[] = [];
  try {
    for (const [i, call] of calls.entries())
      results.push(thread.append({ kind: "result", call: call.id, ...(await (running[i] as Promise<Result>)) }));
    return results;
  } finally {
    // Even when a result cannot be saved, no call outlives its turn.
    await settled;
  }
}
