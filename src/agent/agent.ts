import type { Registry } from "../actions/registry.ts";
import { createEmitter } from "../host/emitter.ts";
import { explain, Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { follow } from "./afterwards.ts";
import { attach } from "./attachments.ts";
import { type Command, parseCommand, runCommand } from "./commands.ts";
import type { Ending, Saved, UserEntry } from "./entries.ts";
import type { Activity, Event } from "./events.ts";
import { createQuestions, type Questions } from "./questions.ts";
import { respond } from "./respond.ts";
import { claimTurn, releaseTurn } from "./running.ts";
import { getSession, updateSession } from "./sessions.ts";
import { builtinCommands } from "./slash/index.ts";
import { splitStage } from "./stages.ts";
import { Thread } from "./thread.ts";
import { Turn, type TurnOptions } from "./turn.ts";

export interface UserInput {
  text: string;
  /** Paths. */
  attachments?: string[];
}

/** A message that has been committed. */
export interface Sent {
  /** Whether it started a turn, steered the running one, or was a slash command. */
  as: "turn" | "steering" | "command";
  turn: string;
  /** Never rejects. */
  done: Promise<Ending>;
}

type SendOptions = TurnOptions & { alone?: boolean };

const TITLE_LENGTH = 60;

/** Takes messages, and keeps each conversation's turn apart from the others. */
export class Agent {
  readonly host: Host;
  readonly actions: Registry;
  readonly events = createEmitter<Event>();
  readonly questions: Questions;
  /** Each gives the slash commands that it has just now. */
  readonly commandSources: (() => Command[])[] = [() => builtinCommands];
  readonly #running = new Map<string, { turn: Turn; done: Promise<Ending> }>();
  /** For each conversation, the last message that is still being taken in. */
  readonly #arriving = new Map<string, Promise<unknown>>();
  #quitting = false;

  constructor(host: Host, actions: Registry) {
    this.host = host;
    this.actions = actions;
    this.questions = createQuestions(host, this.events);
    host.changes.on((topic) => this.events.emit({ type: "changed", topic }));
  }

  commands(): Command[] {
    return this.commandSources.flatMap((source) => source());
  }

  /** The conversation's running turn. */
  turn(session: string): Turn | undefined {
    return this.#running.get(session)?.turn;
  }

  activity(session: string): Activity {
    return this.turn(session)?.activity ?? "idle";
  }

  /** The conversations that are in the middle of a turn. */
  busy(): string[] {
    return [...this.#running.keys()];
  }

  /** Messages take effect in the order in which they came, however long a command or an attachment takes. */
  send(id: string, input: UserInput, options: SendOptions = {}): Promise<Sent> {
    const take = (): Promise<Sent> => this.#take(id, input, options);
    const sent = (this.#arriving.get(id) ?? Promise.resolve()).then(take, take).finally(() => {
      if (this.#arriving.get(id) === sent) this.#arriving.delete(id);
    });
    this.#arriving.set(id, sent);
    return sent;
  }

  async #take(id: string, input: UserInput, options: SendOptions): Promise<Sent> {
    await this.host.secrets.load();
    const session = getSession(this.host, id);
    let said = input.text;
    const slash = parseCommand(said, this.commands());
    if (slash) {
      const result = await runCommand(slash, session, this, options.alone);
      if (!("prompt" in result)) return this.#answer(id, result);
      said = result.prompt;
    }
    if (!said.trim() && !input.attachments?.length)
      throw new Failure("The message is empty. Say what you would like done.");

    const { text, stage = options.stage } = splitStage(said);
    const relayed = options.relayed || slash !== undefined || undefined;
    const entry: UserEntry = {
      kind: "user",
      text,
      relayed,
      ...(await attach(this.host, session.cwd, input.attachments ?? [])),
    };
    let running = this.#running.get(id);
    for (; running && (running.turn.closing || running.turn.signal.aborted); running = this.#running.get(id))
      await running.done;
    if (this.#quitting) throw new Failure("Mori is closing. Send the message again once it has started.");
    if (!running) return this.#start(id, entry, { ...options, stage });
    running.turn.thread.append({ ...entry, steering: true });
    return { as: "steering", turn: running.turn.id, done: running.done };
  }

  /** Resolves once the turn has ended, with its processes. */
  async stop(session: string): Promise<void> {
    const running = this.#running.get(session);
    running?.turn.stop();
    await running?.done;
  }

  async close(): Promise<void> {
    this.#quitting = true;
    await Promise.all(this.busy().map((session) => this.stop(session)));
    await this.host.close();
  }

  #answer(session: string, { text, failed }: { text: string; failed?: boolean }): Sent {
    const turn = crypto.randomUUID();
    new Thread(this, session, turn).append({ kind: "notice", text });
    const ending: Ending = { kind: "end", status: failed ? "failed" : "done", corrections: [], findings: [] };
    return { as: "command", turn, done: Promise.resolve(ending) };
  }

  #start(id: string, entry: UserEntry, options: TurnOptions): Sent {
    const title = getSession(this.host, id).title || titleOf(this.host.secrets.mask(entry.text));
    const turn = new Turn(this, updateSession(this.host, id, { title }), options);
    claimTurn(this.host, id, turn.id);
    const message = turn.thread.append(entry);
    const { promise: done, resolve } = Promise.withResolvers<Ending>();
    this.#running.set(id, { turn, done });
    turn.emit({ type: "activity", activity: "running" });
    void this.#run(turn, message).then(resolve);
    return { as: "turn", turn: turn.id, done };
  }

  async #run(turn: Turn, message: Saved<UserEntry>): Promise<Ending> {
    let ending: Ending;
    try {
      const conclude = follow(turn, message);
      // Even a fault in the proof must leave an ending, and the conversation free for other processes.
      ending = await respond(turn, message).catch(failure);
      conclude(ending, this.#quitting);
      turn.thread.append(ending);
      releaseTurn(this.host, turn.id);
    } catch (error) {
      // Most likely the disk is full. The person is told even though the ending cannot be saved.
      ending = failure(error);
      turn.emit({ type: "entry", entry: { ...ending, id: Number.MAX_SAFE_INTEGER, turn: turn.id, at: Date.now() } });
    }
    this.#running.delete(turn.session.id);
    turn.emit({ type: "activity", activity: "idle" });
    return ending;
  }
}

function failure(error: unknown): Ending {
  return { kind: "end", status: "failed", error: explain(error), corrections: [], findings: [] };
}

function titleOf(text: string): string {
  const line = text
    .trim()
    .slice(0, 10 * TITLE_LENGTH)
    .replace(/\s+/g, " ");
  return line.length <= TITLE_LENGTH ? line : `${line.slice(0, TITLE_LENGTH).replace(/ \S*$/, "").toWellFormed()}…`;
}
