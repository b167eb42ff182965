import limit from "p-limit";
import { mentions } from "../actions/named.ts";
import { createScope, type Scope } from "../actions/scope.ts";
import type { Stage } from "../host/settings.ts";
import type { Agent } from "./agent.ts";
import { ContextWindow } from "./context/window.ts";
import { delegate } from "./delegate.ts";
import type { Head } from "./entries.ts";
import type { Activity, SessionEvent } from "./events.ts";
import type { Budget, Loop } from "./loop.ts";
import type { Model } from "./providers/model.ts";
import { fastModel } from "./providers/resolve.ts";
import { findSession, type Session } from "./sessions.ts";
import { lookingFirst } from "./small-models.ts";
import { metered } from "./spending.ts";
import { STAGES } from "./stages.ts";
import { Thread } from "./thread.ts";
import { withWrittenCalls } from "./written-calls.ts";

/** Choices for one turn, which leave the conversation's own as they are. */
export interface TurnOptions {
  stage?: Stage;
  model?: string;
  /** The scheduled job that this turn runs. */
  job?: string;
  /** Others may have written the message, as with a card that came through MCP. */
  relayed?: boolean;
}

/** What differs between the loops of one turn. */
export interface LoopParts {
  thread: Thread;
  model: Model;
  scope: Scope;
  head: Head;
  memory(): string;
  computer?: boolean;
  toolless?: string;
}

/** The most characters of one result that any model gets. */
const MOST_ROOM = 30_000;
const MOST_SUBTASKS = 3;

/** The live state of one turn, which its child loops share. */
export class Turn {
  readonly id = crypto.randomUUID();
  readonly agent: Agent;
  readonly session: Session;
  readonly options: TurnOptions;
  readonly stage: Stage;
  readonly budget: Budget;
  readonly thread: Thread;
  readonly scope: Scope;
  readonly subtasks = limit(MOST_SUBTASKS);
  /** The conversation's strong model, once it is resolved. */
  model?: Model;
  /** The loop is over, so a new message starts the next turn instead of steering this one. */
  closing = false;
  readonly #stop = new AbortController();
  #pause?: PromiseWithResolvers<void>;

  constructor(agent: Agent, session: Session, options: TurnOptions) {
    const { host, actions, questions } = agent;
    this.agent = agent;
    this.session = session;
    this.options = options;
    this.stage = options.stage ?? session.stage ?? host.settings.get().stage;
    const { name, steps } = STAGES[this.stage];
    this.budget = { stage: name, steps, left: steps };
    this.thread = new Thread(agent, session.id, this.id);
    this.scope = createScope({
      host,
      actions,
      caller: "model",
      session: session.id,
      turn: this.id,
      cwd: session.cwd,
      job: options.job,
      // Read each time, so that lowering it takes effect in the middle of a task.
      level: () => findSession(host, session.id)?.level ?? host.settings.get().level,
      named: (text) => this.#named(text),
      unpaused: async () => this.#pause?.promise,
      ask: (question, signal) => questions.ask(session.id, question, signal),
      emit: (event) => this.emit(event),
      delegate: (profile, task, context) => delegate(this, this.scope, profile, task, context),
    });
  }

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  get activity(): Activity {
    return this.#pause ? "paused" : "running";
  }

  emit(event: SessionEvent, session = this.session.id): void {
    this.agent.events.emit({ session, ...event });
  }

  /** The turn's scope, with results cut to a size that the model can take. */
  scopeFor(model: Model): Scope {
    return { ...this.scope, room: Math.min(MOST_ROOM, Math.floor(model.contextWindow / 2)) };
  }

  /** A loop that spends this turn's budget and obeys its Stop. */
  loop({ thread, model, scope, head, memory, computer, toolless }: LoopParts): Loop {
    const { agent, budget, signal } = this;
    const summariser = async (): Promise<Model> => metered(agent, await fastModel(agent.host, model), scope);
    return {
      thread,
      window: new ContextWindow(thread, head, memory, { model, summariser, signal, toolless }),
      model: metered(agent, toolless ? model : lookingFirst(withWrittenCalls(model)), scope),
      options: { effort: STAGES[this.stage].effort, computer },
      scope,
      budget,
      signal,
      onDelta: (delta) => this.emit({ type: "delta", ...delta }, thread.session),
    };
  }

  pause(): void {
    if (this.signal.aborted) return;
    this.#pause ??= Promise.withResolvers();
    this.emit({ type: "activity", activity: "paused" });
  }

  resume(): void {
    if (!this.#pause) return;
    this.#pause.resolve();
    this.#pause = undefined;
    this.emit({ type: "activity", activity: "running" });
  }

  stop(): void {
    this.#stop.abort();
    this.resume();
  }

  #named(name: string): boolean {
    const sql = `SELECT data ->> 'text' AS said FROM entries
      WHERE session = ? AND kind = 'user' AND data ->> 'relayed' IS NULL AND instr(lower(data), lower(?))`;
    return this.agent.host.db
      .all<{ said: string }>(sql, this.session.id, name)
      .some(({ said }) => mentions(said, name));
  }
}
