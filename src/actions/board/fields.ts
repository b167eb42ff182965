// What the actions, the API and Mori's MCP server all accept.
import * as z from "zod";
import { LANES } from "./cards.ts";
import { GOAL_STATUSES } from "./goals.ts";

const title = z.string().trim().min(1).max(500);
const description = z.string().max(20_000).optional();

export const NewCard = z.strictObject({ title, description });

export const CardChange = z.strictObject({ title: title.optional(), description, lane: z.enum(LANES).optional() });

export const NewGoal = z.strictObject({ title });

export const GoalChange = z.strictObject({
  title: title.optional(),
  status: z.enum(GOAL_STATUSES).optional(),
  progress: z.string().max(2000).optional(),
});
