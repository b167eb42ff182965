import * as z from "zod";
import { type Action, defineAction } from "../action.ts";
import type { Effect } from "../effect.ts";
import { addCard, getCard, LANES, listCards, removeCard, updateCard } from "./cards.ts";
import { CardChange, GoalChange, NewCard, NewGoal } from "./fields.ts";
import { addGoal, getGoal, listGoals, removeGoal, updateGoal } from "./goals.ts";

const BOARD: Effect = { kind: "record", store: "board" };
/** Active goals enter every later prompt, so outside text must not plant one any more than a memory. */
const GOALS: Effect = { kind: "record", store: "memory" };

const Id = z.strictObject({ id: z.int() });

export const readBoard = defineAction({
  name: "read_board",
  keywords: "list",
  description: "Read the Kanban board: every lane (Inbox, Ready, Doing, Review, Done) with its task cards.",
  input: z.strictObject({}),
  plan: (_, { host }) => ({
    summary: "Read the board",
    effects: [],
    run() {
      const cards = listCards(host);
      const lanes = LANES.map((name) => [
        name,
        cards
          .filter(({ lane }) => lane === name)
          .map(({ id, title, description, source, verdict }) => ({ id, title, description, source, verdict })),
      ]);
      const foreign = cards.some(({ source, lane }) => source === "mcp" && lane === "inbox");
      const text = JSON.stringify(Object.fromEntries(lanes));
      return { text, outside: foreign ? "cards that other agents filed" : undefined };
    },
  }),
});

export const fileCard = defineAction({
  name: "add_card",
  description: "Add a task card to the Inbox of the Kanban board. It waits there for the user to triage.",
  input: NewCard,
  plan: (card, { host, caller }) => ({
    summary: `Add the card "${card.title}"`,
    effects: [BOARD],
    run() {
      const { id } = addCard(host, { ...card, source: caller });
      return { text: `Card ${id} is in the Inbox. Nothing runs until the user triages and starts it.` };
    },
  }),
});

const changeCard = defineAction({
  name: "update_card",
  description: "Edit a task card on the Kanban board, or move it to another lane. Moving a card does not run it.",
  input: CardChange.extend(Id.shape),
  plan({ id, ...change }, { host, caller, evidence }) {
    const card = getCard(host, id);
    // A started card is taken as the user's own request, so what is outside the Inbox must be what they read.
    const rewords = (change.title ?? change.description) !== undefined && evidence.outside.length > 0;
    const reason =
      card.lane === "inbox"
        ? (change.lane ?? "inbox") !== "inbox" && "only you take a card out of the Inbox"
        : rewords && "outside text was read in this turn, and it may have suggested these words";
    return {
      summary: change.lane ? `Move the card "${card.title}" to ${change.lane}` : `Edit the card "${card.title}"`,
      preview: `${change.title ?? card.title}\n${change.description ?? card.description}`,
      effects: reason && caller !== "person" ? [BOARD, { kind: "consent", reason }] : [BOARD],
      run: () => ({ text: `Card ${id} is saved, in ${updateCard(host, id, change).lane}.` }),
    };
  },
});

const deleteCard = defineAction({
  name: "delete_card",
  description: "Delete a task card from the Kanban board.",
  input: Id,
  plan: ({ id }, { host }) => ({
    summary: `Delete the card "${getCard(host, id).title}"`,
    effects: [{ kind: "discard", what: "a card" }],
    run() {
      removeCard(host, id);
      return { text: `Card ${id} is deleted.` };
    },
  }),
});

export const readGoals = defineAction({
  name: "list_goals",
  description: "List the user's long-term goals, with the status and progress of each.",
  input: z.strictObject({}),
  plan: (_, { host }) => ({
    summary: "List the goals",
    effects: [],
    run: () => ({ text: JSON.stringify(listGoals(host), ["id", "title", "status", "progress"]) }),
  }),
});

const setGoal = defineAction({
  name: "add_goal",
  description: "Add a long-term goal, which Mori keeps in mind across conversations.",
  input: NewGoal,
  plan: ({ title }, { host }) => ({
    summary: `Add the goal "${title}"`,
    effects: [GOALS],
    run: () => ({ text: `Goal ${addGoal(host, title).id} is active.` }),
  }),
});

const changeGoal = defineAction({
  name: "update_goal",
  description: "Note progress on a goal, rename it, pause it or mark it done.",
  input: GoalChange.extend(Id.shape),
  plan: ({ id, ...change }, { host }) => ({
    summary: `Update the goal "${getGoal(host, id).title}"`,
    preview: JSON.stringify(change),
    effects: [GOALS],
    run: () => ({ text: `Goal ${id} is saved, and ${updateGoal(host, id, change).status}.` }),
  }),
});

const deleteGoal = defineAction({
  name: "delete_goal",
  description: "Delete a goal.",
  input: Id,
  plan: ({ id }, { host }) => ({
    summary: `Delete the goal "${getGoal(host, id).title}"`,
    effects: [{ kind: "discard", what: "a goal" }],
    run() {
      removeGoal(host, id);
      return { text: `Goal ${id} is deleted.` };
    },
  }),
});

export const boardActions: Action[] = [
  readBoard,
  fileCard,
  changeCard,
  deleteCard,
  readGoals,
  setGoal,
  changeGoal,
  deleteGoal,
];
