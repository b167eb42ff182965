import { Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import type { Level } from "../host/settings.ts";
import type { Outcome, Progress, RunContext } from "./action.ts";
import { type Evidence, emptyEvidence } from "./evidence.ts";
import type { Answer, Question } from "./question.ts";
import type { Registry } from "./registry.ts";
import { Turnstile } from "./turnstile.ts";

/** On whose behalf, and within which bounds, actions run. One scope serves a whole turn. */
export interface Scope {
  readonly host: Host;
  readonly actions: Registry;
  readonly caller: "model" | "person" | "mcp";
  /** The conversation, which for a child is its parent's. */
  readonly session: string;
  readonly turn: string;
  readonly cwd: string;
  /** The scheduled job that this turn runs, whose standing grants apply. */
  readonly job?: string;
  /** When set, only what is in these folders, and not hidden, can be read. */
  readonly folders?: string[];
  /** How many characters of one result the caller can take. */
  readonly room: number;
  readonly evidence: Evidence;
  readonly turnstile: Turnstile;
  level(): Level;
  /** Whether the user's own words in this conversation hold the text, such as a host name. */
  named(text: string): boolean;
  /** Waits while the turn is paused. */
  unpaused(signal: AbortSignal): Promise<void>;
  ask(question: Question, signal: AbortSignal): Promise<Answer>;
  emit(event: ActionEvent): void;
  /** Runs a child loop that shares this turn's budget, Stop, journal and permissions. */
  delegate(profile: Profile, task: string, context: RunContext): Promise<Outcome>;
}

/** How a child loop differs from the main one. */
export interface Profile {
  name: string;
  /** Added to the system prompt. */
  prompt: string;
  /** The actions to advertise; by default, the usual ones. */
  actions?: string[];
  /** Offers the provider's own computer-use tools, where it has them. */
  computer?: boolean;
}

export type ActionEvent =
  { type: "action"; call: string; name: string; summary: string } | ({ type: "progress"; call: string } & Progress);

/** A scope outside any turn. By default nobody is there to ask, and there is no model to delegate to. */
export function createScope(bounds: Pick<Scope, "host" | "actions" | "caller" | "cwd"> & Partial<Scope>): Scope {
  return {
    session: "",
    turn: crypto.randomUUID(),
    room: Number.POSITIVE_INFINITY,
    evidence: emptyEvidence(),
    turnstile: new Turnstile(),
    level: () => bounds.host.settings.get().level,
    named: () => false,
    unpaused: async () => {},
    ask: async () => ({ approved: false, unattended: true }),
    emit() {},
    delegate: () => Promise.reject(new Failure("There is no model here to hand a task to.")),
    ...bounds,
  };
}
