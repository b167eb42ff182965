import type { Action } from "../action.ts";

export const desktopActions: Action[] = [];
