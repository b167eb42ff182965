import type { Action } from "../../action.ts";

export const queryActions: Action[] = [];
