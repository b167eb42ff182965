import type { Source } from "../actions/registry.ts";

/** The actions that belong to the agent itself: subtasks, the plan, memory and skills. */
export const agentActions: Source = { advertised: () => [], all: async () => [] };
