import * as z from "zod";
import { type Action, defineAction } from "../actions/action.ts";
import type { Source } from "../actions/registry.ts";
import type { Profile } from "../actions/scope.ts";
import { excerpt } from "./excerpt.ts";
import { forget, recall, remember } from "./memory/actions.ts";

export const SUBTASK: Profile = {
  name: "subtask",
  prompt:
    "You are doing one part of a larger task, and cannot ask questions. Your last message is all that is passed on: make it a full, short report.",
};

const runSubtask = defineAction({
  name: "run_subtask",
  description:
    "Only for very large jobs: hand a self-contained part to a helper that sees only task. Up to three run at once.",
  input: z.strictObject({ task: z.string().min(1) }),
  plan: ({ task }, scope) => ({
    summary: `Subtask: ${excerpt(task, 80)}`,
    effects: [{ kind: "delegate", overlaps: true }],
    run: (context) => scope.delegate(SUBTASK, task, context),
  }),
});

const updatePlan = defineAction({
  name: "update_plan",
  description: "Show the user your plan. done: how many steps are finished. Never the only call of a step.",
  input: z.strictObject({ steps: z.array(z.string()).min(1).max(30), done: z.int().min(0).optional() }),
  plan: ({ steps, done = 0 }) => ({
    summary: `Plan: ${Math.min(done, steps.length)} of ${steps.length} steps done`,
    effects: [],
    run: () => ({
      text: steps.map((step, i) => `- [${i < done ? "x" : " "}] ${step.replace(/\s+/g, " ")}`).join("\n"),
    }),
  }),
});

export const PLANNING: Action[] = [updatePlan, runSubtask];

const own: Action[] = [...PLANNING, remember, recall, forget];

/** The actions that belong to the agent itself. */
export const agentActions: Source = { advertised: () => own, all: async () => own };
