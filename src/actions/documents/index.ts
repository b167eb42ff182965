import type { Action } from "../action.ts";
import { createActions } from "./create/actions.ts";

export const documentActions: Action[] = [...createActions];
