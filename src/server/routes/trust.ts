import * as z from "zod";
import { listGrants, revokeGrant } from "../../actions/gate/grants.ts";
import { readJournal } from "../../actions/journal.ts";
import type { ChangedTurn } from "../../actions/undo/changes.ts";
import { today } from "../../agent/meter.ts";
import { readSpending } from "../../agent/spending.ts";
import { NotFound } from "../../host/failure.ts";
import { type Route, route } from "../route.ts";

const Which = z.strictObject({ turn: z.string().min(1).optional(), session: z.string().min(1).optional() });
const Limit = z.coerce.number().int().min(1).max(1000).default(200);

export const trustRoutes: Route[] = [
  route({
    method: "GET",
    path: "/changes",
    summary: "The turns that changed files, the newest first; `session` narrows it to one conversation",
    query: z.object({ session: z.string().optional(), limit: Limit }),
    async handle({ agent, query }): Promise<ChangedTurn[]> {
      const { changedTurns } = await import("../../actions/undo/changes.ts");
      return changedTurns(agent.host, query).map(({ id: _, reverted: __, ...turn }) => turn);
    },
  }),
  route({
    method: "GET",
    path: "/changes/{turn}",
    summary: "A turn's changes with their diffs, and the calls in it that undo does not cover",
    handle: async ({ agent, params }) => (await import("../../agent/undo.ts")).listChanges(agent.host, params),
  }),
  ...(["undo", "redo"] as const).map((direction) =>
    route({
      method: "POST",
      path: `/${direction}`,
      summary: `${direction === "undo" ? "Undo" : "Redo"} the file changes of a turn, else of a conversation's latest turn, else of the latest of all`,
      body: Which,
      handle: async ({ agent, body }) => (await import("../../agent/undo.ts")).undoTurn(agent, direction, body),
    }),
  ),
  route({
    method: "GET",
    path: "/grants",
    summary: "The approvals that were remembered",
    handle: ({ agent }) => listGrants(agent.host),
  }),
  route({
    method: "DELETE",
    path: "/grants/{id}",
    summary: "Revoke a remembered approval",
    handle({ agent, params }) {
      if (!revokeGrant(agent.host, Number(params.id) || 0)) throw new NotFound(`There is no grant ${params.id}.`);
    },
  }),
  route({
    method: "GET",
    path: "/activity",
    summary: "The audit log of every action and refusal, the newest first; `before` is a row's id",
    query: z.object({ limit: Limit, before: z.coerce.number().int().optional(), session: z.string().optional() }),
    handle: ({ agent, query }) => readJournal(agent.host, query.limit, query.before, query.session),
  }),
  route({
    method: "GET",
    path: "/spending",
    summary: "What was spent today, and the day's limits",
    handle: ({ agent }) => readSpending(agent.host, today()),
  }),
  route({
    method: "GET",
    path: "/sandbox",
    summary: "Whether shell commands run confined and, if not, how to mend that",
    handle: async ({ agent }) => (await import("../../actions/shell/sandbox/status.ts")).sandboxStatus(agent.host),
  }),
];
