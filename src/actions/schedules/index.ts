import type { Action } from "../action.ts";

export const scheduleActions: Action[] = [];
