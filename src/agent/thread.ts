import type { Agent } from "./agent.ts";
import { type Entry, type EpochEntry, entriesFrom, isChat, latestEntry, type Saved, saveEntry } from "./entries.ts";
import { MessageList } from "./messages.ts";
import type { Prompt, Trouble } from "./providers/model.ts";
import { sanitize } from "./sanitizer.ts";

/** One conversation during one turn: where entries are appended, and what the model is sent. */
export class Thread {
  readonly session: string;
  readonly #agent: Agent;
  readonly #turn: string;
  readonly #logged = new Set<string>();
  #open?: { epoch: Saved<EpochEntry>; list: MessageList };

  constructor(agent: Agent, session: string, turn: string) {
    this.session = session;
    this.#agent = agent;
    this.#turn = turn;
  }

  /** Commits an entry, then publishes it. */
  append<E extends Entry>(entry: E): Saved<E> {
    const saved = saveEntry(this.#agent.host, this.session, this.#turn, entry);
    this.#open?.list.add(saved);
    if (isChat(saved)) this.#agent.events.emit({ session: this.session, type: "entry", entry: saved });
    return saved;
  }

  /** Goes on in the last epoch if it has this system prompt and these tools, and else starts another. */
  begin(head: Pick<Prompt, "system" | "tools">): void {
    const last = latestEntry(this.#agent.host, this.session, "epoch");
    const same = last?.system === head.system && JSON.stringify(last.tools) === JSON.stringify(head.tools);
    this.#enter(
      last && same
        ? last
        : this.append({ kind: "epoch", ...head, from: last?.from ?? 0, picturesFrom: last?.picturesFrom ?? 0 }),
    );
  }

  /** Whether the user has said something that the model has not had yet. */
  get steered(): boolean {
    return this.#current.list.steering.length > 0;
  }

  /** The next request, with any steering folded in. */
  prompt(): Prompt {
    if (this.steered) this.append({ kind: "steer" });
    const { epoch, list } = this.#current;
    const { messages, repairs } = sanitize(list.messages);
    for (const repair of repairs.filter((repair) => !this.#logged.has(repair))) {
      this.#logged.add(repair);
      this.#agent.host.log(`Sanitizer, conversation ${this.session}: ${repair}`);
    }
    return { system: epoch.system, tools: epoch.tools, messages };
  }

  /** Leaves out what a provider refused. Says whether the next request is worth trying. */
  recover(trouble: Trouble): boolean {
    const { epoch, list } = this.#current;
    const { system, tools, from, picturesFrom } = epoch;
    const kept = { kind: "epoch", system, tools, from, picturesFrom } as const;
    if (trouble === "image" && list.messages.some((message) => message.role !== "assistant" && message.images)) {
      const { id } = this.append({
        kind: "notice",
        text: "The model refused a picture, so Mori went on without the pictures so far.",
      });
      this.#enter(this.append({ ...kept, picturesFrom: id }));
      return true;
    }
    if (
      trouble === "reasoning" &&
      list.messages.some((m) => m.role === "assistant" && m.parts.some(({ type }) => type === "reasoning"))
    ) {
      this.#enter(this.append(kept));
      return true;
    }
    return false;
  }

  get #current(): { epoch: Saved<EpochEntry>; list: MessageList } {
    if (!this.#open) throw new Error("The thread has not begun.");
    return this.#open;
  }

  #enter(epoch: Saved<EpochEntry>): void {
    this.#open = { epoch, list: new MessageList(epoch, entriesFrom(this.#agent.host, this.session, epoch.from)) };
  }
}
