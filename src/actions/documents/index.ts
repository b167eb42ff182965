import type { Action } from "../action.ts";

export const documentActions: Action[] = [];
