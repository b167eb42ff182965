import { resolve } from "node:path";
import type { Agent } from "../agent/agent.ts";
import { latestEntry } from "../agent/entries.ts";
import { createSession, deleteSession, findSession, type Session, updateSession } from "../agent/sessions.ts";
import { abortable } from "../host/abortable.ts";
import { Stage } from "../host/settings.ts";
import { connectAll } from "../server/connections.ts";
import { withEngine } from "./lifetime.ts";
import { print, printable, remark } from "./output.ts";
import { report } from "./report.ts";
import { answerQuestions, askInTerminal } from "./terminal.ts";
import { EXIT, readFlags, UsageError } from "./usage.ts";

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = readFlags(args, {
    cwd: { type: "string" },
    stage: { type: "string" },
    model: { type: "string" },
    session: { type: "string" },
    attach: { type: "string", multiple: true },
    json: { type: "boolean" },
  });
  // A script's unset variable must not send the turn to some other folder or conversation.
  const [empty] = Object.entries(values).find(([, value]) => value === "") ?? [];
  if (empty) throw new UsageError(`--${empty} is empty. Give it a value, or leave it out.`);
  const given = positionals.join(" ");
  const text = given === "-" ? await (await import("node:stream/consumers")).text(process.stdin) : given;
  if (!text.trim()) throw new UsageError('Say what to do, as in: mori run "list the files here".');
  const stage = Stage.optional().safeParse(values.stage?.toLowerCase());
  if (!stage.success)
    throw new UsageError(`There is no stage "${values.stage}". The stages are ${Stage.options.join(", ")}.`);

  return withEngine(async (agent, signal) => {
    const { id } = openSession(agent, values.session, values.cwd && resolve(values.cwd));
    agent.events.on(values.json ? (event) => event.session && print(`${JSON.stringify(event)}\n`) : report(agent, id));
    answerQuestions(agent, askInTerminal);
    for (const fault of await abortable(connectAll(agent), signal)) remark(printable(fault));

    const attachments = values.attach?.map((path) => resolve(path));
    const alone = !values.session;
    const { done } = await agent
      .send(id, { text, attachments }, { stage: stage.data, model: values.model, alone })
      // A command, or a message that was refused, leaves no empty conversation behind.
      .finally(() => alone && !latestEntry(agent.host, id, "user") && deleteSession(agent.host, id));
    if (signal.aborted) await agent.stop(id);
    signal.addEventListener("abort", () => agent.stop(id));
    return EXIT[(await done).status];
  });
}

/** A conversation that is continued keeps its working folder unless one is given. */
function openSession({ host }: Agent, id: string | undefined, cwd: string | undefined): Session {
  return id && findSession(host, id)
    ? updateSession(host, id, { cwd })
    : createSession(host, { id, cwd: cwd ?? process.cwd() });
}
