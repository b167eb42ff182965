import type { Agent } from "../agent/agent.ts";
import type { Event } from "../agent/events.ts";
import { createEmitter } from "../host/emitter.ts";

/** How much of the recent past is kept for a client that reconnects. */
const KEPT_CHARACTERS = 2_000_000;
/** A client this far behind is dropped, to reconnect and start again. */
const MOST_UNREAD_BYTES = 16_000_000;
const KEPT_OUTPUT = 20_000;
const HEARTBEAT_MS = 15_000;

/** Sent when the events since `Last-Event-ID` are no longer kept: the client must fetch its state again. */
export type StreamEvent = Event | { type: "reset"; session?: undefined };

/** What a turn has streamed that is not an entry yet. */
export interface Live {
  text: string;
  reasoning: string;
  /** The calls that have started and not returned, each with the end of its output so far. */
  actions: { call: string; name: string; summary: string; child?: string; text?: string }[];
}

interface Frame {
  sequence: number;
  session?: string;
  text: string;
}

/** Numbers the agent's events, so that a client can join or rejoin with nothing missing or doubled. */
export class EventStream {
  readonly #run = crypto.randomUUID().slice(0, 8);
  readonly #frames = createEmitter<Frame>();
  readonly #live = new Map<string, Live>();
  readonly #open = new Set<() => void>();
  #recent: Frame[] = [];
  #size = 0;
  #sequence = 0;

  constructor(agent: Agent) {
    agent.events.on((event) => {
      this.#track(event);
      const frame = { sequence: ++this.#sequence, session: event.session, text: this.#format(event) };
      this.#keep(frame);
      this.#frames.emit(frame);
    });
  }

  /** The id of the latest event. State that is read in the same tick is current up to it. */
  get cursor(): string {
    return `${this.#run}.${this.#sequence}`;
  }

  live(session: string): Live {
    return this.#live.get(session) ?? { text: "", reasoning: "", actions: [] };
  }

  /** Ends every stream, as when the token that opened them is replaced. */
  disconnect(): void {
    for (const end of [...this.#open]) end();
  }

  respond(lastId: string | undefined, session: string | undefined): Response {
    const encoder = new TextEncoder();
    let leave = (): void => {};
    const body = new ReadableStream<Uint8Array>(
      {
        start: (controller) => {
          const end = (): void => {
            leave();
            controller.close();
          };
          const write = (text: string): void => {
            if ((controller.desiredSize ?? 0) < 0) end();
            else controller.enqueue(encoder.encode(text));
          };
          const wanted = (frame: Frame): boolean => !session || !frame.session || frame.session === session;
          const missed = lastId ? this.#since(lastId) : [];
          write(
            `: ready\n\n${
              missed
                ?.filter(wanted)
                .map(({ text }) => text)
                .join("") ?? this.#format({ type: "reset" })
            }`,
          );

          const heartbeat = setInterval(() => write(": alive\n\n"), HEARTBEAT_MS);
          const unsubscribe = this.#frames.on((frame) => wanted(frame) && write(frame.text));
          this.#open.add(end);
          leave = () => {
            clearInterval(heartbeat);
            unsubscribe();
            this.#open.delete(end);
          };
        },
        cancel: () => leave(),
      },
      new ByteLengthQueuingStrategy({ highWaterMark: MOST_UNREAD_BYTES }),
    );
    return new Response(body, { headers: { "content-type": "text/event-stream", "cache-control": "no-store" } });
  }

  #format(event: StreamEvent): string {
    return `id: ${this.cursor}\ndata: ${JSON.stringify(event)}\n\n`;
  }

  #since(lastId: string): Frame[] | undefined {
    const [run, number] = lastId.split(".");
    const oldest = this.#recent[0]?.sequence ?? this.#sequence + 1;
    if (run !== this.#run || !(Number(number) >= oldest - 1)) return undefined;
    return this.#recent.slice(Number(number) - oldest + 1);
  }

  #keep(frame: Frame): void {
    this.#recent.push(frame);
    this.#size += frame.text.length;
    if (this.#size <= KEPT_CHARACTERS) return;
    // Half goes at a time, so that trimming is rare.
    let dropped = 0;
    while (this.#size > KEPT_CHARACTERS / 2) this.#size -= this.#recent[dropped++]?.text.length ?? 0;
    this.#recent = this.#recent.slice(dropped);
  }

  #track(event: Event): void {
    if (event.session === undefined) return;
    const live = this.live(event.session);
    const entry = event.type === "entry" ? event.entry : undefined;
    if (event.type === "delta" && event.part !== "retry") live[event.part] += event.text;
    else if (event.type === "delta" || entry?.kind === "assistant" || entry?.kind === "end")
      live.text = live.reasoning = "";
    else if (event.type === "action") live.actions.push({ call: event.call, name: event.name, summary: event.summary });
    else if (entry?.kind === "result") live.actions = live.actions.filter(({ call }) => call !== entry.call);
    else if (event.type === "progress") {
      for (const action of live.actions.filter(({ call }) => call === event.call)) {
        action.child = event.child ?? action.child;
        if (event.text) action.text = ((action.text ?? "") + event.text).slice(-KEPT_OUTPUT);
      }
    }
    if (live.text || live.reasoning || live.actions.length > 0) this.#live.set(event.session, live);
    else this.#live.delete(event.session);
  }
}
