import type { Action } from "../action.ts";

export const webActions: Action[] = [];

export const moreWebActions: Action[] = [];
