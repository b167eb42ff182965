import type { z } from "zod";
import type { Effect } from "./effect.ts";
import type { Check, Receipt } from "./evidence.ts";
import type { Scope } from "./scope.ts";

export interface Action<Input = unknown> {
  name: string;
  description: string;
  /** Other words that a model may search for it by. They are never sent, so they cost no tokens. */
  keywords?: string;
  /** A `z.strictObject`, so that an unknown argument is an error. */
  input: z.ZodType<Input>;
  /** What to show the model in place of `input`, for a tool that brings its own schema. */
  jsonSchema?: Record<string, unknown>;
  /** Resolves the arguments and changes nothing. Throws a `Failure` when the call cannot work. */
  plan(input: Input, scope: Scope): Plan | Promise<Plan>;
}

/** What the gate judges and the person sees. */
export interface Intent {
  /** One line, such as "Edit ~/notes.txt". */
  summary: string;
  /** The whole command, message or file list, shown when approval is needed. */
  preview?: string;
  /** Where on the screen a step will land. `mark` is the spot, in fractions of the picture. */
  picture?: Image & { mark?: [number, number] };
  effects: Effect[];
}

export interface Plan extends Intent {
  /** Closes over what `plan` resolved, so that what was approved is what runs. */
  run(context: RunContext): Outcome | Promise<Outcome>;
}

export interface RunContext {
  signal: AbortSignal;
  /** The person approved this very call, as opposed to the gate allowing it. */
  approved: boolean;
  progress(update: Progress): void;
  /** Gates effects that only come to light while running, such as a redirect's target. Throws when refused. */
  permit(intent: Intent): Promise<void>;
}

export interface Progress {
  /** More output, to append. */
  text?: string;
  /** What Mori sees now. */
  image?: Image;
  /** The conversation of a child loop that the call started. */
  child?: string;
}

export interface Image {
  mime: "image/png" | "image/jpeg" | "image/gif" | "image/webp";
  /** Base64. */
  data: string;
}

export interface Outcome {
  /** What the model or the person reads. After a failure, it says what to do next. */
  text: string;
  failed?: boolean;
  images?: Image[];
  /** A unified diff, for the person. */
  diff?: string;
  /** Where the text came from, when strangers may have written it: a page, a mail, an MCP server. */
  outside?: string;
  /** Proof beyond what the effects imply. A check replaces any other with the same subject. */
  checks?: Check[];
  receipts?: Receipt[];
  /** A later result with the same key makes this one worthless, as with page snapshots. */
  fleeting?: string;
  /** The conversation of the child loop that did the work. */
  child?: string;
}

/** Infers an action's input type from its schema. */
export function defineAction<Input>(action: Action<Input>): Action<Input> {
  return action;
}
