import type { Action } from "../action.ts";
import { createActions } from "./create/actions.ts";
import { editActions } from "./edit/actions.ts";

/** Only declarations: the libraries load in the documents thread, on first use. */
export const documentActions: Action[] = [...createActions, ...editActions];
