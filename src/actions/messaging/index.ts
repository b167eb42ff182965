import type { Action } from "../action.ts";

export const messagingActions: Action[] = [];
