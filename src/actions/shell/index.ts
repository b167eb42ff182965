import type { Action } from "../action.ts";

export const shellActions: Action[] = [];
