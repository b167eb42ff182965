// One event stream serves the whole page. It is read with fetch, since EventSource cannot send the token.
import { createParser } from "eventsource-parser";
import { createSignal, onCleanup } from "solid-js";
import type { StreamEvent } from "../../../server/stream.ts";
import { ApiError, request } from "./client.ts";

type Listener = (event: StreamEvent, id: string) => void;

/** The engine sends a heartbeat every 15 seconds. */
const SILENCE_MS = 40_000;
const LONGEST_WAIT_MS = 3000;

const listeners = new Set<Listener>();
const [connection, setConnection] = createSignal<"opening" | "open" | "lost">("opening");

export { connection };

/** Listens for as long as the calling component lives. After a `reset`, fetch everything again. */
export function onEvent(listener: Listener): void {
  listeners.add(listener);
  onCleanup(() => listeners.delete(listener));
}

/** Whether state that was read at `cursor` already holds the event. */
export function isCovered(id: string, cursor: string): boolean {
  const [run, sequence] = id.split(".");
  const [cursorRun, cursorSequence] = cursor.split(".");
  return run === cursorRun && Number(sequence) <= Number(cursorSequence);
}

/** Follows the stream, and takes it up again where it broke, until the token is refused. */
export async function followEvents(): Promise<void> {
  let last = "";
  const publish: Listener = (event, id) => {
    last = id;
    for (const listener of [...listeners]) listener(event, id);
  };
  for (let failures = 0; ; failures++) {
    try {
      await read(last, publish, () => {
        failures = 0;
        setConnection("open");
        // With no event seen yet there is no place to resume from.
        if (!last) publish({ type: "reset" }, "");
      });
    } catch (error) {
      if (error instanceof ApiError && error.status === 401) return;
    }
    if (failures > 0) setConnection("lost");
    await new Promise((resolve) => setTimeout(resolve, Math.min(100 * 2 ** failures, LONGEST_WAIT_MS)));
  }
}

async function read(after: string, publish: Listener, onOpen: () => void): Promise<void> {
  const ending = new AbortController();
  const parser = createParser({ onEvent: ({ data, id = "" }) => publish(JSON.parse(data), id) });
  const { body } = await request(`/events?after=${after}`, { signal: ending.signal });
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  onOpen();
  try {
    while (reader) {
      const silence = setTimeout(() => ending.abort(), SILENCE_MS);
      const { done, value } = await reader.read().finally(() => clearTimeout(silence));
      if (done) return;
      parser.feed(value);
    }
  } finally {
    ending.abort();
  }
}
