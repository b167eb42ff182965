import { resolve } from "node:path";
import * as z from "zod";
import { dispatch, type Result } from "../actions/dispatch.ts";
import { mentions } from "../actions/named.ts";
import type { Answer, Question } from "../actions/question.ts";
import { createScope, type Scope } from "../actions/scope.ts";
import { verify } from "../actions/verify.ts";
import type { Agent } from "../agent/agent.ts";
import { delegate } from "../agent/delegate.ts";
import { createSession, workingFolder } from "../agent/sessions.ts";
import { Turn } from "../agent/turn.ts";
import { explain } from "../host/failure.ts";
import { withEngine } from "./lifetime.ts";
import { answerLines, parseJson } from "./lines.ts";
import { print, remark } from "./output.ts";
import { answerQuestions, askInTerminal } from "./terminal.ts";
import { EXIT, readFlags, UsageError } from "./usage.ts";

const Line = z.strictObject({ action: z.string(), input: z.unknown().default({}) });
const STATUS = { done: EXIT.done, failed: EXIT.failed, blocked: EXIT.refused, declined: EXIT.refused };

export function main(args: string[]): Promise<number> {
  const { values, positionals } = readFlags(args, { cwd: { type: "string" }, yes: { type: "boolean" } }, 2);
  const [name, json = "{}"] = positionals;
  if (!name) throw new UsageError("Name an action, or give - to read actions from standard input.");
  const input = readInput(json);

  return withEngine(async (agent, signal) => {
    const ask = async (question: Question): Promise<Answer> => {
      // --yes approves a step. It cannot stand in for a person who must log in, or lift a spending limit.
      if (values.yes && (question.kind === "approval" || question.kind === "form"))
        return { approved: true, word: question.word };
      return name === "-" ? { approved: false, unattended: true } : askInTerminal(question);
    };
    answerQuestions(agent, ask);
    const given: string[] = [];
    const scope = personalScope(agent, workingFolder(agent.host, resolve(values.cwd ?? ".")), ask, given);
    let status: number = EXIT.done;
    const act = async (name: string, input: unknown): Promise<Result> => {
      given.push(JSON.stringify(input));
      const result = await proven(await dispatch({ id: crypto.randomUUID(), name, input }, scope, signal), scope);
      status = Math.max(status, scope.evidence.refused ? EXIT.refused : STATUS[result.status]);
      return result;
    };

    if (name === "-") {
      const answer = async ({ action, input }: z.infer<typeof Line>): Promise<object> => {
        const { status, text } = await act(action, input);
        return { ok: status === "done", text };
      };
      await answerLines(Line, signal, answer, (text) => {
        status = Math.max(status, EXIT.failed);
        return { ok: false, text };
      });
    } else {
      const { text, status } = await act(name, input);
      if (status === "done") print(text.endsWith("\n") ? text : `${text}\n`);
      else remark(text.trimEnd());
    }
    return status;
  });
}

/** Each action is checked by itself, as a turn is at its end. */
async function proven(result: Result, { evidence }: Scope): Promise<Result> {
  const failed = (await verify(evidence)).filter(({ state }) => state === "failed");
  evidence.checks.clear();
  if (result.status !== "done" || failed.length === 0) return result;
  const names = failed.map(({ subject, claim }) => `${subject} (${claim})`).join(", ");
  return { ...result, status: "failed", text: `${result.text}\nCould not verify: ${names}.` };
}

function readInput(json: string): unknown {
  try {
    return parseJson(json, "The action's input");
  } catch (error) {
    throw new UsageError(explain(error));
  }
}

/** The person wrote every argument, so all that was `given` counts as named by them. */
function personalScope(agent: Agent, cwd: string, ask: Scope["ask"], given: string[]): Scope {
  const { host, actions } = agent;
  const scope = createScope({
    host,
    actions,
    cwd,
    ask,
    caller: "person",
    session: crypto.randomUUID(),
    named: (name) => given.some((input) => mentions(input, name)),
    // Only an action that needs a model leaves a conversation behind.
    async delegate(profile, task, context) {
      const turn = new Turn(agent, createSession(host, { cwd, title: task.slice(0, 80) }), {});
      turn.thread.append({ kind: "user", text: task });
      context.signal.addEventListener("abort", () => turn.stop());
      const outcome = await delegate(turn, turn.scope, profile, task, context);
      scope.evidence.refused ||= turn.scope.evidence.refused;
      return outcome;
    },
  });
  return scope;
}
