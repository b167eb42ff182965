import { type EpochEntry, entriesOf, type Head, latestEntry, type Saved } from "../entries.ts";
import type { Model, Prompt, Trouble } from "../providers/model.ts";
import type { Thread } from "../thread.ts";
import { countMessages, cutByCount, cutToFit, OVERDUE_MESSAGES } from "./cuts.ts";
import { estimateTokens, MessageList } from "./messages.ts";
import { sanitize } from "./sanitizer.ts";
import { summarise } from "./summary.ts";

/** The share of the context window at which a turn is compacted. The rest is room for the reply. */
const PRESSURE = 0.82;
const MOST_PICTURES = 40;
const KEPT_PICTURES = 3;

export interface WindowOptions {
  model: Model;
  /** Gives the model that writes summaries. */
  summariser(): Promise<Model>;
  signal: AbortSignal;
  /** Instructions to use in place of the epoch's own, with no tools and no tool steps. */
  toolless?: string;
}

/** The part of a conversation that the model is sent. It only grows, until a new epoch moves it in one jump. */
export class ContextWindow {
  readonly #thread: Thread;
  readonly #options: WindowOptions;
  readonly #memory: () => string;
  readonly #logged = new Set<string>();
  #epoch: Saved<EpochEntry>;
  #list: MessageList;
  #headTokens = 0;
  /** What the last compaction left. Until there is clearly more, another would gain nothing. */
  #floor = 0;

  /** Goes on in the last epoch while its head still holds. `memory` is asked for only when a new one starts. */
  constructor(thread: Thread, head: Head, memory: () => string, options: WindowOptions) {
    this.#thread = thread;
    this.#options = options;
    this.#memory = memory;
    const { host } = thread.agent;
    const last = latestEntry(host, thread.session, "epoch");
    const written = latestEntry(host, thread.session, "summary");
    const fresh =
      written && written.id > (last?.id ?? 0) ? { summary: written.summary, from: written.upTo } : undefined;
    const holds = last && !fresh && JSON.stringify(last.head) === JSON.stringify(host.secrets.maskAll(head));
    this.#epoch = holds ? last : thread.append(epochAfter(last, { head, memory: memory(), ...fresh }));
    this.#list = this.#load();
    thread.appended.on((entry) => this.#list.add(entry));
  }

  /** Whether the user has said something that the model has not had yet. */
  get steered(): boolean {
    return this.#list.steering.length > 0;
  }

  /** The next request: compacted if it must be, with any steering folded in, and sanitized. */
  async prompt(): Promise<Prompt> {
    const tokens = this.#headTokens + this.#list.tokens;
    if (tokens > Math.max(this.#limit * PRESSURE, this.#floor)) await this.#compact();
    this.#limitPictures();
    if (this.steered) this.#thread.append({ kind: "steer" });

    const { messages, repairs } = sanitize(this.#list.messages);
    for (const repair of repairs.filter((repair) => !this.#logged.has(repair))) {
      this.#logged.add(repair);
      this.#thread.agent.host.log(`Sanitizer, conversation ${this.#thread.session}: ${repair}`);
    }
    return { ...this.#head, messages };
  }

  /** A background job usually moves the window. Where none runs, as with the command line alone, the turn does. */
  async catchUp(): Promise<void> {
    const entries = this.#list.messages.length >= OVERDUE_MESSAGES ? this.#entries() : [];
    const from = this.#epoch.owed ?? (countMessages(entries) >= OVERDUE_MESSAGES && cutByCount(entries));
    if (from) await this.#moveTo({ from });
  }

  /** Summarises what lies before the marks, and starts an epoch there. */
  async #moveTo(marks: Pick<EpochEntry, "from"> & Partial<EpochEntry>): Promise<void> {
    const { summariser, signal } = this.#options;
    const dropped = this.#entries().filter(({ id }) => id < Math.max(marks.from, marks.stepsFrom ?? 0));
    const summary =
      dropped.length > 0
        ? await summarise(await summariser(), this.#epoch.summary, dropped, signal)
        : this.#epoch.summary;
    this.#advance({ ...marks, summary, owed: undefined });
  }

  /** Leaves out what a provider refused. Says whether the next request is worth trying. */
  async recover(trouble: Trouble): Promise<boolean> {
    const { messages, tokens } = this.#list;
    if (trouble === "overflow") {
      // What was refused bounds the real window, whatever the catalog says.
      this.#epoch = { ...this.#epoch, learned: { model: this.#options.model.id, tokens: this.#headTokens + tokens } };
      await this.#compact();
      return this.#list.tokens < tokens * 0.95;
    }
    if (trouble === "image" && messages.some((message) => message.role !== "assistant" && message.images)) {
      const text = "The model refused a picture, so Mori went on without the pictures so far.";
      this.#advance({ picturesFrom: this.#thread.append({ kind: "notice", text }).id });
      return true;
    }
    const reasoned = messages.some(
      (message) => message.role === "assistant" && message.parts.some(({ type }) => type === "reasoning"),
    );
    if (trouble === "reasoning" && reasoned) this.#advance({});
    return trouble === "reasoning" && reasoned;
  }

  get #limit(): number {
    const { learned } = this.#epoch;
    const { model } = this.#options;
    return learned?.model === model.id ? Math.min(learned.tokens, model.contextWindow) : model.contextWindow;
  }

  get #head(): Pick<Prompt, "system" | "tools"> {
    const { head, memory } = this.#epoch;
    const { toolless } = this.#options;
    return {
      system: [toolless ?? head.instructions, head.about, memory].filter(Boolean).join("\n\n"),
      tools: toolless ? [] : head.tools,
    };
  }

  async #compact(): Promise<void> {
    const room = this.#limit * PRESSURE - this.#headTokens;
    const marks = cutToFit(this.#entries(), this.#thread.turn, room);
    if (marks) await this.#moveTo(marks);
    this.#floor = this.#headTokens + this.#list.tokens * 1.25;
  }

  /** Providers limit the pictures in one request, whatever their tokens. */
  #limitPictures(): void {
    const { messages, sources } = this.#list;
    const shown = sources.filter((_, i) => (messages[i] as { images?: unknown }).images);
    if (shown.length > MOST_PICTURES) this.#advance({ picturesFrom: shown.at(-KEPT_PICTURES) });
  }

  #advance(changes: Partial<EpochEntry>): void {
    this.#epoch = this.#thread.append(epochAfter(this.#epoch, { ...this.#epoch, memory: this.#memory(), ...changes }));
    this.#list = this.#load();
  }

  #entries(): Saved[] {
    return entriesOf(this.#thread.agent.host, this.#thread.session, this.#epoch);
  }

  #load(): MessageList {
    this.#headTokens = estimateTokens(JSON.stringify(this.#head));
    return new MessageList(this.#epoch, this.#entries(), this.#options.toolless !== undefined);
  }
}

/** An epoch that takes from the one before whatever is not changed. */
export function epochAfter(
  last: EpochEntry | undefined,
  changes: Pick<EpochEntry, "head" | "memory"> & Partial<EpochEntry>,
): EpochEntry {
  const {
    head,
    memory,
    summary,
    learned,
    clip,
    owed,
    from = 0,
    stepsFrom = 0,
    picturesFrom = 0,
  } = { ...last, ...changes };
  return {
    kind: "epoch",
    head,
    memory,
    summary,
    learned,
    clip,
    owed,
    from,
    // Steps that have been summarised never come back.
    stepsFrom: Math.max(from, stepsFrom, last?.stepsFrom ?? 0),
    picturesFrom,
  };
}
