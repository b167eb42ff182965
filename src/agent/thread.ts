import { createEmitter } from "../host/emitter.ts";
import type { Agent } from "./agent.ts";
import { type Entry, isChat, type Saved, saveEntry } from "./entries.ts";

/** Where one turn appends to one conversation. */
export class Thread {
  readonly agent: Agent;
  readonly session: string;
  readonly turn: string;
  readonly appended = createEmitter<Saved>();

  constructor(agent: Agent, session: string, turn: string) {
    this.agent = agent;
    this.session = session;
    this.turn = turn;
  }

  /** Commits an entry, then publishes it. */
  append<E extends Entry>(entry: E): Saved<E> {
    const saved = saveEntry(this.agent.host, this.session, this.turn, entry);
    this.appended.emit(saved);
    if (isChat(saved)) this.agent.events.emit({ session: this.session, type: "entry", entry: saved });
    return saved;
  }

  /** Mori's own words to the model. */
  tell(text: string): void {
    this.append({ kind: "context", text: `[Mori] ${text}` });
  }
}
