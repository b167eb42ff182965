import * as z from "zod";
import { defaultFolder } from "../../actions/paths.ts";
import { findSkills } from "../../agent/context/skills.ts";
import { holdsSecret, LONGEST_FACT, saveFact } from "../../agent/memory/facts.ts";
import { closeTask, unfinishedTasks } from "../../agent/memory/ledger.ts";
import { playbookToSkill } from "../../agent/memory/playbooks.ts";
import { searchMemories } from "../../agent/memory/search.ts";
import { forgetMemory, getMemory, listMemories, type Memory, saveMemory } from "../../agent/memory/store.ts";
import { findSession } from "../../agent/sessions.ts";
import { Failure } from "../../host/failure.ts";
import { type Route, route } from "../route.ts";

export interface MemoryView extends Memory {
  /** The title of the conversation that it came from, while that exists. */
  conversation?: string;
}

const Text = z.strictObject({ text: z.string().trim().min(1).max(LONGEST_FACT) });

export const memoryRoutes: Route[] = [
  route({
    method: "GET",
    path: "/memories",
    summary: "Facts, playbooks or lessons: the newest before the id `before`, or the best for the words `q`",
    query: z.object({
      kind: z.enum(["fact", "playbook", "lesson"]).default("fact"),
      q: z.string().optional(),
      limit: z.coerce.number().int().min(1).default(100),
      before: z.coerce.number().int().optional(),
    }),
    handle: ({ agent: { host }, query: { kind, q, limit, before } }): MemoryView[] =>
      (q ? searchMemories(host, q, kind, limit) : listMemories(host, kind, limit, before)).map((memory) => ({
        ...memory,
        conversation: findSession(host, memory.session ?? "")?.title,
      })),
  }),
  route({
    method: "POST",
    path: "/memories",
    summary: "Remember a fact",
    body: Text,
    handle: ({ agent, body }) => saveFact(agent.host, { ...body, source: "typed" }),
  }),
  route({
    method: "PUT",
    path: "/memories/{id}",
    summary: "Reword a memory, which gets a new id",
    body: Text,
    handle({ agent: { host }, params, body: { text } }) {
      const old = getMemory(host, Number(params.id));
      if (holdsSecret(host, text)) throw new Failure("That looks like a secret, and Mori does not remember those.");
      return (old.kind === "fact" ? saveFact : saveMemory)(host, { ...old, text, source: "typed", replaces: old.id });
    },
  }),
  route({
    method: "DELETE",
    path: "/memories/{id}",
    summary: "Forget a memory",
    handle: ({ agent, params }) => forgetMemory(agent.host, Number(params.id)),
  }),
  route({
    method: "GET",
    path: "/skills",
    summary: "The skills in the data folder and the default working folder",
    handle: ({ agent: { host } }) => findSkills(host, defaultFolder(host)),
  }),
  route({
    method: "POST",
    path: "/skills",
    summary: "Save a playbook as a skill",
    body: z.strictObject({ playbook: z.int(), name: z.string() }),
    handle: ({ agent, body }) => playbookToSkill(agent.host, body.playbook, body.name),
  }),
  route({
    method: "GET",
    path: "/tasks",
    summary: "Tasks that were cut short; a message to the conversation goes on with one",
    handle: ({ agent }) => unfinishedTasks(agent.host),
  }),
  route({
    method: "DELETE",
    path: "/tasks/{session}",
    summary: "Stop offering an unfinished task",
    handle({ agent, params }) {
      closeTask(agent.host, params.session);
      agent.host.changes.emit("sessions");
    },
  }),
];
