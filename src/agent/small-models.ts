// A model with a very small context is small itself, and needs more holding than others.
import type { Action } from "../actions/action.ts";
import { PLANNING } from "./actions.ts";
import type { Model } from "./providers/model.ts";
import { SMALLEST_WINDOW } from "./providers/resolve.ts";
import type { ReplyPart } from "./transcript.ts";

const LOOKS = /^(read_file|list_files|search_files|web_fetch|web_search)$/;

export const isSmall = (model: Model): boolean => model.contextWindow < SMALLEST_WINDOW;

/** A small model makes plans and hands work on, in place of doing it. */
export function toolsFor(model: Model, actions: Action[]): Action[] {
  return isSmall(model) ? actions.filter((action) => !PLANNING.includes(action)) : actions;
}

/**
 * A small model asks for a file and, in the same breath, saves an answer that it has made up. So what follows its
 * reads is dropped, and it goes on once it has seen them.
 */
export function lookingFirst(model: Model): Model {
  if (!isSmall(model)) return model;
  const looks = (part: ReplyPart): boolean => part.type === "call" && LOOKS.test(part.name);
  return {
    ...model,
    async complete(...asked) {
      const reply = await model.complete(...asked);
      const first = reply.parts.findIndex(looks);
      const parts = reply.parts.filter((part, at) => first < 0 || at < first || part.type !== "call" || looks(part));
      return { ...reply, parts };
    },
  };
}
