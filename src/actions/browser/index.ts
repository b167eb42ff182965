import type { Action } from "../action.ts";

export const browserActions: Action[] = [];
