import * as z from "zod";
import { type ChatEntry, chatEntries } from "../../agent/entries.ts";
import type { Activity } from "../../agent/events.ts";
import { exportMarkdown, rewind, searchMessages } from "../../agent/history.ts";
import { type Meter, readMeter } from "../../agent/meter.ts";
import type { PendingQuestion } from "../../agent/questions.ts";
import { Busy } from "../../agent/running.ts";
import {
  createSession,
  deleteSession,
  getSession,
  listSessions,
  type Session,
  updateSession,
} from "../../agent/sessions.ts";
import { Level, Stage } from "../../host/settings.ts";
import { type Route, route } from "../route.ts";
import type { Live } from "../stream.ts";

export interface SessionSummary extends Session {
  activity: Activity;
}

/** A conversation as it stands at the event `cursor`. */
export interface SessionView extends SessionSummary {
  /** Oldest first. */
  entries: ChatEntry[];
  /** There are older entries, to fetch with `before`. */
  more: boolean;
  live: Live;
  meter: Meter;
  questions: PendingQuestion[];
  cursor: string;
}

const Patch = z.strictObject({
  title: z.string().max(200).optional(),
  cwd: z.string().min(1).optional(),
  model: z.string().min(1).nullable().optional(),
  stage: Stage.nullable().optional(),
  level: Level.nullable().optional(),
});

const Page = z.object({
  limit: z.coerce.number().int().min(1).max(1000).default(200),
  before: z.coerce.number().int().optional(),
});

export const sessionRoutes: Route[] = [
  route({
    method: "GET",
    path: "/sessions",
    summary: "List conversations, the most recently used first; `before` is an `updated` time",
    query: Page,
    handle: ({ agent, query }): SessionSummary[] =>
      listSessions(agent.host, query.limit, query.before).map((session) => ({
        ...session,
        activity: agent.activity(session.id),
      })),
  }),
  route({
    method: "POST",
    path: "/sessions",
    summary: "Make a conversation",
    body: Patch,
    handle: ({ agent, body }) => createSession(agent.host, body),
  }),
  route({
    method: "GET",
    path: "/sessions/{id}",
    summary: "A conversation with its newest entries; `before` is an entry id",
    query: Page,
    handle({ agent, stream, params: { id }, query }): SessionView {
      const entries = chatEntries(agent.host, id, query.limit + 1, query.before);
      return {
        ...getSession(agent.host, id),
        activity: agent.activity(id),
        entries: entries.slice(-query.limit),
        more: entries.length > query.limit,
        live: stream.live(id),
        meter: readMeter(agent.host, `session ${id}`),
        questions: agent.questions.pending().filter(({ session }) => session === id),
        cursor: stream.cursor,
      };
    },
  }),
  route({
    method: "PATCH",
    path: "/sessions/{id}",
    summary: "Change a conversation's title, working folder, model, stage or permission level",
    body: Patch,
    handle: ({ agent, params, body }) => updateSession(agent.host, params.id, body),
  }),
  route({
    method: "DELETE",
    path: "/sessions/{id}",
    summary: "Stop and delete a conversation",
    async handle({ agent, params }) {
      await agent.stop(getSession(agent.host, params.id).id);
      deleteSession(agent.host, params.id);
    },
  }),
  route({
    method: "POST",
    path: "/sessions/{id}/messages",
    summary: "Send a message, which starts a turn or steers the running one; with `wait`, answer when the turn ends",
    body: z.strictObject({
      text: z.string(),
      attachments: z.array(z.string()).max(100).optional(),
      wait: z.boolean().optional(),
    }),
    async handle({ agent, params, body }) {
      const { done, ...sent } = await agent.send(params.id, body);
      return body.wait ? { ...sent, ending: await done } : sent;
    },
  }),
  route({
    method: "POST",
    path: "/sessions/{id}/stop",
    summary: "Stop the running turn and its processes",
    handle: ({ agent, params }) => agent.stop(getSession(agent.host, params.id).id),
  }),
  route({
    method: "POST",
    path: "/sessions/{id}/pause",
    summary: "Hold the running turn before its next step",
    handle: ({ agent, params }) => agent.turn(getSession(agent.host, params.id).id)?.pause(),
  }),
  route({
    method: "POST",
    path: "/sessions/{id}/resume",
    summary: "Let a paused turn go on",
    handle: ({ agent, params }) => agent.turn(getSession(agent.host, params.id).id)?.resume(),
  }),
  route({
    method: "POST",
    path: "/sessions/{id}/rewind",
    summary: "Take back one of your messages and all that followed it, to retry or to send it again changed",
    body: z.strictObject({ from: z.int() }),
    handle({ agent, params: { id }, body: { from } }) {
      if (agent.turn(id)) throw new Busy("This conversation is in the middle of a turn. Stop it first.");
      rewind(agent.host, id, from);
      agent.events.emit({ session: id, type: "rewound", from });
    },
  }),
  route({
    method: "GET",
    path: "/sessions/{id}/export",
    summary: "A conversation as Markdown",
    handle: ({ agent: { host }, params }) =>
      new Response(exportMarkdown(host, getSession(host, params.id)), {
        headers: { "content-type": "text/markdown; charset=utf-8" },
      }),
  }),
  route({
    method: "GET",
    path: "/search",
    summary: "Search all messages, the newest first",
    query: z.object({ q: z.string().max(500), limit: z.coerce.number().int().min(1).max(200).default(50) }),
    handle: ({ agent, query }) => searchMessages(agent.host, query.q, query.limit),
  }),
];
