import * as z from "zod";
import { addCard, listCards, removeCard, updateCard } from "../../actions/board/cards.ts";
import { CardChange, GoalChange, NewCard, NewGoal } from "../../actions/board/fields.ts";
import { addGoal, listGoals, removeGoal, updateGoal } from "../../actions/board/goals.ts";
import { type Route, route } from "../route.ts";
import { startCard } from "../services/board.ts";

export const boardRoutes: Route[] = [
  route({
    method: "GET",
    path: "/cards",
    summary: "The cards of the board, each lane's from top to bottom",
    handle: ({ agent }) => listCards(agent.host),
  }),
  route({
    method: "POST",
    path: "/cards",
    summary: "Add a card, by default to the Inbox",
    body: CardChange.extend(NewCard.shape),
    handle: ({ agent, body }) => addCard(agent.host, { ...body, source: "person" }),
  }),
  route({
    method: "PATCH",
    path: "/cards/{id}",
    summary: "Edit or move a card; `before` is the card to put it above, or null for the end of the lane",
    body: CardChange.extend({ before: z.int().nullable().optional() }),
    handle: ({ agent, params, body }) => updateCard(agent.host, Number(params.id), body),
  }),
  route({
    method: "DELETE",
    path: "/cards/{id}",
    summary: "Delete a card",
    handle: ({ agent, params }) => removeCard(agent.host, Number(params.id)),
  }),
  route({
    method: "POST",
    path: "/cards/{id}/start",
    summary: "Run a triaged card in a new conversation; it arrives in Review with its verdict",
    handle: ({ agent, params }) => startCard(agent, Number(params.id)),
  }),
  route({
    method: "GET",
    path: "/goals",
    summary: "The goals, oldest first",
    handle: ({ agent }) => listGoals(agent.host),
  }),
  route({
    method: "POST",
    path: "/goals",
    summary: "Add a goal",
    body: NewGoal,
    handle: ({ agent, body }) => addGoal(agent.host, body.title),
  }),
  route({
    method: "PATCH",
    path: "/goals/{id}",
    summary: "Change a goal's title, status or progress note",
    body: GoalChange,
    handle: ({ agent, params, body }) => updateGoal(agent.host, Number(params.id), body),
  }),
  route({
    method: "DELETE",
    path: "/goals/{id}",
    summary: "Delete a goal",
    handle: ({ agent, params }) => removeGoal(agent.host, Number(params.id)),
  }),
];
