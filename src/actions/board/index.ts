import type { Action } from "../action.ts";

export const boardActions: Action[] = [];
